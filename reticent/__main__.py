"""Runs the command line as `python -m reticent`."""

from reticent.cli.main import main

main()
