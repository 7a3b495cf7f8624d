"""The catalogue, the lexical and vector indexes, and what writes, syncs and checks them."""
