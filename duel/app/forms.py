"""Describes controls for the browser: a rules form with its presets, and a screen's own."""

from collections.abc import Mapping
from typing import Any

from duel.core.options import Option, as_text, options_of, switch
from duel.game.rules import Rules
from duel.reading.rules import preset_summaries, presets, read_rules

_NARROW = 11  # the most letters that fit a menu of half the width


def duel_form() -> dict[str, Any]:
    return form_of(Rules, "duel")


def form_of(kind: type[Any], game: str) -> dict[str, Any]:
    summaries, declared = preset_summaries(game), options_of(kind)
    controls = [_control(name, *each) for name, each in declared.items()]

    groups = ["", *(control["group"] for control in controls)]
    # Narrow controls come first in a group, so that they pair up.
    controls.sort(key=lambda each: (groups.index(each["group"]), each["tick"], each["wide"]))

    def as_typed(rules: object) -> dict[str, str]:
        return {name: as_text(getattr(rules, name)) for name in declared}

    return {
        "controls": controls,
        "presets": {
            name: {"summary": summaries[name], "values": as_typed(read_rules(kind, game, path, {}))}
            for name, path in sorted(presets(game).items(), key=lambda each: each[0] != "standard")
        },
    }


def labels_of(controls: Mapping[str, Option]) -> dict[str, Any]:
    return {
        name: {"label": option.title, "choices": list(option.parse.choices.items())}
        for name, option in controls.items()
    }


def _control(name: str, option: Option, default: object) -> dict[str, Any]:
    """A switch is a tick box, a rule with choices a menu, and any other is text."""
    parser = option.parse
    needs_hint = option.label and (option.group or default is None)
    return {
        "name": name,
        "label": option.title,
        "hint": option.help if needs_hint else "",
        "group": option.group,
        "tick": parser is switch,
        "choices": list(parser.choices.items()),
        "several": parser.several and bool(parser.choices),
        "wide": parser.several or any(len(w) > _NARROW for w in parser.choices.values()),
        "steps": isinstance(default, int),
    }
