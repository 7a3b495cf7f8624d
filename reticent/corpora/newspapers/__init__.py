"""The public newspaper benchmark: its sources, its twins, and the model-written questions about them."""
