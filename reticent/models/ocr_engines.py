"""The engines that read a scan again: Tesseract, a vision model, or the user's own function."""

import base64
import hashlib
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, Protocol

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from reticent.models import cache, tesseract
from reticent.models.language_model import load_language_model, reusing_replies
from reticent.models.messages import Message, without_thoughts
from reticent.records.documents import WordBox
from reticent.runtime.errors import ModelError, UsageError
from reticent.runtime.hashing import key
from reticent.runtime.targets import Given, Target
from reticent.settings import Settings

_IN_BLACK_LETTER = {"de", "da", "no", "nb", "nn", "sv", "fi", "is", "et", "lv", "lt", "cs", "sk", "lb"}
"""The languages in which newspapers were commonly set in black letter."""
_ROMAN = 0.82
"""The mean confidence from which a model for roman type has surely been given roman type."""
_BLUR, _WHITE = 0.18, 0.58
"""The blur as a share of a stroke's width, and how far from ink to paper a grey becomes white.

Both were chosen on the `train` scans and the demo's.
"""
_BORDER = 10
_THIN = 4
"""Print whose strokes are narrower than this many pixels is enlarged, and not cleaned. Chosen on the demo."""
_BLACK_LETTER_SIGNS = {r"c?<h?(?=\w)|(?<=\w)c?<": "ch", r"(?<=\w)c?>k?": "ck", r"\\(?=\w)": "ſ"}
_BLACK_LETTER_SIGNS |= {r"\bJ(?=[b-df-hj-np-tv-zſ]\w*[aeiouäöü]|[mn]\b|ch\b|hr\b|ſt\b)": "I"}
"""Patterns for how that model writes two ligatures and a long s, and the capital that is both I and J."""
_PROMPT = (
    "Transcribe the text in this image exactly as it is printed, line by line. Keep its spelling, its "
    "mistakes and the hyphens at line ends. Leave out what you cannot read, and do not guess. "
    "Reply with the text alone, or with a dash if there is none."
)


class Cutting(NamedTuple):
    """A part of a page image, in greys."""

    image: Image.Image
    is_column: bool = True
    """False for a whole page, whose columns the engine must find."""


class Reading(NamedTuple):
    """What an engine read in a cutting. Only Tesseract gives boxes, in its pixels, with confidences."""

    text: str
    words: tuple[WordBox, ...] = ()


class Engine(Protocol):
    """Turns images into text. It is sent to a cluster's workers, so it holds no open resource."""

    @property
    def name(self) -> str:
        """A name that tells it from other engines, so that no scan is read twice in the same way."""

    def read(self, cuttings: Sequence[Cutting], language: str | None) -> list[Reading]:
        """Read cuttings from one page of a document in that language."""


def load_engine(given: Given | None, settings: Settings) -> Engine:
    """Return the engine that is named `tesseract` or `chat`, or is given as a target or a function."""
    if given is None or given == "tesseract":
        tesseract.installed_models()
        if models := settings.ingest.ocr_languages:
            tesseract.require(models)
        return Tesseract(models)
    if given == "chat":
        settings = settings.changed({"reading.reader": "chat"})
        load_language_model(settings)
        return VisionModel(settings)
    if isinstance(given, str) and ":" not in given:
        raise UsageError(f'There is no engine "{given}". Give tesseract, chat, or file.py:name.')
    return OwnFunction(Target("engine", given))


@dataclass(frozen=True, slots=True)
class Tesseract:
    """Tesseract with the given models. Without any, it takes the language's own, or that for black letter."""

    models: str | None = None

    @property
    def name(self) -> str:
        return f"tesseract {self.models or ''}".strip()

    def read(self, cuttings: Sequence[Cutting], language: str | None) -> list[Reading]:
        scale = 2 if max(_stroke_width(cutting.image) for cutting in cuttings) < _THIN else 1
        images = [ImageOps.scale(one.image, scale) if scale > 1 else _cleaned(one.image) for one in cuttings]
        images = [ImageOps.expand(image, _BORDER, 255) for image in images]
        # Mode 6 takes an image for one column. Looking for white print on black would read bad lines twice.
        options = "--psm", "6" if cuttings[0].is_column else "3", "-c", "tessedit_do_invert=0"
        models = self.models or _models_for(images, language or "en", options)
        return _recognised(images, models, options, scale)


@dataclass(frozen=True, slots=True)
class VisionModel:
    """A model on a chat server. It is not shown the first reading, which it would be apt to repeat."""

    settings: Settings

    @property
    def name(self) -> str:
        return f"chat {self.settings.chat.model}"

    def read(self, cuttings: Sequence[Cutting], language: str | None) -> list[Reading]:
        model, readings = load_language_model(self.settings), []
        for cutting in cuttings:
            cutting.image.save(encoded := io.BytesIO(), "PNG")
            image = f"data:image/png;base64,{base64.b64encode(encoded.getvalue()).decode()}"
            with reusing_replies():
                reply = model.complete([Message(role="user", content=_PROMPT, image=image)])
            readings.append(Reading(re.sub(r"```\w*", "", without_thoughts(reply.text))))
        return readings


@dataclass(frozen=True, slots=True)
class OwnFunction:
    """The user's `engine(image)`, which is given a PIL image and returns its text."""

    target: Target

    @property
    def name(self) -> str:
        return f"function {self.target.identity[:16]}"

    def read(self, cuttings: Sequence[Cutting], language: str | None) -> list[Reading]:
        return [Reading(self._text(cutting.image, language)) for cutting in cuttings]

    def _text(self, image: Image.Image, language: str | None) -> str:
        def called(missing: list[int]) -> list[bytes]:
            if not isinstance(text := self.target.call(image, language=language), str):
                raise ModelError(f"The engine {self.target.name} returned {text!r:.60}. Let it return text.")
            return [text.encode(errors="replace")]

        content = key(self.name, f"{language} {image.size}", hashlib.sha256(image.tobytes()).hexdigest())
        return cache.through("readings", [content], called)[0].decode()


def _stroke_width(image: Image.Image) -> float:
    """Measure the mean length of the runs of dark pixels along the rows."""
    greys = np.asarray(image)
    dark = greys < np.percentile(greys, (1, 70)).sum() / 2
    return float(dark.sum() / max((dark[:, 1:] > dark[:, :-1]).sum(), 1))


def _cleaned(image: Image.Image) -> Image.Image:
    """Smooth an image and whiten its lighter greys, which removes specks and print that shows through.

    The paler the print, the less is whitened, or its thin strokes would go too.
    """
    greys = np.asarray(image)
    ink, paper = np.percentile(greys, (1, 70))
    if (dark := greys < (ink + paper) / 2).any():
        paleness = (greys[dark].mean() - ink) / max(paper - ink, 1)
        whitest = min(max(_WHITE, 0.45 + 2.4 * paleness), 1) if not image.getcolors(2) else 1
        image = image.filter(ImageFilter.GaussianBlur(min(_BLUR * _stroke_width(image), 3)))
        levels = 255 * (np.arange(256) - ink) / max(whitest * (paper - ink), 1)
        image = image.point(levels.clip(0, 255).round().astype(int).tolist())
    return image


def _models_for(images: Sequence[Image.Image], language: str, options: Sequence[str]) -> str:
    """Where black letter is possible, try a few lines as roman type, and see whether they can be read so."""
    own, installed = tesseract.model_of(language), tesseract.installed_models()
    if language not in _IN_BLACK_LETTER:
        return own
    if own in installed:
        image = max(images, key=lambda one: one.width * one.height)
        top = max(image.height // 2 - image.width // 10, 0)
        sample = image.crop((0, top, image.width, min(top + image.width // 5, image.height)))
        words = _recognised([sample], own, options)[0].words
        if words and fmean(word.confidence or 0 for word in words) >= _ROMAN:
            return own
    # Debian installs the model under its bare name, and others in a folder.
    return next((one for one in installed if one.endswith(tesseract.BLACK_LETTER)), tesseract.BLACK_LETTER)


def _recognised(
    images: Sequence[Image.Image], models: str, options: Sequence[str], scale: int = 1
) -> list[Reading]:
    """Read images that were enlarged by `scale`, and give the words' boxes at their original size."""
    texts = [""] * len(images)
    lines: dict[int, list[float]] = {}
    words: list[list[WordBox]] = [[] for _ in images]
    signs = _BLACK_LETTER_SIGNS if tesseract.BLACK_LETTER in models else {}
    for row in tesseract.recognise(images, models, *options, output="tsv").decode().split("\n")[1:]:
        *numbers, word = row.split("\t")
        if not (word := word.strip()):
            continue
        for sign, letters in signs.items():
            word = re.sub(sign, letters, word)
        _, page, *line, _, left, top, width, height, confidence = map(float, numbers)
        at = int(page) - 1
        texts[at] += " " if lines.get(at) == line else "\n"
        lines[at], start = line, len(texts[at])
        texts[at] += word
        box = (left - _BORDER) / scale, (top - _BORDER) / scale, width / scale, height / scale
        words[at].append(WordBox(start, len(texts[at]), *box, round(confidence / 100, 2)))
    return [Reading(text, tuple(boxes)) for text, boxes in zip(texts, words, strict=True)]
