"""The archive's format. A released migration never changes: a new format is a new entry at the end."""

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
)
