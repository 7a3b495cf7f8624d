"""Which documents have had a text, and by which other ids they have come."""

from reticent.store.database import Database


class Identities:
    def __init__(self, database: Database) -> None:
        self._database = database

    def holders(self, content: bytes | None) -> list[str]:
        """The documents, erased ones too, that have that fingerprint in some version."""
        sql = "SELECT document FROM fingerprints WHERE content = ? ORDER BY document LIMIT 100"
        return [row[0] for row in self._database.rows(sql, content)]

    def copies_of(self, id: str) -> list[str]:
        sql = """SELECT DISTINCT other.document FROM fingerprints AS own
            JOIN fingerprints AS other USING (content)
            JOIN documents ON id = other.document WHERE own.document = ?1 AND id != ?1 ORDER BY 1"""
        return [row[0] for row in self._database.rows(sql, id)]

    def meant_by(self, alias: str) -> str:
        return self._database.value("SELECT document FROM aliases WHERE alias = ?", alias) or alias

    def name(self, alias: str, document: str) -> None:
        if self.meant_by(alias) != document:
            self._database.run("INSERT OR REPLACE INTO aliases VALUES (?, ?)", alias, document)

    def is_erased(self, id: str) -> bool:
        return bool(
            self._database.row("SELECT 1 FROM erased WHERE id = ?", id.encode(errors="replace").decode())
        )

    def erased(self) -> list[str]:
        return [row[0] for row in self._database.rows("SELECT id FROM erased ORDER BY id")]

    def forget(self, id: str) -> None:
        """Lets an erased document be ingested again."""
        with self._database.transaction():
            for table, column in ("erased", "id"), ("fingerprints", "document"), ("aliases", "document"):
                self._database.run(f"DELETE FROM {table} WHERE {column} = ?", id)
