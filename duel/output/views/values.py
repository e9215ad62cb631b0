"""The edges of standing and of hitting, for every hand."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from duel.analyses.values import Values
from duel.game.cards import card_names
from duel.output.blocks import CHANCE, EDGE, Blocks, Figures, Headline, Notes, Table
from duel.output.dispatch import describe, document, figures, file_text
from duel.output.documents import json_text
from duel.output.files import csv_text
from duel.output.words.common import plural, rules_in_brief, rules_words, seat_words

_MOST_ROWS = 50


@describe.register
def _describe(result: Values, saved_to: Path | None = None) -> Blocks:
    rows, seat = plural(len(result), "row"), seat_words(result.rules, result.seat)
    what = f"the edges of standing and of hitting{seat}, against {result.opponent}."
    yield Headline(f"Wrote {rows} to {saved_to}: {what}" if saved_to else f"{rows}: {what}")
    if not saved_to:
        cells = [list(map(_cell, row)) for row in _rows(result, _MOST_ROWS)]
        cut = f"Those are the first {_MOST_ROWS}." if len(result) > _MOST_ROWS else ""
        yield Table(result.columns, cells, key=cut)
    yield Notes(*result.notes, rules_in_brief(result.rules))


@file_text.register
def _file_text(result: Values, extension: str) -> str:
    if extension == ".csv":
        return csv_text([result.columns, *_rows(result)])
    return json_text(document(result))


def _rows(result: Values, most: int | None = None) -> Iterator[tuple[Any, ...]]:
    """Return a row for each hand and thing seen, with 0 or 1 for no or yes, and None for NaN."""
    columns = {name: getattr(result, name)[:most].tolist() for name in result.columns}
    names = {cards: card_names(cards, result.rules.soft_cards) for cards in set(columns["cards"])}
    columns["cards"] = [names[cards] for cards in columns["cards"]]
    for name in {"soft", "surprise", "too_close"} & set(columns):
        columns[name] = list(map(int, columns[name]))
    for name in ("hit", "bust"):
        columns[name] = [None if math.isnan(each) else each for each in columns[name]]
    return zip(*columns.values(), strict=True)


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)


@figures.register
def _figures(result: Values) -> Figures:
    caption = f"Edges against {result.opponent}. {rules_words(result.rules)}"
    forms = {"stand": EDGE, "hit": EDGE, "bust": CHANCE}
    return Figures(result.columns, list(_rows(result)), forms, caption)
