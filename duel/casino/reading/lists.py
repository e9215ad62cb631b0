"""Reads a strategy chart that names each cell: a row for each in a table, or keys in JSON.

Either way, an action comes with the words that lead to it, and those are sorted into a section,
a hand and the dealer's card.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from duel.casino.reading.cells import (
    MANY,
    ChartLine,
    WrittenCell,
    code_of,
    column_name,
    is_card,
    kind_named,
    rows_named,
    section_name,
    tidy,
    unreadable_hand,
)
from duel.casino.rules import Rules
from duel.casino.table import column_names
from duel.core.errors import quoted
from duel.reading.tables.records import Node
from duel.reading.tables.sheet import Rows, column_key
from duel.reading.tables.text import at_line

_ROLES = {  # what a column or a key holds, by its name; the first that fits
    "soft": r"(?:player|hand)?(?:is|has)?(?:soft(?:hand)?|use?ableace|ace)",
    "pair": r"(?:player|hand)?(?:is|has|can)?(?:pair|split)",
    "kind": r"(?:player)?(?:hand|table|total)?(?:type|kind|category|section|table)",
    "dealer": r"(?:vs|against|dealers?|house|up|face|show(?:s|ing)?|visible)+(?:card|hand|total)?"
    r"(?:value|val|rank)?s?",
    "action": r"(?:best|correct|optimal|recommended|basic|player)?"
    r"(?:action|move|play|decision|strategy|recommendation|advice|choice|code)s?|best"
    r"|fallback(?:action)?|otherwise|else",
    "hand": r"(?:players?|your|my|hand|total|sum|value|val|score|cards?)+"
    r"[12]?|hands|totals",
}
NOTES_TITLE = re.compile(r"note|comment|remark|descri|source|reason|why|key|legend|meaning")
_YES, _NO = ("true", "yes", "y", "1", "t"), ("false", "no", "n", "0", "f", "")
_HAND_AND_CARD = re.compile(r"\(?(.+?)(?:[ _]?vs?\.?[ _]?|[-,;:|_ ]+)([a-z]+|[0-9]+)\)?")

_Fields = tuple[tuple[str, str], ...]  # each role, or "key" for a key in JSON, and its text


class _Entry(NamedTuple):
    line: int
    fields: _Fields
    action: str


@lru_cache(1024)
def chart_role(name: str) -> str | None:
    """Return which of `_ROLES` a column of this name has."""
    key = column_key(name)[:40]
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, key)), None)


def unread_action(title: str, cell: str, rules: Rules) -> bool:
    """Whether a cell is an action, under a title that is neither known nor one for notes."""
    is_action = cell not in _YES + _NO and code_of(cell, rules)
    return bool(is_action and title and not chart_role(title) and not NOTES_TITLE.search(title))


def is_list_header(cells: list[str]) -> bool:
    return {"hand", "dealer", "action"}.issubset(map(chart_role, cells))


def listed_lines(source: str, rows: Rows, section: str, rules: Rules) -> list[ChartLine]:
    """Return the hands of a table that has a row for each cell."""
    header: list[str] = []
    entries = []
    for line, cells in rows:
        if is_list_header(cells):
            header = cells
        elif heading := section_name(" ".join(cells)):
            section = heading
        elif header and sum(map(bool, cells)) > 1 and not re.match("#|//", cells[0]):
            at = [chart_role(name) for name in header].index("hand")
            if any(cells[len(header) :]) and all(map(is_card, cells[at : at + 2])):
                cells[at : at + 2] = [",".join(cells[at : at + 2])]  # A,7 unquoted
            for title, cell in zip_longest(header, cells, fillvalue=""):
                if unread_action(title or "no heading", cell, rules):
                    hint = 'Head it "action" or "fallback", or remove it.'
                    message = f"The action {quoted(cell.upper())} is in an unknown column. {hint}"
                    raise at_line(source, line, message)
            fields = _named(zip(header, cells, strict=False))
            entries.append(_Entry(line, (("kind", section), *fields), _action(fields)))
    return _by_hand(source, entries, rules)


class JsonChart(NamedTuple):
    lines: list[ChartLine]
    unused: list[str]  # the keys of tables that hold no actions
    order_assumed: bool  # whether lists of actions came without their upcards


def json_chart(source: str, tree: Node, rules: Rules) -> JsonChart:
    """Return the hands in JSON of any nesting."""
    tables: dict[tuple[str, ...], list[_Entry]] = {}
    for entry in _walk(source, tree, (), [], rules):
        keys = (text for role, text in entry.fields if role == "key" and text)
        tables.setdefault(tuple(k for k in keys if not _is_place(k, rules)), []).append(entry)
    entries, unused = [], []
    for names, table in tables.items():
        if "surrender" in map(section_name, names) or any(code_of(e.action, rules) for e in table):
            entries += table
        elif names:
            unused.append(quoted(names[0]))
    assumed = any(role == "assumed" for entry in entries for role, _ in entry.fields)
    return JsonChart(_by_hand(source, entries, rules), unused, assumed)


def _named(members: Iterable[tuple[str, str]]) -> _Fields:
    return tuple((role, text) for name, text in members if (role := chart_role(name)))


def _action(fields: _Fields) -> str:
    """An action and its fallback may each have a column."""
    return "/".join(text for role, text in fields if role == "action" and text)


def _is_place(key: str, rules: Rules) -> bool:
    """Whether a key is a hand, a dealer's card or both. A number is, even if it is a wrong one."""
    if key[:1].isdigit() and not re.search("[a-z]{3}", key):
        return True
    named = column_name(key, rules) or _hand_and_card(key, rules)
    return bool(named) or rows_named(key, "hard") is not None


def _hand_and_card(key: str, rules: Rules) -> tuple[str, str] | None:
    """The two parts of a key such as "hard 16 vs 10"."""
    both = _HAND_AND_CARD.fullmatch(key[:60])
    if both and column_name(both[2], rules) and rows_named(both[1], "hard") is not None:
        return both[1], both[2]
    return None


def _walk(
    source: str, node: Node, above: _Fields, upcards: list[str], rules: Rules
) -> Iterator[_Entry]:
    """Yield each value under this node that a hand and a dealer's card may lead to."""
    leaves = [(tidy(each.key), tidy(each.text)) for each in node.children if not each.children]
    own = _named(leaves)
    if not any(role in ("hand", "dealer") and _is_place(text, rules) for role, text in own):
        # These may be the rules or a title, such as "dealer": "stands on 17".
        record = code_of(_action(own), rules) and any(role == "hand" for role, _ in own)
        own = tuple(field for field in own if record or field[0] in ("kind", "action"))
    fields = above + own
    placed = any(
        role in ("hand", "dealer") or (role == "key" and _is_place(text, rules))
        for role, text in fields
    )
    texts = [text for key, text in leaves if not key]
    if sum(bool(code_of(text, rules)) for text in texts) >= MANY:
        yield from _row(source, node.line, fields, texts, upcards, rules)
        return
    by_upcard = [key for key, text in leaves if column_name(key, rules) and code_of(text, rules)]
    if not placed and len(by_upcard) >= MANY and node.key:
        raise at_line(source, node.line, unreadable_hand(tidy(node.key)))
    if placed and (action := _action(own) or "/".join(texts)):
        yield _Entry(node.line, fields, action)
    for child in node.children:
        items = [tidy(each.text) for each in child.children if not each.key]
        if chart_role(child.key) == "hand" and any(items):
            return  # a table by columns, which is read as a sheet
        if len(named := [item for item in items if column_name(item, rules)]) >= MANY:
            upcards = named
    for child in node.children:
        key = tidy(child.key)
        if child.children:
            yield from _walk(source, child, (*fields, ("key", key)), upcards, rules)
        elif _is_place(key, rules) and (placed or _hand_and_card(key, rules)):
            yield _Entry(child.line, (*fields, ("key", key)), tidy(child.text))


def _row(
    source: str, line: int, fields: _Fields, texts: list[str], upcards: list[str], rules: Rules
) -> Iterator[_Entry]:
    """Yield the cells of a list of actions, which its hand may lead."""
    role, upcards = ("dealer", upcards) if upcards else ("assumed", [*column_names(rules)])
    first = next(at for at, text in enumerate(texts) if code_of(text, rules))
    fields += tuple(("hand", text) for text in texts[:first])
    if len(actions := texts[first:]) != len(upcards):
        message = f"This list has {len(actions)} actions, but there are {len(upcards)} upcards."
        raise at_line(source, line, message)
    for upcard, action in zip(upcards, actions, strict=True):
        yield _Entry(line, (*fields, (role, tidy(upcard))), action)


def _sorted_out(source: str, entry: _Entry, rules: Rules) -> tuple[str, str, str]:
    """Return an entry's section, hand and dealer's card. Of two bare keys, the hand is first."""
    sections, hands, dealers, keys = ["hard"], [], [], []
    for role, text in entry.fields:
        if role in ("soft", "pair"):
            if text not in _YES + _NO:
                message = f"Cannot read {quoted(text)} as yes or no, under {role}."
                raise at_line(source, entry.line, message)
            sections += [role] * (text in _YES and sections[-1] != "pair")
        elif role in ("dealer", "assumed"):
            dealers.append(text)
        elif role == "kind" and (kind := kind_named(text)):
            sections.append(kind)
        elif role != "action" and (section := section_name(text)):
            sections.append(section)
        elif role == "hand" and text:
            hands.append(text)
        elif role == "key" and _is_place(text, rules):
            keys.append(text)
    if not dealers and keys:
        if not hands and len(keys) == 1 and (both := _hand_and_card(keys[0], rules)):
            keys[-1:] = both
        dealers = [keys.pop()]
    label = ",".join(hands or keys[-1:])  # a key further out is a title, such as "h17"
    if "surrender" not in sections:
        return sections[-1], label, "/".join(dealers)
    kind = [section for section in sections if section != "surrender"][-1]
    return "surrender", f"{kind} {label}" if label.isdigit() else label, "/".join(dealers)


def _by_hand(source: str, entries: list[_Entry], rules: Rules) -> list[ChartLine]:
    places = [_sorted_out(source, entry, rules) for entry in entries]
    if all(column_name(hand, rules) for _, hand, _ in places) and not all(
        column_name(dealer, rules) for _, _, dealer in places
    ):
        places = [(section, hand, dealer) for section, dealer, hand in places]
    lines: dict[tuple[str, str], ChartLine] = {}
    for (line, _, action), (section, label, dealer) in zip(entries, places, strict=True):
        if not (column := column_name(dealer, rules)):
            raise at_line(source, line, f"Cannot read {quoted(dealer)} as what the dealer shows.")
        written = lines.setdefault((section, label), ChartLine(source, line, label, section, []))
        written.cells.append(WrittenCell(line, column, action))
    return list(lines.values())
