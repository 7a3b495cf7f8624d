"""Recognises a removed text when it comes again, without keeping anything that it could be read from.

A removed text leaves a sketch of one bit a letter (`sketches`). The `recogniser` turns a new text into bits
too, and finds short stretches, or seeds, that the two share. `tracing` extends each seed across misread
letters, as BLAST does in a genome. `printed_forms` then tells another scan from another copy of a form.
"""
