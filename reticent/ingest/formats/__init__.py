"""The readers of file formats. `registry` lists them, and detects which one a file needs."""
