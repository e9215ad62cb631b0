"""Results as JSON. Nothing here prints, or knows about terminals."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from duel.output.words.common import ratio
from duel.output.words.terms import as_printed

Document = dict[str, Any]


def fields_of(record: Any, *left_out: str) -> Document:
    """Return a dataclass's fields by name, apart from those left out: the default document.

    A computed `strategy` is named `chart`. Only a run that was given a `precision` has that key
    and `precise`.
    """
    if getattr(record, "precision", None) is None:
        left_out += ("precision", "precise")
    found = {f.name: getattr(record, f.name) for f in fields(record) if f.name not in left_out}
    if _is_playbook(found.get("strategy")):
        found["chart"] = found.pop("strategy")
    return with_fractions(found)


def with_fractions(figures: Document) -> Document:
    """Add `x_fraction` or `x_fractions`, as "p/q", for each `x` that holds fractions."""
    return figures | {
        f"{key}_fraction{'s' * isinstance(ratios, list | dict)}": ratios
        for key, value in figures.items()
        if (ratios := _ratios(value))
    }


def _ratios(value: Any) -> Any:
    """Return each fraction as text, or None if the value holds anything else."""
    if isinstance(value, Fraction):
        return ratio(value)
    if hasattr(value, "array") and value.array.dtype == object:
        value = value.array.tolist()
    if isinstance(value, Mapping):
        ratios = _ratios(list(value.values()))
        return ratios and dict(zip(value, ratios, strict=True))
    if isinstance(value, tuple | list) and value and not isinstance(value[0], float | int | str):
        return ratios if all(ratios := list(map(_ratios, value))) else None
    return None


def json_text(document: Document) -> str:
    """Return a document as one line of JSON."""
    import json

    return json.dumps(_plain(document, None), allow_nan=False) + "\n"


def _plain(value: Any, rules: Any) -> Any:
    """Return a value as JSON can hold it. Messages and charts go by the nearest `rules`."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, str):
        return as_printed(value, rules)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, tuple | list):
        return [each if type(each) is int else _plain(each, rules) for each in value]
    if isinstance(value, Mapping):
        rules = value["rules"] if is_dataclass(value.get("rules")) else rules
        return {key: _plain(each, rules) for key, each in value.items()}
    if hasattr(value, "__array__"):
        array = value.__array__()
        ready = array.dtype.kind in "biuf" and (abs(array) < math.inf).all()  # and it may be large
        return array.tolist() if ready else _plain(array.tolist(), rules)
    if _is_playbook(value):
        return _plain(_chart(value, rules), rules)
    return _plain(fields_of(value), rules) if is_dataclass(value) else float(value)


def _is_playbook(value: object) -> bool:
    return hasattr(value, "worth_in")  # importing the class would slow every command's start


def _chart(playbook: Any, rules: Any) -> Document:
    def line(row: Any) -> Document:
        aces = rules.soft_cards
        return {"hand": row.hand_text(aces), "stand": row.stand, "seen": row.seen.text(aces)}

    return {
        **({"tied": playbook.tied} if getattr(playbook, "tied", ()) else {}),
        **({"by_scores": _guide(playbook.guide, rules)} if playbook.guide else {}),
        "rule": [line(row) for row in playbook.rule],
        "exceptions": [{**line(each.row), "worth": each.worth} for each in playbook.exceptions],
    }


def _guide(guide: Any, rules: Any) -> Document:
    hard, soft = guide.stops * rules.step
    named = {"rule_of_thumb": guide.rule_of_thumb.name, "stops": hard}
    return fields_of(guide) | named | {"soft_stops": soft if rules.soft_cards else None}
