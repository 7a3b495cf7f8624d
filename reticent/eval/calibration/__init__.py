"""Thresholds with a certified risk."""

from reticent.eval.calibration.calibrating import calibrate, certifying
from reticent.eval.calibration.learn_then_test import certify, fewest_answers
from reticent.eval.calibration.wording import describe

__all__ = ["calibrate", "certify", "certifying", "describe", "fewest_answers"]
