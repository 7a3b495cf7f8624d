"""The catalogue's tables, as the migrations that make them, and what else opens an earlier release's index.

Such an index keeps its vectors, and stays in use until `reticent check` replaces it.
"""

import json
import shutil
from pathlib import Path
from typing import Any

from reticent.models import revisions
from reticent.models.embedder import load_embedder
from reticent.settings import Settings
from reticent.store.database import Database
from reticent.text.quality import quality
from reticent.text.views import modernised, name_key

_FORMAT_BEFORE_STORIES = 2
_SCHEMA = """
    CREATE TABLE marks (name TEXT PRIMARY KEY, change, token, entries, passages, words, dead);
    INSERT INTO marks VALUES ('written', 0, x'', 0, 0, 0, 0), ('published', 0, x'', 0, 0, 0, 0);

    -- An entry is one version of a document. It dies at the change that replaces or withdraws it.
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY, document TEXT, version, language, date, publication, title,
        first_day, last_day, first, count, quality, died
    );
    CREATE INDEX entries_by_document ON entries (document);
    CREATE INDEX entries_by_death ON entries (died) WHERE died IS NOT NULL;
    CREATE TABLE passages (id INTEGER PRIMARY KEY, entry, start, end, quality, text, folded, repeated);
    CREATE TABLE words (word TEXT PRIMARY KEY, count) WITHOUT ROWID;
    CREATE TABLE spellings (id INTEGER PRIMARY KEY, word TEXT);
    CREATE TABLE vectors (end INTEGER PRIMARY KEY, start, dimensions, checksum);
    CREATE TABLE blocks (end INTEGER PRIMARY KEY, start, checksum)
"""
_ESTIMATE_ANEW = """
    UPDATE passages SET quality = estimated_quality(text, (SELECT language FROM entries WHERE id = entry));
    UPDATE entries SET quality = (SELECT TOTAL(quality) FROM passages
        WHERE id BETWEEN first AND first + count - 1)
"""
# With nothing published, the lexical indexes are built anew from these rows. The vectors stay.
_FOLD_ANEW = """
    UPDATE passages SET folded = modernised(folded) WHERE folded != modernised(folded);
    CREATE TEMP TABLE merged AS SELECT modernised(word) AS word, SUM(count) AS count FROM words GROUP BY 1;
    DELETE FROM words;
    DELETE FROM spellings;
    INSERT INTO words SELECT word, count FROM merged;
    INSERT INTO spellings SELECT rowid - 1, word FROM merged;
    DROP TABLE merged;
    UPDATE marks SET words = (SELECT COUNT(*) FROM words) WHERE name = 'written';
    REPLACE INTO marks VALUES ('published', 0, x'', 0, 0, 0, 0);
    CREATE INDEX entries_by_issue ON entries (publication, date)
"""
# A long document has an entry for each section. Its passages count from its `shift`.
_SECTIONS = """
    ALTER TABLE entries ADD COLUMN shift DEFAULT 0;
    ALTER TABLE entries ADD COLUMN digest;
    ALTER TABLE entries ADD COLUMN following DEFAULT '';
    ALTER TABLE entries ADD COLUMN failure;
    CREATE INDEX sections ON entries (document, shift) WHERE digest IS NOT NULL;
    CREATE INDEX failures ON entries (document) WHERE failure IS NOT NULL;
    CREATE TABLE publications (key TEXT PRIMARY KEY, name TEXT);
    INSERT OR IGNORE INTO publications SELECT name_key(publication), publication FROM entries
        WHERE publication IS NOT NULL ORDER BY id;
    REPLACE INTO marks SELECT 'published', 0, x'', 0, 0, 0, 0 FROM entries
        WHERE publication NOT IN (SELECT name FROM publications) AND publication IS NOT NULL LIMIT 1;
    UPDATE entries SET publication = (SELECT name FROM publications WHERE key = name_key(publication))
        WHERE publication NOT IN (SELECT name FROM publications)
"""
# A story has the id of its first passage. In an older index each entry counts as one story.
_STORIES = """
    CREATE TABLE stories (id INTEGER PRIMARY KEY, entry, size, opens, closes, headline);
    CREATE INDEX stories_by_entry ON stories (entry);
    INSERT INTO stories SELECT first, entries.id, count, 0, end, NULL
        FROM entries JOIN passages ON passages.id = first + count - 1 WHERE count > 0;
    REPLACE INTO marks VALUES ('published', 0, x'', 0, 0, 0, 0)
"""
_MIGRATIONS = (
    ("catalogue", _SCHEMA),
    ("quality by word lists", _ESTIMATE_ANEW),
    ("letter variants", _FOLD_ANEW),
    ("sections and publications", _SECTIONS),
    ("stories", _STORIES),
)


def migrate(catalogue: Database) -> None:
    """Make the catalogue's tables, or bring an earlier format of them up to date."""
    catalogue.define("estimated_quality", quality)
    catalogue.define("modernised", lambda folded: " ".join(map(modernised, folded.split())))
    catalogue.define("name_key", lambda name: name and name_key(name))
    # Releases before stories kept an index of whole documents, whose words a deletion would not reach.
    documents = catalogue.path.with_name("documents")
    catalogue.migrate(_MIGRATIONS, lambda: shutil.rmtree(documents, ignore_errors=True))


def earlier_index(archive: Path, settings: Settings) -> tuple[Path, Settings] | None:
    """Return the folder of an earlier release's index that serves these settings, and its own settings."""
    for path in sorted(archive.glob("indexes/*/recipe.json")):
        if not path.parent.suffix and (built := _as_built(_read(path), settings)):
            return path.parent, built
    return None


def _as_built(recipe: dict[str, Any], settings: Settings) -> Settings | None:
    """Return an earlier index's settings, if they differ from these only in how much was embedded."""
    if recipe.get("format") != _FORMAT_BEFORE_STORIES or not isinstance(recipe.get("passages"), dict):
        return None
    built = {"embedded_tokens": 0, "per_vector": 1} | recipe["passages"]
    wanted = settings.passages.model_dump(exclude={"stories"})
    wanted["embedded_tokens"] = wanted["embedded_tokens"] or built["embedded_tokens"]
    if built != wanted or not _same_embedder(str(recipe.get("embedder")), settings):
        return None
    return settings.changed({"passages": built | {"stories": False}})


def _same_embedder(recorded: str, settings: Settings) -> bool:
    """Say whether a recipe names these settings' embedder.

    The first release wrote `name@revision/runtime`.
    """
    name, identity = settings.models.embedder, load_embedder(settings.models).identity
    named, _, rest = recorded.partition("@")
    return recorded == identity or (
        (named, rest[41:]) == (revisions.repository(name), identity.partition("/")[2])
        and revisions.was_named(name, rest[:40])
    )


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
