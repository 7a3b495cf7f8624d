"""The records that the other parts pass to one another: documents, evidence, answers and dates."""
