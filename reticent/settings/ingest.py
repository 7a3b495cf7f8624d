"""Settings for reading delivered files."""

from typing import Literal

from pydantic import Field, field_validator

from reticent.settings.section import Section


class Ingest(Section):
    """How delivered files are read."""

    encoding: str | None = None
    """The encoding of files that declare none. By default they must be UTF-8."""
    id_column: str | None = None
    text_column: str | None = None
    date_column: str | None = None
    language_column: str | None = None
    publication_column: str | None = None
    title_column: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    """How to read 03/04/1887. By default the rest of its column must settle that."""
    articles: bool = True
    """False makes each page a document, even where articles are marked: ground truth often comes by page."""
    id_prefix: str = ""
    """Text put before each document's id, to keep apart deliveries that use the same ids."""
    ocr_languages: str | None = Field(default=None, pattern=r"^\w[\w/+-]*$")
    """The languages of images, by Tesseract's names, as in `deu+fra`."""
    max_file_megabytes: int = Field(default=256, gt=0)
    """The limit for a file that must be held in memory whole."""
    max_unpacked_gigabytes: float = Field(default=200, gt=0)
    max_unpacked_ratio: int = Field(default=200, gt=0)
    max_nesting: int = Field(default=4, ge=0, le=32)
    """How deep packages may lie within packages."""
    hosts: tuple[str, ...] = ()
    """The hosts to which a IIIF manifest may send an ingest, beside its own."""
    fetch_pause: float = Field(default=0.25, ge=0)
    fetch_timeout: float = Field(default=30, gt=0)
    max_fetched_files: int = Field(default=100_000, gt=0)

    @field_validator("encoding")
    @classmethod
    def _known(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except (LookupError, ValueError):
            raise ValueError(f'"{name}" is not an encoding. Try cp1252, latin-1 or utf-16') from None
        return name
