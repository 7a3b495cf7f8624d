"""Ways to find what a question's own words would miss. Each can be switched off alone."""
