"""A computed strategy in words: its rule, its chart and its exceptions."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from rich.text import Text

from duel.game.cards import spans
from duel.game.rules import Rules
from duel.game.seen import NOTHING, Seen
from duel.output.terminal import Cell, say, show_grid, show_table
from duel.output.words import how_often, percent, plural
from duel.solver.charting import Playbook
from duel.strategies.chart import Row, Totals

_MOST_EXCEPTIONS = 15
_LEAST_WORTH = 5e-10  # less would show as 0.000
_MOST_SIGHTS = 24
_MOST_TOTALS = 24


def document(playbook: Playbook, rules: Rules) -> dict[str, Any]:
    def line(row: Row) -> dict[str, Any]:
        aces = rules.soft_cards
        return {"hand": row.hand_text(aces), "stand": row.stand, "seen": row.seen.text(aces)}

    return {
        "rule": [line(row) for row in playbook.rule],
        "exceptions": [{**line(each.row), "worth": each.worth} for each in playbook.exceptions],
    }


def by_total(rule: Sequence[Row]) -> dict[bool, dict[int, float]]:
    """The rule for one sight, as soft or not → total → chance of standing."""
    chances: dict[bool, dict[int, float]] = {}
    for row in rule:
        assert isinstance(row.hand, Totals)
        totals = range(row.hand.low, row.hand.high + 1)
        chances.setdefault(bool(row.hand.soft), {}).update(dict.fromkeys(totals, row.stand))
    return chances


def by_sight(playbook: Playbook) -> dict[Seen, list[Row]]:
    return {seen: list(rows) for seen, rows in groupby(playbook.rule, lambda row: row.seen)}


def rule_words(rule: Sequence[Row], shown_total: int | None = None) -> str:
    """The rule for one sight: "stand on hard 17 or more and on soft 19 or more"."""
    kinds = by_total(rule)
    if all(row.stand == 1 for row in rule):
        return "stand at once"
    for lead, goal in ((1, "beat"), (0, "match")) if shown_total else ():
        if all(c == (t >= (shown_total or 0) + lead) for k in kinds.values() for t, c in k.items()):
            return f"draw until you {goal} that total"
    sure, mixed = [], []
    for soft, chances in kinds.items():
        kind = ("soft " if soft else "hard ") if len(kinds) > 1 else ""
        standing = [total for total, chance in chances.items() if chance == 1]
        if standing:
            onwards = len(standing) > 1 and standing == list(chances)[-len(standing) :]
            sure.append(f"on {kind}{f'{standing[0]} or more' if onwards else spans(standing)}")
        mixed += [f"; on {kind}{t}, {action_words(c)}" for t, c in chances.items() if 0 < c < 1]
    return (f"stand {' and '.join(sure)}" if sure else "keep drawing") + "".join(mixed)


def action_words(stand: float) -> str:
    if stand in (0, 1):
        return "stand" if stand else "hit"
    return f"stand in {how_often(stand)}" if stand <= 0.5 else f"hit in {how_often(1 - stand)}"


def sight_rules(playbook: Playbook, rules: Rules) -> list[tuple[str, str]]:
    """What was seen and what to do then, with sights that differ only in the total put together."""
    sights = by_sight(playbook)
    if any(seen.cards for seen in sights):
        # One hand stands for each total; the others differ only in the cards that they remove.
        shortest = {seen.total: seen for seen in sorted(sights, key=lambda seen: -(seen.size or 0))}
        sights = {seen: rule for seen, rule in sights.items() if shortest[seen.total] == seen}
    totals: dict[tuple[Seen, str], list[int]] = {}
    for seen, rule in sights.items():
        key = (seen._replace(total=None), rule_words(rule, seen.total))
        totals.setdefault(key, []).extend([seen.total] if seen.total else [])
    return [
        (
            seen._replace(total=0)
            .text(rules.soft_cards)
            .replace("total 0", f"total {spans(shown)}")
            if shown
            else seen.text(),
            words,
        )
        for (seen, words), shown in totals.items()
    ]


def show(playbook: Playbook, rules: Rules, lead: str = "") -> None:
    if all(row.seen == NOTHING for row in playbook.rule):
        sentence = f"{lead} {rule_words(playbook.rule)}.".strip()
        say(sentence[0].upper() + sentence[1:], style="bold")
        _show_chart(playbook)
    else:
        say(lead or "By what was seen:", style="bold")
        rows = sight_rules(playbook, rules)
        step = -(-len(rows) // _MOST_SIGHTS)
        show_table(["seen", "rule"], rows[::step], left=2)
        if step > 1 or any(row.seen.cards for row in playbook.rule):
            say("Those are a sample. --save writes the rule for everything that can be seen.")
    _show_exceptions(playbook, rules)


def _show_chart(playbook: Playbook) -> None:
    kinds = by_total(playbook.rule)
    totals = sorted({total for chances in kinds.values() for total in chances})
    if not totals:
        return
    highest_hit = max((t for k in kinds.values() for t, c in k.items() if c < 1), default=totals[0])
    totals = [total for total in totals if total <= highest_hit + _MOST_TOTALS // 2][-_MOST_TOTALS:]
    excepted = {(each.total.soft, each.total.low) for each in playbook.exceptions}

    def cell(soft: bool, total: int) -> Cell:
        chance = kinds[soft].get(total)
        if chance is None:
            return ""
        letter, colour = {0: ("H", "red"), 1: ("S", "blue")}.get(chance, ("M", ""))  # type: ignore[call-overload]
        return Text("*" * ((soft, total) in excepted) + letter, style=colour)

    say("")
    names = ["soft" if soft else "hard" * (len(kinds) > 1) for soft in kinds]
    show_grid("", names, list(map(str, totals)), [[cell(s, t) for t in totals] for s in kinds])
    mixed = any(0 < row.stand < 1 for row in playbook.rule)
    say(f"H hit, S stand{', M mix' * mixed}{', * has exceptions' * bool(excepted)}.")


def _show_exceptions(playbook: Playbook, rules: Rules) -> None:
    exceptions, aces = playbook.exceptions, rules.soft_cards
    if not exceptions:
        say("", "There are no exceptions by exact cards.")
        return
    # Mixing is worth nothing against the equilibrium itself, yet it is what keeps it safe.
    notable = [e for e in exceptions if 0 < e.row.stand < 1 or e.worth >= _LEAST_WORTH]
    shown = sorted(notable, key=lambda each: each.row.stand in (0, 1))[:_MOST_EXCEPTIONS]
    if not shown:
        count = plural(len(exceptions), "exception")
        say("", f"By exact cards it has {count}, worth next to nothing. --save writes them all.")
        return
    seen_column = any(each.row.seen != NOTHING for each in shown)
    rows = [
        [
            *[each.row.seen.text(aces)] * seen_column,
            each.row.hand_text(aces),
            str(each.total),
            action_words(each.row.stand),
            f"{each.worth * 1e6:,.3f}" if each.row.stand in (0, 1) else "-",
        ]
        for each in shown
    ]
    say("", f"Exceptions, each with its worth in {playbook.worth_in} over a million hands:")
    header = [*["seen"] * seen_column, "cards", "total", "instead", "worth"]
    show_table(header, rows, left=len(header) - 1)
    if len(exceptions) > len(shown):
        rest = sum(each.worth for each in exceptions) - sum(each.worth for each in shown)
        unit = "a hand" if playbook.worth_in == "stakes" else "of hands won"
        say(
            f"And {plural(len(exceptions) - len(shown), 'other')}, worth {percent(rest)} {unit} "
            "between them. --save writes them all."
        )
