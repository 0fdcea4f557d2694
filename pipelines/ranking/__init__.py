"""The first stage on a whole record: a small fitted network ranks its passages for a clause."""
