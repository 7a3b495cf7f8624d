"""A file for each format, which `registry.MODULES` lists, and what several of them share."""
