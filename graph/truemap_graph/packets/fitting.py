"""Chooses the pieces of a Markdown document that fit a budget."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from truemap_graph.packets.tokens import estimate_tokens

Place = tuple[int, ...]


class Piece(NamedTuple):
    """Whole lines of a document.

    A later piece for the same place replaces it with a longer form.
    """

    place: Place
    """The document is its pieces in the order of their places."""
    text: str
    item: object = None
    """What the text shows."""
    needs: tuple["Piece", ...] = ()
    """What must be there too, in this form or another: its heading, say."""
    detail: int = 0
    """It replaces no form with more, such as one that quotes more lines."""


def fit(offers: Iterable[Piece], budget: int) -> list[Piece]:
    """Greedily take each piece that fits the token budget, and return them in document order."""
    chosen: dict[Place, Piece] = {}
    costs: dict[Place, int] = {}
    cost_of = cache(estimate_tokens)
    for offer in offers:
        if offer.detail < chosen.get(offer.place, offer).detail:
            continue
        added = {each.place: each for each in _prerequisites(offer) if each.place not in chosen}
        added[offer.place] = offer
        new_costs = {place: cost_of(each.text) for place, each in added.items()}
        cost = sum(new_costs.values()) - costs.get(offer.place, 0)
        if cost <= budget:
            budget -= cost
            chosen.update(added)
            costs.update(new_costs)
    return [chosen[place] for place in sorted(chosen)]


def _prerequisites(piece: Piece) -> Iterator[Piece]:
    for each in piece.needs:
        yield from _prerequisites(each)
        yield each
