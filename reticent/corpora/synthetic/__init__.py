"""Makes OCR twins for clean text, by simulating errors or by printing and scanning it."""
