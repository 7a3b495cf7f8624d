"""Reads question files, and published data sets that keep their texts and questions together."""
