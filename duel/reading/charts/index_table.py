"""Indices in a table with named columns. Each row becomes the line that a counter would type."""

import re
from functools import lru_cache
from typing import NamedTuple

from duel.basics.numbers import plain_number, plain_sign
from duel.casino.rules import Rules
from duel.errors import DuelError, quoted
from duel.reading.charts.casino_cells import code_of, kind_named
from duel.reading.charts.casino_lists import NOTES_TITLE
from duel.reading.charts.index_lines import LONGEST_LINE, direction_in, without_direction
from duel.reading.tables.sheet import column_key

_COUNT = "index|indices|tc|truecount|count|threshold"
_ROLES = {  # what a column holds, by its name; the first that fits
    "kind": "type|kind|handtype|section",
    "hand": "(?:your|players?|my)?(?:hands?|total|cards)(?:total)?|player|you|situation|scenario"
    "|(?:hand|player|you)vs?(?:dealer|up)(?:s?up)?(?:card)?|matchup",
    "dealer": "(?:vs?)?dealers?(?:up)?(?:card|shows|showing)?|up(?:card)?|vs?|versus|against",
    "instead": "insteadof",
    "when": "when|direction|condition|operator|comparison",
    "above": "above",
    "count": rf"(?:hilo|my|deviation|deviate|switch|change)?(?:at|if|when)?(?:{_COUNT})+"
    r"(?:number|value|todeviate|fordeviation)?|(?:deviate|switch|change)(?:at|when)",
    "play": "play|action|decision|move|do",
    "new": "to|then|(?:deviat|depart|chang|switch|new|variation|index|count|adjusted|alt).*",
    "usual": "bs(?:play|action)?|from|else|before"
    "|.*(?:basic|usual|normal|default|standard|base|book|original|old|regular|otherwise).*",
    "flag": "(?:is)?(?:soft|pair|surrender)",
}
_YES, _NO = ("y", "yes", "true"), ("n", "no", "false")
_NOTHING = ("", "-", "--", "n/a")
_NUMBER = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?")
_INSURES = re.compile(r"\bins(?:ur\w+)?\b")
_DECLINES = re.compile(r"\b(?:no?|not|don'?t|never|decline|refuse|skip|pass|false)\b")
_TAKES = re.compile(r"(?:(?:take|buy|accept|yes|y|true|it|i|ins(?:ur\w+)?)\b ?)+")


class Row(NamedTuple):
    """An index as it would be typed. Its plays come apart, since each may be several words."""

    text: str
    play: str = ""
    usual: str = ""
    exact: bool = False  # whether it is for this hand and these two codes only, as duel saves it


class _Play(NamedTuple):
    role: str
    upwards: bool | None  # where its heading says that it holds
    text: str


@lru_cache(1024)
def role_of(title: str) -> str | None:
    """Return which of `_ROLES` a column has, whatever direction its title also gives."""
    text = re.sub(r"\(.*\)", "", title[:LONGEST_LINE])
    for key in (column_key(text), column_key(without_direction(text))):
        if role := next((role for role, names in _ROLES.items() if re.fullmatch(names, key)), None):
            return role
    return None


def is_header(cells: list[str]) -> bool:
    roles = set(map(role_of, cells))
    return bool(roles & {"count", "when"} and roles & {"hand", "play", "new"})


def unread_columns(header: list[str], cells: list[str], rules: Rules) -> list[str]:
    """Return the titles of the columns whose cells say nothing about this row's index."""
    pairs = zip(header, cells, strict=False)
    return [title for title, cell in pairs if title and cell and not _role(title, cell, rules)]


def table_row(header: list[str], cells: list[str], rules: Rules) -> Row:
    """Return the index in a row under this header."""
    said = {role: list[str]() for role in _ROLES}
    plays, upwards = [], None
    for title, cell in zip(header, cells, strict=False):
        role = _role(title, cell, rules)
        if not role or cell in _NOTHING:
            continue
        if role in ("play", "new", "usual", "instead", "some play") and _is_play(cell, rules):
            holds = None if re.search(r"\bfrom\b", title) else direction_in(title)
            plays.append(_Play(role, holds, cell))
        elif role == "flag":
            said["kind"] += _flagged(title, cell)
        elif role == "above":
            said["when"].append("from" if cell == "true" else "below")
        else:
            said["play" if role == "new" else role].append(cell)
            upwards = direction_in(title) if role == "count" else upwards
    if len(said["count"]) > 1:
        raise DuelError("This row has two indices. Keep the one column that fits your rules.")
    count, when = _signed(" ".join(said["count"])), " ".join(said["when"])
    if not count and not re.search("[0-9]", when):
        raise DuelError("This row has no index.")
    hand, kind, words = (" ".join(said[role]) for role in ("hand", "kind", "play"))
    if hand and plain_number(count) in [float(n) for n in _NUMBER.findall(f"{words} {when}")]:
        count = ""  # as in "stand at 0", which repeats it
    own_direction = direction_in(f"{words} {when} {count}") is not None
    play, usual = _new_and_usual(plays, own_direction)
    if not own_direction:
        upwards = play.upwards if play and play.upwards is not None else upwards
        when = f"{ {True: 'from', False: 'below', None: ''}[upwards] } {when}"
    if _INSURES.search(" ".join([hand, kind, words, play.text if play else ""])):
        return _insurance(play.text if play else words, f"{when} {count}")
    if others := said["usual"] + said["instead"]:
        raise DuelError(f"Cannot read {quoted(others[0])} as the usual play.")
    dealer = f"v {' '.join(said['dealer'])}" if "dealer" in map(role_of, header) else ""
    text = f"{'' if hand.startswith(kind) else kind} {hand} {dealer} {words} {when} {count}"
    exact = bool(usual and usual.role == "instead" and own_direction)
    return Row(
        " ".join(text.split()), play.text if play else "", usual.text if usual else "", exact
    )


def _role(title: str, cell: str, rules: Rules) -> str | None:
    """A play, a direction and a kind of hand count under any heading but one for notes."""
    role = role_of(title)
    if role == "above" and cell not in ("true", "false"):
        role = None
    if role in ("play", "new", "usual") and (
        NOTES_TITLE.search(title) or plain_number(cell) is not None
    ):
        return None  # such as "change in edge"
    if role not in (None, "count") or (not role and NOTES_TITLE.search(title)):
        return role
    by_count = direction_in(title) is not None
    if _is_play(cell, rules) and (by_count or cell not in _YES + _NO):
        return "some play"
    if role or not cell:
        return role
    if direction_in(cell) is not None and not without_direction(cell).strip():
        return "when"
    return "kind" if kind_named(cell) else None


def _is_play(cell: str, rules: Rules) -> bool:
    """Whether a cell is a chart's action, or takes or declines insurance and does not name it."""
    if code_of(cell, rules):
        return True
    rest = " ".join(_DECLINES.sub(" ", cell).split())
    return bool(cell) and not _INSURES.fullmatch(cell) and bool(not rest or _TAKES.fullmatch(rest))


def _flagged(title: str, cell: str) -> list[str]:
    """Return the word that a yes stands for, in a column such as "is soft"."""
    if cell not in (*_YES, *_NO, "1", "0"):
        raise DuelError(f"Cannot read {quoted(cell)} as yes or no, under {quoted(title)}.")
    return [column_key(title).removeprefix("is")] * (cell in (*_YES, "1"))


def _signed(count: str) -> str:
    """A cell's (1) is -1. Its 1- may also be a direction, which is settled with the whole line."""
    return count if count.endswith("-") else plain_sign(count)


def _new_and_usual(plays: list[_Play], directed: bool) -> tuple[_Play | None, _Play | None]:
    """Return the play that the index brings in, and the one that it replaces."""
    roles = ("usual", "instead", "some play", "play", "new")
    ranked = sorted(plays, key=lambda play: (roles.index(play.role), play.upwards is True))
    if len(ranked) < 2:
        only = next(iter(ranked), None)
        return (None, only) if only and only.role in roles[:2] else (only, None)
    usual, new = ranked[0], ranked[-1]
    # Without a direction, either way round gives the same decision.
    if len(ranked) > 2 or new.role in roles[:2] or (usual.role == new.role and directed):
        raise DuelError('Which play is which? Head one column "play", and the other "usual".')
    if new.upwards is None and usual.upwards is not None:
        new = new._replace(upwards=not usual.upwards)
    return new, usual


def _insurance(play: str, count: str) -> Row:
    """To decline below a count is to insure from it up."""
    declines = bool(_DECLINES.search(play))
    if play and not declines and not _TAKES.fullmatch(play):
        raise DuelError(f"Cannot read {quoted(play)} as taking or declining insurance.")
    if declines and (upwards := direction_in(count)) is not None:
        count = f"{'below' if upwards else 'from'} {without_direction(count)}"
    return Row(" ".join(f"insurance {count}".split()))
