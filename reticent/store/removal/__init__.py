"""Takes text out of the archive, and keeps it out.

Staff make four kinds of removal. A withdrawal or an embargo hides text, which stays on disk. A deletion or a
redaction erases it. They are made in `withdrawals`, `embargoes` and `redactions`, and recorded in `register`.

`taking_out` changes the documents: `blanks` replaces words, and `page_images` covers them on the scans.
`copies` finds the same words in other documents, and `backups` repeats removals in a restored backup.
The store's own rows are cleared here. `index/erasing.py` then clears the indexes, caches and free pages.
"""
