"""What a question or a query asks: its words, names and dates."""
