"""The reading room: pages for readers and staff, and a JSON API."""
