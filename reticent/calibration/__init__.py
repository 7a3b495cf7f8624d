"""Samples of questions, the staff's marks on them, and the thresholds that they certify."""
