"""A small archive with a scripted chat reader, so that it is known which answers are right."""

from contextlib import contextmanager

from reticent import Archive, Document, Labelling
from tests.chat_server import proposal, serving

SHIPS = "Albatross Bittern Curlew Dunlin Egret Fulmar Gannet Heron Ibis Jackdaw Kestrel Linnet".split()  # noqa: SIM905
TEXTS = {ship: f"The schooner {ship} carried {100 + n} barrels." for n, ship in enumerate(SHIPS)}


def question(ship):
    return f"How many barrels did the schooner {ship} carry?"


def truthful(request):
    asked = request["messages"][1]["content"].rpartition("Question:")[2]
    text = next((text for ship, text in TEXTS.items() if ship in asked), None)
    return proposal(text and text.split()[4], text and text.removesuffix(" barrels."))


@contextmanager
def shipping_archive(folder):
    with serving(truthful) as server:
        settings = server.settings(retries=0).changed({"retrieval.dense": False, "retrieval.rerank": 0})
        with Archive(folder, settings, create=True) as archive:
            archive.add(Document(ship, text, "en") for ship, text in TEXTS.items())
            yield archive, server


def mark(archive, ships, verdict, **true_answer):
    """Add those ships' questions to the sample, and give each candidate that verdict."""
    labelling = Labelling(archive)
    labelling.draw(map(question, ships), len(ships))
    ids = {label.question: label.id for label in labelling.labels()}
    for id in (ids[question(ship)] for ship in ships):
        labelling.mark(id, verdict, labelling.attempt(id).candidate, **true_answer)
