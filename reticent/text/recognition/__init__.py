"""Recognises a removed text when it comes again."""
