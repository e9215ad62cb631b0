"""One strategy chart in the many shapes that programs keep it in."""

import json
import re
from itertools import zip_longest

import pytest
from openpyxl import Workbook

from duel import casino
from duel.casino.reading.cells import code_of
from duel.casino.reading.chart import read_chart
from duel.casino.rules import Rules
from duel.core.errors import DuelError

RULES = Rules(decks="inf", split_hands="inf")
BEST = casino.chart(rules=RULES)
UP = list(BEST.columns)
SECTIONS = {"hard": BEST.hard, "soft": BEST.soft, "pair": BEST.pairs}
HANDS = [(kind, n, row) for kind, rows in SECTIONS.items() for n, row in rows.items()]
CELLS = [(kind, n, up, code) for kind, n, row in HANDS for up, code in row.items()]


def cards(kind, n, mark=","):
    if kind == "soft" and n != "12":
        return f"A{mark}{int(n) - 11}"
    return {"hard": n, "soft": "soft 12", "pair": f"{n}{mark}{n}"}[kind]


def table(rows, separator=";"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def grid(label=lambda kind, n: f"{kind} {n}", header=UP, without=()):
    kept = [hand for hand in HANDS if f"{hand[0]} {hand[1]}" not in without]
    return table([["hand", *header], *([label(k, n), *row.values()] for k, n, row in kept)])


def sheet(rows):
    return [["", *UP], *([n, *row.values()] for n, row in rows.items())]


def lists(order=UP):
    return {
        k: {n: [r[up] for up in order] for n, r in rows.items()} for k, rows in SECTIONS.items()
    }


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "chart"
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        return read_chart(path, RULES)

    return read


IN_WORDS = ["Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Ace"]
WORDS = {"H": "Hit", "S": "Stand", "D": "Double/Hit", "DS": "Double/Stand", "P": "Split"}
ACE_FIRST = ["A", *UP[:-1]]
SHAPES = {
    "words": grid(header=IN_WORDS),
    "prefixes": grid(header=[f"dealer_card_{up}" for up in UP]),
    "bars": grid(lambda kind, n: cards(kind, n, "|")),
    "kind last": grid(lambda kind, n: n + kind[0] if n != "A" else "aces"),
    "from 2": grid() + table([f"hard {n}", *"H" * 10] for n in (2, 3)),
    "aces twice": grid(lambda kind, n: cards(kind, n).replace("soft 12", "A,A")),
    "cells": table(
        [["Player", "Dealer", "Action"], *([cards(*c[:2]), *c[2:]] for c in CELLS)], ","
    ),
    "typed cells": table([["hand_type", "player_total", "dealer_upcard", "best_move"], *CELLS]),
    "flagged cells": table(
        [
            ["upcard", "total", "is_soft", "is_pair", "decision", "ev"],
            *([up, n, k == "soft", int(k == "pair"), code, 0.1] for k, n, up, code in CELLS),
        ]
    ),
    "side by side": table(
        [cell for row in rows for cell in (*(row or [""] * 11), "")]
        for rows in zip_longest(*([[k, *UP], *sheet(v)[1:]] for k, v in SECTIONS.items()))
    ),
    "dealer down the side": "".join(
        f"{kind}\n" + table(zip(*sheet(rows), strict=True)) for kind, rows in SECTIONS.items()
    ),
    "two cards": grid().replace("hard 16", "10,6").replace("hard 11", "6+5"),
    "busts": grid() + table([[22, *"S" * 10], [23, *"S" * 10], ["bust", *"-" * 10]]),
    "by hand": {f"{kind}_{n}": row for kind, n, row in HANDS},
    "by upcard": {up: {cards(k, n): row[up] for k, n, row in HANDS} for up in UP},
    "deep": {
        "name": "x",
        "legend": {"H": "hit"},
        "s17": {f"{k}Totals": v for k, v in SECTIONS.items()},
    },
    "flat keys": {f"{kind} {n} vs {up}": code for kind, n, up, code in CELLS},
    "records": [dict(zip(("type", "hand", "dealer", "action"), c, strict=True)) for c in CELLS],
    "rows": {k: [{"total": n, **row} for n, row in rows.items()] for k, rows in SECTIONS.items()},
    "actions": [{"type": k, "total": n, "actions": list(row.values())} for k, n, row in HANDS],
    "lists": lists(),
    "action first": table([["action", "dealer", "hand", "type"], *(c[::-1] for c in CELLS)]),
    "with rules": {"dealer": "stands on 17", "split": True, "strategy": "basic", **SECTIONS},
    "cells in words": table(
        [["hand", "upcard", "play"], *([cards(k, n), up, WORDS[c]] for k, n, up, c in CELLS)]
    ),
    "fallbacks listed": {
        f"{k} {n}": {up: WORDS[c].split("/") for up, c in row.items()} for k, n, row in HANDS
    },
    "named lists": {**lists(ACE_FIRST), "upcards": ACE_FIRST},
    "grids": {kind: sheet(rows) for kind, rows in SECTIONS.items()},
    "columns": {"hand": [cards(*h[:2]) for h in HANDS]}
    | {up: [h[2][up] for h in HANDS] for up in UP},
    "other numbering": {
        "hard": BEST.hard,
        "soft": {int(n) - 11: row for n, row in BEST.soft.items()},
        "split": {22 if n == "A" else 2 * int(n): row for n, row in BEST.pairs.items()},
    },
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_chart(read, shape):
    assert read(SHAPES[shape]).codes.tolist() == BEST.codes.tolist()


@pytest.mark.parametrize(
    "names", [("hard_totals", "soft_totals", "pair_splitting"), ("Main", "Soft Hands", "Pairs")]
)
def test_sheets_are_known_by_their_names_and_others_are_left_out(tmp_path, names):
    book = Workbook()
    others = {"EV": [["", *UP], [16, *[0.25] * 10]], "Sums": [["=1+1"]]}
    charts = dict(zip(names, map(sheet, SECTIONS.values()), strict=True))
    for name, rows in (others | charts).items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(tmp_path / "chart.xlsx")
    found = read_chart(tmp_path / "chart.xlsx", RULES)
    assert found.codes.tolist() == BEST.codes.tolist()
    assert "sheet 'EV'" in found.notes[0]


@pytest.mark.parametrize(
    ("text", "with_das", "without"),
    [
        ("double down/stand", "DS", "DS"),
        ("doubleorhit", "D", "D"),
        ("double_else_stand", "DS", "DS"),
        ("double if allowed, otherwise stand", "DS", "DS"),
        ("surrender (hit if not allowed)", "R", "R"),
        ("surrender/split", "RP", "RP"),
        ("split if das, else hit", "P", "H"),
        ("split if double after split is allowed", "P", "N"),
        ("don't split", "N", "N"),
        ("do not double", None, None),
        ("hit/stand", None, None),
        ("stand or split", None, None),
    ],
)
def test_actions_in_words(text, with_das, without):
    assert [code_of(text, Rules(das=das)) for das in (True, False)] == [with_das, without]


def short(kind, n):
    return kind[0] + ("T" if (kind, n) == ("pair", "10") else n)


def by_the_other_card_or_the_total(kind, n):
    if kind == "hard":
        return f"h{n}"
    return f"s{int(n) - 11}" if kind == "soft" else f"p{2 * int(n.replace('A', '11'))}"


@pytest.mark.parametrize(
    "label",
    [
        short,
        by_the_other_card_or_the_total,
        lambda kind, n: short(kind, n)[1:] + "p" if kind == "pair" else short(kind, n),
        lambda kind, n: (
            kind[0]
            + cards(kind, n, "").replace("10", "T" * (kind == "pair") or "10").removeprefix("soft ")
        ),
        lambda kind, n: {"hard": "hd", "soft": "sf", "pair": "pr"}[kind] + n,
    ],
)
@pytest.mark.parametrize("separator", [";", " "])
def test_short_labels(read, label, separator):
    chart = read(grid(label).replace(";", separator))
    assert chart.codes.tolist() == read(grid()).codes.tolist()
    assert chart.notes == ()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (grid() + "Surrender 16 vs 10", "line 40: .* outside the table"),
        (grid() + "Surrender;9;10;A\nsixteen;R;R;R", "line 41: Cannot read 'sixteen'"),
        (grid(without=["soft 21"]) + "top" + ";x" * 10, "line 39: Cannot read 'top'"),
        (grid().replace("hard 16;S", "hard 16;S*"), r"Cannot read 'S\*'"),
        (grid(header=[*UP, "X"]).replace("H\n", "H;S\n"), "line 2: Cannot read 'x'"),
        ("hand,dealer,action\nhard 11,2,D,S", "line 2: The action 'S'"),
        ({"hard": {"top": dict.fromkeys(UP, "S")}}, "Cannot read 'top'"),
    ],
    ids=range(7),
)
def test_no_play_is_passed_over(read, content, message):
    with pytest.raises(DuelError, match=message):
        read(content)


def test_every_analysis_says_which_rows_were_filled_in(tmp_path):
    path = tmp_path / "short.csv"
    path.write_text(grid(without=("hard 4", "hard 5", "soft 20", "soft 21", "pair 5")))
    note = (
        "Rows that the chart lacks were filled in: hard 4 to 5 (hit), soft 20 to 21 (stand), "
        "pair 5 (by the total)."
    )
    edge = casino.edge(rules=RULES, play=path)
    assert edge.house_edge == pytest.approx(BEST.house_edge, abs=1e-12)
    assert note in edge.notes
    assert note in casino.check_chart(path, rules=RULES).notes
    assert note in casino.money(rules=RULES, play=path, sd=1.1).notes
    assert note in casino.simulate(rules=RULES, play=path, rounds=1000, seed=1).notes


def test_a_listed_surrender_is_an_action_and_no_heading(read):
    found = read(SHAPES["typed cells"].replace("hard;16;10;H", "hard;16;10;surrender"))
    assert found.hard["16"]["10"] == "R"
    found = read({**SECTIONS, "surrender": {"16": {"9": False, "10": True}}})
    assert [found.hard["16"][up] for up in ("9", "10")] == ["H", "R"]


def test_only_what_was_assumed_is_noted(read):
    assert read(grid()).notes == ()
    assert "'double'" in read({**SECTIONS, "double": {"9": [3, 4, 5, 6]}}).notes[0]
    assert "read as 2 to A" in read(lists()).notes[0]
    assert "hard 2, hard 3" in read(SHAPES["from 2"]).notes[0]
    assert "DS would stand" in read(grid().replace("DS", "D")).notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lists(ACE_FIRST), "seem to start at the ace"),
        (lists(UP[1:]), "has 9 actions"),
        (SHAPES["records"][1:], "no action for hard 4 against 2"),
        (SHAPES["typed cells"] + "hard;4;2;S\n", "line 382: This gives S for hard 4 against 2"),
        (SHAPES["typed cells"] + "hard;4;Z;S\n", "line 382: Cannot read 'z'"),
        ({"s17": SECTIONS, "h17": {"hard": {"11": {"A": "D"}}}}, "gives D for hard 11 against A"),
        (grid().replace(";S", ";ST").replace(";P", ";S"), "If S means split"),
        (grid(without=[f"soft {n}" for n in range(18, 22)]), "no row for soft 18"),
        ({**SECTIONS, "surrender": {"16": [9, 10]}}, "Cannot read '16'"),
        ('{"hard": {"4": ', "not valid JSON"),
    ],
    ids=range(10),
)
def test_what_cannot_be_known_is_refused(read, content, message):
    with pytest.raises(DuelError, match=re.escape(message)):
        read(content)
