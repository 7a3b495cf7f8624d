"""`reticent status`."""

from dataclasses import asdict

from reticent.cli.options import ArchivePath, Config, Json, Model, Url, chosen_settings
from reticent.cli.output import emit, say


def status(
    archive: ArchivePath, url: Url = None, model: Model = None, config: Config = None, json: Json = False
) -> None:
    """Show the archive's size, languages, OCR quality by year, withdrawals and calibration."""
    from reticent.archive import Archive
    from reticent.server.standing import calibration_standing
    from reticent.server.wording import wording

    with Archive(archive, chosen_settings(config, url, model)) as opened:
        statistics, withdrawn = opened.statistics(), opened.withdrawn()
        calibration, standing = opened.calibration, calibration_standing(opened)
        stored = opened.store.calibration(opened.pipeline_fingerprint if standing == "contradicted" else None)
    if json:
        certified = calibration and calibration.to_json()
        emit(asdict(statistics) | {"withdrawn": withdrawn, "standing": standing, "calibration": certified})
        return
    t = wording("en")
    languages = (f"{t.language_name(code)} {count:,}" for code, count in statistics.languages.items())
    say(f"Documents: {statistics.documents:,}\nPassages:  {statistics.passages:,}")
    say(f"Languages: {', '.join(languages) or 'none known'}\nWithdrawn: {', '.join(withdrawn) or 'none'}")
    say(t(f"status.{standing}"))
    if stored and standing in ("lapsed", "contradicted"):
        renewal = stored.renewal(archive, config)
        say(f"  {renewal}")
        if renewal.endswith("--questions FILE"):
            say("  Leave out --questions to use the staff's marks.")
    if calibration and calibration.threshold is not None:
        say(t.certificate(calibration))
    say("\nYear     Documents  OCR quality")
    for year in statistics.years:
        quality = "" if year.quality is None else f"{year.quality:.0%}"
        say(f"{year.year or 'undated':<8} {year.documents:>9,}  {quality:>11}")
