"""The JSON API of `mgnet-ctr serve`."""
