"""One game for each value of a rule, such as every target from 19 to 23."""

import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import product

from duel.basics.options import options_of
from duel.errors import DuelError, quoted
from duel.game.deck import as_points, points_between
from duel.game.rules import Rules
from duel.messages import setting
from duel.reading.rules import load_rules

MAX_COMPARED = 20
RulesLike = Rules | str | os.PathLike[str]
Varied = dict[str, tuple[str, ...]]  # rule → the names of its values


def swept(
    games: Sequence[tuple[str, RulesLike]], vary: Mapping[str, object]
) -> tuple[list[tuple[str, Rules]], Varied]:
    """Each game under each combination of values; and the rules that have several.

    The rule with the most values comes last, and changes fastest.
    """
    if not isinstance(vary, Mapping):
        raise DuelError(
            setting("vary") + f" must map rules to their values, not {quoted(vary)}.", field="vary"
        )
    values = {key: _values(key, given) for key, given in vary.items()}
    values = dict(sorted(values.items(), key=lambda item: len(item[1])))
    varied = {key: tuple(named) for key, named in values.items() if len(named) > 1}
    games = games or [("", Rules())]
    count = len(games) * math.prod(map(len, values.values()))
    if not 2 <= count <= MAX_COMPARED:
        raise DuelError(
            f"Give from 2 to {MAX_COMPARED} sets of rules to compare, not {count}.",
            hint=[
                "Name presets or files.",
                "Or give a rule several values, such as " + setting("target", "19..23") + ".",
            ],
        )
    found = []
    for (name, game), names in product(games, product(*values.values())):
        chosen = dict(zip(values, names, strict=True))
        parts = [name] * (len(games) > 1) + [f"{key} {chosen[key]}" for key in varied]
        changes = {key: values[key][each] for key, each in chosen.items()}
        found.append((", ".join(parts), _changed(game, changes)))
    return found, varied


def _changed(game: RulesLike, changes: Mapping[str, object]) -> Rules:
    if not isinstance(game, Rules):
        return load_rules(game, **changes)
    keys = {field.name: getattr(game, field.name) for field in fields(game)}
    return load_rules(None, **{**keys, **changes})


def _values(key: str, given: object) -> dict[str, object]:
    """The values of a rule, by their names."""
    listed: Iterable[object] = [given]
    if isinstance(given, str):
        listed = _typed(key, given)
    elif isinstance(given, Iterable) and not isinstance(given, Mapping):
        listed = given
    named: dict[str, object] = {}
    for value in listed:
        if (name := _name(value)) in named:
            raise DuelError(
                setting(key) + f" is given {quoted(name)} twice.",
                field=key,
                hint="Give each value once.",
            )
        named[name] = value
        if len(named) > MAX_COMPARED:
            raise DuelError(
                setting(key) + f" has over {MAX_COMPARED} values, the most games to compare.",
                field=key,
            )
    return named


def _name(value: object) -> str:
    if isinstance(value, tuple | list):
        value = ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool | None) else str(value) or "none"


def _typed(key: str, text: str) -> Iterable[object]:
    """The values in text such as "19..23", "1,2,inf" or "none or bust,count"."""
    declared = options_of(Rules).get(key)
    if declared and declared.option.parse.several:
        parts = re.split(r"\s+or\s+", text.strip())
        yield from ("" if part.lower() == "none" else part for part in parts)
        return
    for part in map(str.strip, re.split(r",|\s+or\s+", text)):
        yield from _range(key, part) if ".." in part else [part]


def _range(key: str, text: str) -> Iterable[object]:
    low, high = (as_points(end.strip()) for end in text.split("..", 1))
    if low is None or high is None or low > high:
        raise DuelError(
            "A range for "
            + setting(key)
            + f" runs from a number up to another, such as 2..5; not {quoted(text)}.",
            field=key,
        )
    # One value too many is enough to have a long range refused.
    return points_between(low, min(high, low + MAX_COMPARED), 0.5 if (high - low) % 1 else 1)
