"""Carries documents and passages between OCR text and its twins, so that only the text differs."""
