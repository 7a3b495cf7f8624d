"""`reticent status`."""

from dataclasses import asdict

from reticent.cli.options import ArchivePath, Config, Json, Model, Url, chosen_settings
from reticent.cli.output import emit, say
from reticent.cli.removing import subject


def status(
    archive: ArchivePath, url: Url = None, model: Model = None, config: Config = None, json: Json = False
) -> None:
    """Show what an archive holds, and whether it is calibrated."""
    from reticent.archive import Archive
    from reticent.calibration.standing import calibration_standing
    from reticent.server.translations import wording
    from reticent.store.removal.backups import missed_removals

    with Archive(archive, chosen_settings(config, url, model)) as opened:
        statistics, withdrawn = opened.statistics(), opened.withdrawn()
        erasing, behind = opened.store.removals.unfinished(), len(missed_removals(opened.store))
        embargoes = opened.store.removals.in_force("embargo")
        calibration, standing = opened.calibration, calibration_standing(opened)
        stored = opened.store.calibration(opened.pipeline_fingerprint if standing == "contradicted" else None)
    if json:
        removed = {"withdrawn": withdrawn, "embargoes": [one.to_json() for one in embargoes]}
        to_check = {"unfinished": erasing, "removals_lacking": behind}
        certified = {"standing": standing, "calibration": calibration and calibration.to_json()}
        emit({**asdict(statistics), **removed, **to_check, **certified})
        return
    t = wording("en")
    languages = (f"{t.language_name(code)} {count:,}" for code, count in statistics.languages.items())
    say(f"Documents: {statistics.documents:,}\nPassages:  {statistics.passages:,}")
    say(f"Languages: {', '.join(languages) or 'none known'}\nWithdrawn: {', '.join(withdrawn) or 'none'}")
    for embargo in embargoes:
        say(f"Embargo:   {subject(embargo)}")
    if erasing:
        say(f"The deletion or redaction of {', '.join(erasing)} is unfinished. Run `reticent check`.")
    if behind:
        say(f"The store is a backup that lacks later removals: {behind:,}. Run `reticent check`.")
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
