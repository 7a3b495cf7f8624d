"""Published data sets that keep texts and questions in one file or folder."""
