"""Works out what is asked: `question.py` for `ask` and `search`, and `syntax.py` for `find`."""
