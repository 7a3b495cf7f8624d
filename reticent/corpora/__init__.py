"""Corpora to evaluate on: OCR documents, their clean twins and labelled questions."""
