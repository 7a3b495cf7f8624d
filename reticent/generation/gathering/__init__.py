"""Turns the leads of a request with many answers into rows.

`rounds` reads on and stops. A round's rows come from `passage_rows` with the default reader, and from
`model_rows` with a language model. `accounts` groups reprints, and the accounts of one thing.
"""
