"""A computed strategy on the terminal: its rule, its chart and its exceptions."""

from rich.text import Text

from duel.game.rules import Rules
from duel.output.text.terminal import Cell, say, show_grid, show_table
from duel.output.words.common import percent, plural, sentence
from duel.output.words.playbook import by_total, exception_lines, is_blind, rule_words, sight_rules
from duel.solver.charting import Playbook

_MOST_EXCEPTIONS = 15
_LEAST_WORTH = 5e-10  # less would show as 0.000
_MOST_SIGHTS = 24
_MOST_TOTALS = 24


def show_playbook(playbook: Playbook, rules: Rules, lead: str = "") -> None:
    if is_blind(playbook):
        say(sentence(f"{lead} {rule_words(playbook.rule)}".strip()), style="bold")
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
    exceptions = playbook.exceptions
    if not exceptions:
        say("", "There are no exceptions by exact cards.")
        return
    shown = exception_lines(playbook, rules, _MOST_EXCEPTIONS, _LEAST_WORTH)
    if not shown:
        count = plural(len(exceptions), "exception")
        say("", f"By exact cards it has {count}, worth next to nothing. --save writes them all.")
        return
    seen_column = any(line.seen for line in shown)
    rows = [
        [*[line.seen] * seen_column, line.cards, line.total, line.action, line.worth_words("-")]
        for line in shown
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
