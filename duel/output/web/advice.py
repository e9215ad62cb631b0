"""The adviser's data, as JSON. `adviser.js` reads it."""

import base64
import gzip
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from duel.analyses.report import AdviceTable
from duel.core.arrays import Array, is_too_close
from duel.core.messages import worded
from duel.engines.advice import Advice
from duel.game.cards import card_names, points_of, spans
from duel.game.hands import Seen
from duel.game.rules import ORDINALS, Rules
from duel.output.words.rules import face_value
from duel.output.words.terms import CommandTerms

_WHY_MIX = (
    "Against optimal play the two earn the same. But if you always chose one, an opponent who "
    "noticed could change their play and gain from it. So choose at random."
)
_UNITS = 10_000  # figures are whole hundredths of a per cent
_MOST_BUTTONS = 24  # with more card values than this, one types the number
_STAND, _HIT, _NO_CHOICE, _IMPOSSIBLE = range(4)


def document(rules: Rules, tables: Sequence[AdviceTable]) -> dict[str, Any]:
    """A game with its answers, for a page that has nobody to ask."""
    sights = tables[-1].sights if rules.second_sees else ()
    return game(rules, sights) | {"seats": {table.seat: _seat(table, rules) for table in tables}}


def game(rules: Rules, sights: Sequence[Seen] | None) -> dict[str, Any]:
    """What the adviser needs to take a hand. If `sights` is None, the cards seen are tapped."""
    named = {card_names([card], rules.soft_cards): card for card in rules.cards}
    named |= dict.fromkeys("JQK", face) if (face := face_value(rules)) else {}
    turns = {
        "dealtUp": max(rules.start_cards - rules.hidden_cards, 0),
        "hiddenDraws": max(rules.hidden_cards - rules.start_cards, 0),
        "passes": not rules.stand_is_final,
    }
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
        "sights": [seen.text(rules.soft_cards) for seen in sights or ()],
        "seesCards": sights is None,
        "players": rules.players,
        "seatNames": ORDINALS[: 1 if rules.symmetric else rules.players],
        "shared": rules.shared,
        "turns": turns if rules.in_turns else None,
        "whyMix": _WHY_MIX,
    }


def answer(advice: Advice, stand_chance: float, notes: Sequence[str]) -> dict[str, Any]:
    """One answer, as the adviser would look it up in a `document`."""
    figures = {"stand": advice.stand, "hit": advice.hit, "bust": advice.bust}
    errors = (advice.stand_stderr, advice.hit_stderr, advice.bust_stderr)
    simulated = {"tooClose": advice.too_close, "errors": [(x or 0) * _UNITS for x in errors]}
    return ({} if advice.exact else simulated) | {
        "verdict": advice.action.capitalize(),
        **{name: None if x is None else round(x * _UNITS) for name, x in figures.items()},
        "mix": round(float(_mix(np.array(stand_chance % 1)))),
        "notes": notes,
    }


def packed(data: dict[str, Any]) -> str:
    """Gzipped JSON in base 64, in which a million figures take a few hundred kB."""
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _seat(table: AdviceTable, rules: Rules) -> dict[str, Any]:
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
    simulated = {}
    if errors := table.errors:  # whether it is too close to call, and then each figure's error
        close = is_too_close(table.hit - table.stand, errors.stderr)
        simulated["simulated"] = [_steps(close), *(_steps(each * _UNITS) for each in errors[1:])]
    return {
        **simulated,
        "byCards": by_cards,
        "countsUpTo": int(hands.size.max()),
        "hands": [" ".join(str(points_of(number)) for number in key) for key in keys],
        "leftOut": worded(table.left_out, CommandTerms(lambda: rules)),
        "mix": _steps(_mix(table.mix)),
        "action": _steps(action),
        "surprising": _steps(table.surprising),
        **{name: _steps(getattr(table, name) * _UNITS) for name in ("stand", "hit", "bust")},
    }


def _mix(chance: Array) -> Array:
    """A chance of standing that never rounds to a certainty. It is 0 where there is no mix."""
    return np.asarray(np.clip(chance * _UNITS, 1, _UNITS - 1) * (chance > 0))


def _steps(figures: Array) -> Any:
    """For each sight, how much each hand's rounded figure adds to the last. Steps pack well."""
    return np.diff(np.rint(figures.T.astype(float)).astype(int), axis=1, prepend=0).tolist()
