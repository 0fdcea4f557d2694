"""The JSON API that `mgnet-ctr serve` answers."""
