"""Answers a question from given passages, or refuses.

A reader (`readers/`) proposes candidates, the gate (`gate.py`) checks that their words stand in the passages,
and `answering.py` turns the best into an answer or a refusal. The default reader's steps are, in order,
`story_text.py`, `matching.py`, `windows.py`, `answer_spans.py`, `signals.py` and `confidence.py`.
"""
