"""The adviser's tables, packed for the page. `adviser.js` reads them."""

import base64
import gzip
import json
from typing import Any

import numpy as np

from duel.analyses.report import AdviceTable, Report
from duel.basics.arrays import Array

_UNITS = 10_000  # figures are whole hundredths of a per cent
_STAND, _HIT, _NO_CHOICE, _IMPOSSIBLE = range(4)


def packed(result: Report) -> str:
    """The tables as gzipped JSON in base 64, in which a million figures take a few hundred kB."""
    rules = result.rules
    document = {
        "target": rules.target,
        "aceBonus": rules.ace_bonus * rules.soft_cards,
        "startCards": rules.start_cards,
        "mostCards": rules.most_cards,
        "copies": {card: None if rules.infinite else n for card, n in rules.shoe.items()},
        "seats": {table.seat: _seat(table) for table in result.advice},
    }
    text = json.dumps(document, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _seat(table: AdviceTable) -> dict[str, Any]:
    hands, listed = table.hands, table.listed
    by_cards = hands.counts is not None
    if by_cards:
        keys: Any = map(hands.cards_of, listed)
    else:
        keys = np.stack([hands.hard, hands.high_aces, hands.size], axis=1)[listed].tolist()
    action = np.select(
        [
            ~table.possible,
            table.draws,
            np.broadcast_to(hands.chooses[listed, None], table.hit.shape),
        ],
        [_IMPOSSIBLE, _HIT, _STAND],
        _NO_CHOICE,
    )
    return {
        "byCards": by_cards,
        "countsUpTo": int(hands.size.max()),
        "hands": [" ".join(map(str, key)) for key in keys],
        "leftOut": table.left_out,
        "action": _steps(action),
        "surprising": _steps(table.surprising),
        **{name: _steps(getattr(table, name) * _UNITS) for name in ("stand", "hit", "bust")},
    }


def _steps(figures: Array) -> Any:
    """For each sight, how much each hand's rounded figure adds to the last. Steps pack well."""
    return np.diff(np.rint(figures.T.astype(float)).astype(int), axis=1, prepend=0).tolist()
