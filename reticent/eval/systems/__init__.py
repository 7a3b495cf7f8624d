"""What can be evaluated: Reticent, and anyone's reader, retriever or whole system."""
