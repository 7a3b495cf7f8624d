"""A calibration in plain words."""

from reticent.eval.learn_then_test import fewest_answers
from reticent.records.calibration import Calibration


def describe(calibration: Calibration) -> str:
    risk, confidence = _percent(calibration.risk), _percent(calibration.confidence)
    if calibration.threshold is None:
        return (
            f"No threshold can be certified for a risk of {risk} with {confidence} confidence on these "
            f"{calibration.questions:,} questions, so answers are not calibrated. {_way_out(calibration)}"
        )
    if calibration.contradicted:
        return (
            f"These questions would certify a risk of {risk}, but the staff's marks contradict that, "
            "so answers are not calibrated. Check the marks, or calibrate on them by leaving out --questions."
        )
    sentences = (
        f"Certified: with {confidence} confidence, at most {risk} of the answers at a threshold of "
        f"{calibration.threshold:.3f} are wrong, if future questions resemble these. It answers "
        f"{calibration.answered:,} of the {calibration.questions:,} questions, {calibration.wrong:,} wrongly."
    )
    if calibration.groups and calibration.groups < calibration.questions:
        groups = "1 group" if calibration.groups == 1 else f"{calibration.groups:,} groups"
        sentences += (
            f" The questions fall into {groups}; the confidence is lower if those of one group fail together."
        )
    return sentences


def _way_out(calibration: Calibration) -> str:
    fewest = fewest_answers(calibration.risk, calibration.confidence)
    more = f"That risk takes at least {fewest:,} answers without a mistake, and many more with some."
    if calibration.certifiable_risk is None:
        return f"{more} No higher risk can be certified either: check the labels, and add questions."
    possible = _percent(calibration.certifiable_risk)
    return f"{more} A risk of {possible} could be certified: ask for that, or label more questions."


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
