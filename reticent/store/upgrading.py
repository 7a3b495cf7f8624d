"""Gives the withdrawals and deletions of earlier releases the records that removals have now."""

from reticent.runtime.hashing import key
from reticent.store.database import Database
from reticent.store.removal.page_images import Covers, covers_of
from reticent.store.removal.register import Kind, Removal, Removals, Signs
from reticent.store.versions import Versions


def record_earlier_removals(
    database: Database, versions: Versions, removals: Removals, covers: Covers
) -> None:
    """Their ids come from their documents', so that an archive and its backups agree on them."""

    def removal_of(kind: Kind, id: str) -> Removal:
        return Removal(kind, id, id=key(kind, id)[:12], made="")

    sql = """SELECT id, id IN (SELECT document FROM erasing) FROM documents
        WHERE withdrawn AND id NOT IN (SELECT document FROM hidden)"""
    for id, erasing in database.rows(sql):
        removal = removal_of("deletion" if erasing else "withdrawal", id)
        removals.put(removal, Signs.of(versions, id, None))
        removals.hide(removal.id, id)
        for version in versions.sources(id):
            covers.add(covers_of(versions.stored(id, version), removal.id))
    sql = "SELECT id FROM erased WHERE change = 0 AND id NOT IN (SELECT IFNULL(document, '') FROM removals)"
    for (id,) in database.rows(sql):
        rows = database.rows("DELETE FROM fingerprints WHERE document = ? RETURNING content", id)
        removals.put(removal_of("deletion", id), Signs(fingerprints=[row[0].hex() for row in rows]))
