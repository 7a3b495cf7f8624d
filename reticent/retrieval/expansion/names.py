"""The names, places and numbers of a question, which a paraphrase or a translation leaves as they are."""

from reticent.core.settings import Settings
from reticent.models.tagger import entities
from reticent.retrieval.query import Query
from reticent.text import mentions
from reticent.text.views import words


def names(query: Query, settings: Settings) -> list[str]:
    marked = set(mentions.names(query.question))
    if model := settings.expansion.ner_model:
        tagged = entities(query.question, model, settings.models.runtime)
        marked = {word for word in marked if word[0].isdigit()} | set(words(" ".join(tagged)))
    return [word for word in query.weights if word in marked]
