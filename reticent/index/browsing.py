"""An archive by publication and issue. An issue is a publication's documents of one date."""

from reticent.index.catalogue import Catalogue, Mark


class Browsing:
    """None stands for no publication, or no date."""

    def __init__(self, catalogue: Catalogue, mark: Mark) -> None:
        self._rows, self._alive = catalogue.database.rows, f"{mark.alive} AND shift = 0"

    def dates(self, publication: str | None) -> list[str | None]:
        sql = f"""SELECT DISTINCT date FROM entries WHERE publication IS ? AND {self._alive}
            ORDER BY date NULLS LAST"""
        return [row[0] for row in self._rows(sql, publication)]

    def issue(self, publication: str | None, date: str | None, rows: range) -> list[tuple[str, int]]:
        """Each document's id and version, in the order of its first ingest."""
        sql = f"""SELECT document, version FROM entries WHERE publication IS ? AND date IS ? AND {self._alive}
            ORDER BY (SELECT MIN(id) FROM entries AS every WHERE every.document = entries.document)
            LIMIT ? OFFSET ?"""
        return [(row[0], row[1]) for row in self._rows(sql, publication, date, len(rows), rows.start)]

    def undated(self, rows: range) -> list[str]:
        """The ids of the documents that have no date, in their order."""
        sql = f"SELECT document FROM entries WHERE date IS NULL AND {self._alive} ORDER BY 1 LIMIT ? OFFSET ?"
        return [row[0] for row in self._rows(sql, len(rows), rows.start)]
