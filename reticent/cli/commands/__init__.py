"""One file per command; each has a `register(app)`."""
