"""Turns delivered files into documents, and documents into stories and passages.

Start with `delivery`, which walks the folders and hands each file to its reader in `formats`. The readers
open files with `files`, find related files with `pairing`, and build documents with `pages`, `tables` and
`metadata`. When a document is stored, `stories` and `passages` cut it up for search. Later,
`rereading` may read its page images with a second OCR engine.
"""
