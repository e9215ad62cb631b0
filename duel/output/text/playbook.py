"""A computed strategy on the terminal: its rule, its chart and its exceptions."""

from rich.text import Text

from duel.game.deck import Points
from duel.game.rules import Rules
from duel.output.text.terminal import Cell, say, show_grid, show_table
from duel.output.words.common import percent, plural, sentence
from duel.output.words.playbook import by_total, exception_lines, is_blind, rule_words, sight_rules
from duel.solver.charting import Playbook

_FEW_EXCEPTIONS = 5
_LEAST_WORTH = 5e-10  # less would show as 0.000
_MOST_SIGHTS = 24
_MOST_TOTALS = 24


def show_playbook(
    playbook: Playbook, rules: Rules, lead: str = "", in_full: bool | None = None
) -> None:
    """Print the rule, and the exceptions that are worth most.

    `in_full` is the flag --all-exceptions, or None for a command that does not have it.
    """
    show_rule(playbook, rules, lead)
    if rules.in_turns:  # play departs from the rule by moves as well as cards, too often to list
        return
    if is_blind(playbook):
        _show_chart(playbook, rules)
    _show_exceptions(playbook, rules, in_full)


def show_rule(playbook: Playbook, rules: Rules, lead: str = "") -> None:
    """Print the rule by totals in words: a sentence, or a line for each thing seen."""
    if is_blind(playbook):
        say(sentence(f"{lead} {rule_words(playbook.rule, rules)}".strip()), style="bold")
        return
    rows = sight_rules(playbook, rules)
    if rules.in_turns and len(rows) == 1:
        say(sentence(f"{lead} {rows[0][1]}".strip()), style="bold")
        return
    cue, column = ("they show", "they show") if rules.in_turns else ("you see", "seen")
    say(sentence(f"{lead} go by what {cue}".strip()), style="bold")
    step = 1 if rules.in_turns else -(-len(rows) // _MOST_SIGHTS)
    show_table([column, "rule"], rows[::step], left=2)
    if step > 1 or any(row.seen.cards for row in playbook.rule):
        say("Those are a sample. A chart saved with --save has the rule for all that can be seen.")


def _show_chart(playbook: Playbook, rules: Rules) -> None:
    kinds = by_total(playbook.rule, rules)
    totals = sorted({total for chances in kinds.values() for total in chances})
    if not totals:
        return
    highest_hit = max((t for k in kinds.values() for t, c in k.items() if c < 1), default=totals[0])
    highest_shown = highest_hit + rules.points(_MOST_TOTALS // 2)
    totals = [total for total in totals if total <= highest_shown][-_MOST_TOTALS:]
    excepted = {(each.total.soft, each.total.low) for each in playbook.exceptions}

    def cell(soft: bool, total: Points) -> Cell:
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


def _show_exceptions(playbook: Playbook, rules: Rules, in_full: bool | None) -> None:
    exceptions = playbook.exceptions
    if not exceptions:
        say("", "There are no exceptions by exact cards.")
        return
    bounds = (None, 0.0) if in_full else (_FEW_EXCEPTIONS, _LEAST_WORTH)
    shown = exception_lines(playbook, rules, *bounds)
    say("")
    if shown:
        seen = any(line.seen for line in shown)
        rows = [[*[e.seen] * seen, e.cards, e.total, e.action, e.worth_words("-")] for e in shown]
        say(f"Exceptions, each with its worth in {playbook.worth_in} over a million hands:")
        header = [*["seen"] * seen, "cards", "total", "instead", "worth"]
        show_table(header, rows, left=len(header) - 1)
    if rest := exceptions[len(shown) :]:
        worth = sum(each.worth for each in rest)
        unit = "a hand" if playbook.worth_in == "stakes" else "of hands won"
        count = (
            f"And {plural(len(rest), 'other')}"
            if shown
            else f"By exact cards it has {plural(len(rest), 'exception')}"
        )
        amount = (
            f"{percent(worth)} {unit} between them" if worth >= _LEAST_WORTH else "next to nothing"
        )
        flag = "" if in_full is None else ", and --all-exceptions lists them"
        say(f"{count}, worth {amount}. --save writes them all{flag}.")
    if mixed := sum(0 < each.row.stand < 1 for each in exceptions):
        say(
            f"On {plural(mixed, 'exact hand')}, best play picks at random. That earns nothing "
            "against best play, but leaves an opponent no habit to exploit."
        )
