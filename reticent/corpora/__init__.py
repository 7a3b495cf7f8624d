"""Twin corpora: loaders, OCR noise and the demo."""
