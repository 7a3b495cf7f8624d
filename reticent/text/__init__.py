"""Views with offsets, alignment, language and OCR quality."""
