"""The store's tables, as the migrations that make them. A new format is a new entry at the end.

A migration that has been released never changes.
"""

from reticent.runtime.hashing import key
from reticent.store.database import Database
from reticent.store.removal.page_images import Covers, covers_of
from reticent.store.removal.register import Kind, Removal, Removals, Signature
from reticent.store.versions import Versions

MIGRATIONS = (
    (
        "0001_documents_corrections_calibrations",
        """
        CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

        -- Indexes follow this log. The random token tells a history from one that was restored and went on.
        CREATE TABLE changes (number INTEGER PRIMARY KEY, token BLOB NOT NULL);

        CREATE TABLE documents (
            id TEXT NOT NULL UNIQUE,
            version INTEGER NOT NULL,
            withdrawn INTEGER NOT NULL DEFAULT 0,
            change INTEGER NOT NULL UNIQUE REFERENCES changes
        );

        -- A corrected version names the ingested one as its source, and takes its details and layout from it.
        CREATE TABLE versions (
            document TEXT NOT NULL,
            version INTEGER NOT NULL,
            source INTEGER NOT NULL,
            digest BLOB NOT NULL,
            details TEXT,
            text TEXT NOT NULL,
            boxes BLOB,
            UNIQUE (document, version)
        );

        CREATE TABLE corrections (
            id INTEGER PRIMARY KEY,
            document TEXT NOT NULL,
            version INTEGER NOT NULL,
            start INTEGER NOT NULL,
            before TEXT NOT NULL,
            after TEXT NOT NULL,
            note TEXT NOT NULL,
            made TEXT NOT NULL,
            status TEXT NOT NULL
        );
        CREATE INDEX corrections_by_document ON corrections (document);

        CREATE TABLE calibrations (id INTEGER PRIMARY KEY, pipeline TEXT NOT NULL, record TEXT NOT NULL);
        CREATE TABLE labels (id INTEGER PRIMARY KEY, record TEXT NOT NULL)
        """,
    ),
    (
        "0002_patches_identity_erasure_drafts",
        """
        -- A corrected version of a long text holds only what differs from its source.
        ALTER TABLE versions ADD COLUMN patches TEXT;

        -- A hash of each version's letters, by which a document is known under another name.
        CREATE TABLE fingerprints (content, document, PRIMARY KEY (content, document)) WITHOUT ROWID;
        INSERT OR IGNORE INTO fingerprints SELECT fingerprint(CAST(text AS BLOB)), document FROM versions;
        CREATE INDEX fingerprints_by_document ON fingerprints (document);

        -- The id that a file's path would give, where its document has another.
        CREATE TABLE aliases (alias TEXT PRIMARY KEY, document TEXT NOT NULL);

        -- An erased document leaves its id and its fingerprints, so that no ingest brings it back.
        CREATE TABLE erased (id TEXT PRIMARY KEY);

        CREATE TABLE drafts (id TEXT PRIMARY KEY, document TEXT NOT NULL, record TEXT NOT NULL)
        """,
    ),
    (
        "0003_correction_numbers_datings_outcomes",
        """
        -- With AUTOINCREMENT, the number of a deleted document's correction is never given again.
        CREATE TABLE numbered (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            document TEXT NOT NULL,
            version INTEGER NOT NULL,
            start INTEGER NOT NULL,
            before TEXT NOT NULL,
            after TEXT NOT NULL,
            note TEXT NOT NULL,
            made TEXT NOT NULL,
            status TEXT NOT NULL
        );
        INSERT INTO numbered SELECT * FROM corrections;
        DROP TABLE corrections;
        ALTER TABLE numbered RENAME TO corrections;
        CREATE INDEX corrections_by_document ON corrections (document);

        CREATE TABLE datings (document TEXT PRIMARY KEY, date TEXT NOT NULL);

        CREATE TABLE outcomes (
            pipeline TEXT NOT NULL,
            question TEXT NOT NULL,
            confidence REAL NOT NULL,
            wrong INTEGER NOT NULL,
            PRIMARY KEY (pipeline, question)
        )
        """,
    ),
    (
        "0004_origins_removals",
        """
        -- The file that a document last came from. Its name is the id that the file's path gave.
        CREATE TABLE origins (document TEXT PRIMARY KEY, name TEXT, part TEXT, path BLOB, stamp TEXT);
        INSERT OR REPLACE INTO origins SELECT document, alias, '', NULL, '' FROM aliases
            WHERE document IN (SELECT id FROM documents);
        DROP TABLE aliases;
        CREATE INDEX origins_by_name ON origins (name);
        CREATE INDEX origins_by_path ON origins (path, part);

        -- Earlier releases let an unrelated file become a document's next version, so `check` looks at these.
        CREATE TABLE unexamined (document TEXT PRIMARY KEY, version INTEGER NOT NULL);
        INSERT INTO unexamined SELECT document, MAX(version) FROM versions WHERE version = source
            GROUP BY document HAVING COUNT(*) > 1;

        CREATE TABLE removals (
            id TEXT NOT NULL UNIQUE,
            kind TEXT NOT NULL,
            document TEXT,
            lifted INTEGER NOT NULL,
            revision INTEGER NOT NULL UNIQUE,
            record TEXT NOT NULL,
            signs TEXT
        );
        CREATE INDEX removals_by_document ON removals (document);
        CREATE INDEX removals_by_kind ON removals (kind);

        -- What each removal hides: whole documents, words of a version, and parts of page images.
        CREATE TABLE hidden (document TEXT, removal TEXT, PRIMARY KEY (document, removal)) WITHOUT ROWID;
        CREATE INDEX hidden_by_removal ON hidden (removal);
        CREATE TABLE masks (
            document TEXT, version INTEGER, removal TEXT, start INTEGER, end INTEGER,
            PRIMARY KEY (document, version, removal, start, end)
        ) WITHOUT ROWID;
        CREATE INDEX masks_by_removal ON masks (removal);
        CREATE TABLE covers (
            image TEXT, removal TEXT, document TEXT, boxes TEXT, moved INTEGER,
            PRIMARY KEY (image, removal, document, boxes)
        ) WITHOUT ROWID;
        CREATE INDEX covers_by_removal ON covers (removal, document);

        -- An erased document's last version, from which a successor counts on, and the change that erased it.
        -- Earlier releases kept no version, and it cannot exceed the number of changes.
        ALTER TABLE erased ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE erased ADD COLUMN change INTEGER NOT NULL DEFAULT 0;
        UPDATE erased SET version = (SELECT COUNT(*) FROM changes);
        CREATE INDEX erased_by_change ON erased (change);

        -- Documents of which indexes, caches or free pages may still hold erased words.
        CREATE TABLE erasing (document TEXT PRIMARY KEY);
        INSERT INTO erasing SELECT value FROM json_each(
            (SELECT IFNULL(NULLIF(MAX(value), ''), '[]') FROM facts WHERE name = 'erasing')
        )
        """,
    ),
    (
        "0005_rereadings",
        """
        -- A version made by reading the scan again names the ingested one that it stems from, and its engine.
        ALTER TABLE versions ADD COLUMN delivered INTEGER;
        ALTER TABLE versions ADD COLUMN engine TEXT;

        -- The spans of a corrected version in which staff confirmed a disputed reading, as JSON.
        ALTER TABLE versions ADD COLUMN confirmed TEXT
        """,
    ),
)


def record_earlier_removals(
    database: Database, versions: Versions, removals: Removals, covers: Covers
) -> None:
    """Give the withdrawals and deletions of earlier releases the records that removals have now.

    Their ids are made from their documents' ids, so that an archive and its backups agree on them.
    """

    def removal_of(kind: Kind, id: str) -> Removal:
        return Removal(kind, id, id=key(kind, id)[:12], made="")

    sql = "SELECT id FROM documents WHERE withdrawn AND id NOT IN (SELECT document FROM hidden)"
    for id in database.column(sql):
        removal = removal_of("deletion" if id in removals.unfinished() else "withdrawal", id)
        removals.put(removal, Signature.of(versions, id, None))
        removals.hide(removal.id, id)
        for version in versions.sources(id):
            covers.add(covers_of(versions.stored(id, version), removal.id))
    sql = "SELECT id FROM erased WHERE change = 0 AND id NOT IN (SELECT IFNULL(document, '') FROM removals)"
    for id in database.column(sql):
        hashes = database.column("DELETE FROM fingerprints WHERE document = ? RETURNING content", id)
        removals.put(removal_of("deletion", id), Signature(fingerprints=[one.hex() for one in hashes]))
