"""Describes a rules form for static/rules.js: a control for every field, and the presets."""

from collections.abc import Mapping
from dataclasses import fields
from itertools import groupby
from typing import Any, NamedTuple

from duel.game.rule_values import SIGHTS
from duel.game.rules import Rules
from duel.game.seats import MAX_PLAYERS
from duel.reading.rules import preset_summaries, presets, read_rules


class Control(NamedTuple):
    """A rule that is true or false is a tick box, one with `choices` a menu, and any other text."""

    label: str
    hint: str = ""
    choices: Mapping[str, str] | None = None  # value → words
    several: bool = False  # any number of the choices may be ticked
    group: str = ""  # the heading that it is folded under; without one it always shows
    steps: bool = False  # it is a number, with buttons for one more and one less


_WINNERS = {"draw": "Nobody", "first": "First seat", "second": "Last seat"}
_AFTER_BUSTS = {
    "draw": "A draw",
    "first": "First wins",
    "second": "Last wins",
    "closer": "Least wins",
}
_SEEN = ("A bust", "How many cards", "The total", "The cards")
_TURNS, _DECK, _HANDS = "Turns and what is seen", "The deck", "Special hands"

DUEL_CONTROLS = {
    "target": Control("Target", steps=True),
    "players": Control("Players", choices={str(n): str(n) for n in range(2, MAX_PLAYERS + 1)}),
    "tie": Control("A tie goes to", choices=_WINNERS),
    "both_bust": Control("If all bust", choices=_AFTER_BUSTS),
    "face_down": Control(
        "Face-up cards",
        choices={
            "all": "None",
            "2": "All but the first two",
            "1": "All but the first",
            "0": "All",
        },
    ),
    "turns": Control(
        "A turn is", choices={"whole": "A whole hand", "alternate": "One move"}, group=_TURNS
    ),
    "stand_is_final": Control("A stand is final", "If not, it is only a pass.", group=_TURNS),
    "bust_ends": Control("A bust loses at once", group=_TURNS),
    "second_sees": Control(
        "The second player sees",
        "Of the first player's finished hand.",
        dict(zip(SIGHTS, _SEEN, strict=True)),
        several=True,
        group=_TURNS,
    ),
    "decks": Control("Decks", "Or inf, for dice.", group=_DECK, steps=True),
    "start_cards": Control("Starting cards", group=_DECK, steps=True),
    "cards": Control("Cards in a deck", "Each value, or range, = its copies.", group=_DECK),
    "ace_bonus": Control("Ace bonus", "A 1 may count this much more.", group=_DECK),
    "removed": Control("Cards gone", "Such as A 10 10.", group=_DECK),
    "separate_decks": Control("Each player has their own deck", group=_DECK),
    "max_cards": Control("Most cards", "Empty for no limit.", group=_HANDS),
    "charlie": Control("Charlie", "This many cards beat any total.", group=_HANDS),
    "natural": Control("A natural pays", "For the target on the deal, such as 1.5.", group=_HANDS),
}


def duel_form() -> dict[str, Any]:
    return form_of(Rules, "duel", DUEL_CONTROLS)


def form_of(kind: type[Any], game: str, controls: Mapping[str, Control]) -> dict[str, Any]:
    """A field with no entry in `controls` is still on the form, under its own name."""
    defaults = {field.name: field.default for field in fields(kind)}
    unlisted = {key: Control(key, group="Other rules") for key in defaults if key not in controls}
    summaries = preset_summaries(game)
    return {
        "game": game,
        "controls": [
            {"name": key, "tick": isinstance(defaults[key], bool), **control._asdict()}
            | {"choices": list((control.choices or {}).items())}
            for key, control in {**controls, **unlisted}.items()
        ],
        "presets": {
            name: {
                "summary": summaries[name],
                "values": _as_typed(read_rules(kind, game, path, {})),
            }
            for name, path in sorted(presets(game).items(), key=lambda each: each[0] != "standard")
        },
    }


def _as_typed(rules: Any) -> dict[str, str]:
    """Each rule as the text that the door reads back."""
    return {field.name: _text_of(getattr(rules, field.name)) for field in fields(rules)}


def _text_of(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    if isinstance(value, Mapping):
        runs = []
        numbered = enumerate(sorted(value.items()))
        for (_, copies), run in groupby(numbered, lambda each: (each[1][0] - each[0], each[1][1])):
            low, *higher = (card for _, (card, _) in run)
            runs.append(f"{low}..{higher[-1]} = {copies}" if higher else f"{low} = {copies}")
        return ", ".join(runs)
    return "" if value is None else str(value)
