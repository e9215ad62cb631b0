"""The adviser's data, as JSON. `adviser.js` reads it."""

import base64
import gzip
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from duel.analyses.report import AdviceTable
from duel.basics.arrays import Array
from duel.game.cards import card_names, spans
from duel.game.deck import points_of
from duel.game.rules import Rules
from duel.output.words.report import WHY_MIX
from duel.output.words.rules import face_value, rules_options, with_rules

_UNITS = 10_000  # figures are whole hundredths of a per cent
_MOST_BUTTONS = 24  # with more card values than this, one types the number
_STAND, _HIT, _NO_CHOICE, _IMPOSSIBLE = range(4)


def document(rules: Rules, tables: Sequence[AdviceTable]) -> dict[str, Any]:
    """All that the adviser knows of a game."""
    named = {card_names([card], rules.soft_cards): card for card in rules.cards}
    named |= dict.fromkeys("JQK", face) if (face := face_value(rules)) else {}
    sights = tables[-1].sights if rules.second_sees else ()
    options = rules_options(rules)
    return {
        "rules": repr(rules),
        "target": rules.target,
        "aceBonus": rules.ace_bonus * rules.soft_cards,
        "startCards": rules.start_cards,
        "mostCards": rules.most_cards,
        "copies": {card: None if rules.infinite else n for card, n in rules.shoe.items()},
        "cards": [*(named | {str(card): card for card in rules.cards}).items()],
        "cardValues": spans(rules.cards),
        "buttons": list(named) if len(rules.cards) <= _MOST_BUTTONS else [],
        "sights": [seen.text(rules.soft_cards) for seen in sights],
        "seats": {table.seat: _seat(table, options) for table in tables},
        "whyMix": WHY_MIX,
    }


def packed(data: dict[str, Any]) -> str:
    """Gzipped JSON in base 64, in which a million figures take a few hundred kB."""
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _seat(table: AdviceTable, options: list[str]) -> dict[str, Any]:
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
        "hands": [" ".join(str(points_of(number)) for number in key) for key in keys],
        "leftOut": with_rules(table.left_out, options),
        "mix": _steps(np.clip(table.mix * _UNITS, 1, _UNITS - 1) * (table.mix > 0)),
        "action": _steps(action),
        "surprising": _steps(table.surprising),
        **{name: _steps(getattr(table, name) * _UNITS) for name in ("stand", "hit", "bust")},
    }


def _steps(figures: Array) -> Any:
    """For each sight, how much each hand's rounded figure adds to the last. Steps pack well."""
    return np.diff(np.rint(figures.T.astype(float)).astype(int), axis=1, prepend=0).tolist()
