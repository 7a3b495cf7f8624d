"""Judges a reply in English, German or French prose against gold answers, without a model."""
