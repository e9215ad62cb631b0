"""Every hand's values as CSV and JSON."""

from pathlib import Path
from typing import Any

import numpy as np

from duel.analyses.values import COLUMNS, Values
from duel.game.cards import card_names
from duel.output.files import csv_text
from duel.output.terminal import say
from duel.output.words import plural, rules_words, seat_words


def _columns(result: Values) -> dict[str, list[Any]]:
    found = {name: getattr(result, name) for name in COLUMNS}
    for name in ("hit", "bust"):
        found[name] = np.where(np.isnan(found[name]), np.array(None), found[name].astype(object))
    return {name: column.tolist() for name, column in found.items()}


def document(result: Values) -> dict[str, Any]:
    return {**vars(result), **_columns(result)}


def as_csv(result: Values) -> str:
    columns = _columns(result)
    names = {cards: card_names(cards, result.rules.soft_cards) for cards in set(columns["cards"])}
    columns["cards"] = [names[cards] for cards in columns["cards"]]
    for name in ("soft", "surprise"):
        columns[name] = list(map(int, columns[name]))
    return csv_text([COLUMNS, *zip(*columns.values(), strict=True)])


def show(result: Values, path: Path) -> None:
    say(
        rules_words(result.rules),
        f"Wrote {plural(len(result), 'row')} to {path}: the edges of standing and of hitting"
        f"{seat_words(result.rules, result.seat)}, against {result.opponent}.",
        *result.notes,
    )
