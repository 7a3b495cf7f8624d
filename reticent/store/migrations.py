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
)
