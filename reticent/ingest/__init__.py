"""From delivered files to documents and passages."""
