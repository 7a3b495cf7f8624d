"""Whether an archive's calibration can be relied on."""

from typing import Literal

from reticent.archive import Archive

Standing = Literal["current", "stale", "lapsed", "contradicted", "other_settings", "uncertified", "none"]


def calibration_standing(archive: Archive) -> Standing:
    """Say how an archive's calibration stands. Each value has a sentence in the locales' table `status`."""
    calibration = archive.calibration
    if calibration is None:
        if not (stored := archive.store.calibration()):
            return "none"
        if archive.store.calibration(archive.pipeline_fingerprint):
            return "contradicted"
        return "lapsed" if stored.lapsed else "other_settings"
    if calibration.threshold is None:
        return "uncertified"
    return "current" if archive.calibration_current else "stale"
