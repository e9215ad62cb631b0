"""Results as JSON. Nothing here prints, or knows about terminals."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from duel.output import listed_view, view_for
from duel.output.words.terms import as_printed

Document = dict[str, Any]

# The document of any other result is just its fields.
VIEWS = {
    "Matrix": "two_player.matrix",
    "Matrix.match": "balance.match",
    "Equilibrium": "two_player.with_best",
    "TableEquilibrium": "two_player.equilibrium",
    "Equilibrium.bounds": "two_player.turn_equilibrium",
    "Equilibrium.gains": "many.equilibrium",
    "Tournament": "two_player.tournament",
    "Seats": "two_player.seats",
    "Response": "two_player.response",
    "Fit": "two_player.fit",
    "Values": "two_player.values",
    "Review": "two_player.review",
    "Report": "two_player.report",
    "BasicStrategy": "casino.chart",
    "BestRamp": "casino.ramp",
    "Simulation": "casino.simulation",
}


def document(result: object) -> Document:
    """The keys and values that `--json` prints for a result. `json_text` writes them out."""
    view = view_for(result, __name__, VIEWS) if listed_view(result, VIEWS) else fields_of
    return _with_notes_worded(view(result), result)


def json_text(document: Document) -> str:
    """A document as one line of JSON."""
    import json

    return json.dumps(document, allow_nan=False, default=_plain) + "\n"


def _plain(value: Any) -> Any:
    """Arrays, fractions, rules and small results as JSON knows them."""
    if hasattr(value, "__array__"):
        return value.__array__().tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return fields_of(value) if is_dataclass(value) else float(value)


def fields_of(record: Any, *left_out: str) -> Document:
    """A dataclass's fields by name, apart from those left out."""
    names = (field.name for field in fields(record) if field.name not in left_out)
    return _with_notes_worded({name: getattr(record, name) for name in names}, record)


def _with_notes_worded(document: Document, result: object) -> Document:
    if not document.get("notes"):
        return document
    rules = getattr(result, "rules", None)
    return document | {"notes": tuple(as_printed(each, rules) for each in document["notes"])}


def finite_or_none(value: Any) -> Any:
    """The value; or None for an infinity or a NaN, which JSON cannot hold."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def precision_keys(precision: float | None, precise: bool | None) -> Document:
    """The keys that a long run has only if it was asked for a precision."""
    return {} if precision is None else {"precision": precision, "precise": precise}
