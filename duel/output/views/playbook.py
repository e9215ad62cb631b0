"""A computed strategy as blocks: its rule, its chart, and where play departs from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from duel.core.messages import command, note, setting
from duel.game.rules import Rules
from duel.output.blocks import (
    Block,
    Blocks,
    CellGrid,
    ChartCell,
    Folded,
    Headline,
    Items,
    Notes,
    Paragraph,
    StandChart,
    Table,
)
from duel.output.words.answers import (
    BLUFFING,
    TIES_LEFT_OUT,
    bluff_lines,
    cost_words,
    draws_words,
    race_chance,
    when_tied,
)
from duel.output.words.common import percent, plural, sentence
from duel.output.words.playbook import (
    LEAST_WORTH,
    STOPS_KEY,
    book_words,
    by_total,
    distinct_playbooks,
    exception_lines,
    is_blind,
    sight_rules,
    stop_alike,
    stop_words,
    worth_meaning,
)

if TYPE_CHECKING:
    from duel.analyses.equilibrium import Equilibrium
    from duel.engines.solver.charting import Playbook, ScoreGuide

_TOO_MANY_TO_LIST = note(
    "Play departs from this simple rule in too many positions to list.",
    "For one position, run: " + command("advise", "CARDS"),
)
_MOST_SCORES = 10
_MOST_SIGHTS, _MOST_SIGHTS_ON_PAGE = 24, 120
_MOST_EXCEPTIONS, _MOST_EXCEPTIONS_ON_PAGE = 5, 100


def solution_blocks(
    result: Equilibrium, all_exceptions: bool = False, on_page: bool = False
) -> Blocks:
    """Yield each seat's playbook, with its cost and bluffs where it is only a simple rule."""
    rules = result.rules
    books = distinct_playbooks(result.playbooks, rules)
    groups = by_rule(books, rules) if result.rule_costs else [(whose(b, rules), [b]) for b in books]
    for lead, alike in groups:
        yield from playbook_blocks(alike[0], rules, lead, all_exceptions, on_page)
        for book in alike if result.rule_costs else ():
            yield Paragraph(seat_cost_words(result, book, alike))
            yield Items(*bluff_lines(result, book.seat), lead=BLUFFING)


def by_rule(books: Sequence[Playbook], rules: Rules) -> list[tuple[str, Sequence[Playbook]]]:
    """Return whose each rule is, and their playbooks. A rule that all seats share comes once."""
    first, *others = (
        book_words(book, rules) if is_blind(book) else sight_rules(book, rules) for book in books
    )
    if others and all(other == first for other in others):
        return [("Both players:" if len(books) == 2 else "All players:", books)]
    return [(whose(book, rules), [book]) for book in books]


def seat_cost_words(result: Equilibrium, book: Playbook, alike: Sequence[Playbook]) -> str:
    """Return what a simple rule costs, naming the seat if the rule is that of several."""
    rule = f"In the {book.seat} seat, this rule" if alike[1:] else "This rule"
    return cost_words(result, book.seat, rule)


def guide_blocks(result: Equilibrium) -> Blocks:
    """Yield each seat's rule of thumb and how often it wins, and then where best play stops."""
    rules, books = result.rules, distinct_playbooks(result.playbooks, result.rules)
    guided = [(book, book.guide) for book in books if book.guide]
    for lead, (book, *_) in by_rule(books, rules):
        yield from rule_blocks(book, rules, lead)
        yield Paragraph(_name_words(book))
    yield _race_chances(result, guided)
    if stop_alike(books):
        yield _stops(guided[0][1], rules)
    else:
        *earlier, last = (_stops(g, rules, f"best play in the {b.seat} seat") for b, g in guided)
        yield from (replace(grid, key="") for grid in earlier)
        yield last


def _race_chances(result: Equilibrium, guided: Sequence[tuple[Playbook, ScoreGuide]]) -> Table:
    """Return how often each way of playing wins a race, from each seat."""
    limits = " and ".join(dict.fromkeys(str(guide.limit) for _, guide in guided))
    ways = ["best play", "the rule of thumb", "  if the opponent knows it"]
    columns = [[*ways, f"the best plain limit, {limits}"]]
    for (book, guide), best in zip(guided, result.edges, strict=False):
        cost = (result.rule_costs or {})[book.seat]
        costs = (0, cost.against_perfect_play, cost.against_best_reply, guide.limit_cost)
        columns.append([race_chance(best - each) for each in costs])
    return Table(
        ["you play", *(f"{book.seat} seat" for book, _ in guided)],
        list(zip(*columns, strict=True)),
        caption=f"Your chance of winning against perfect play{draws_words(result.rules)}:",
    )


def whose(book: Playbook, rules: Rules) -> str:
    """Return "First player:", or nothing where the seats are alike."""
    return "" if rules.symmetric else f"{book.seat.capitalize()} player:"


def playbook_blocks(
    book: Playbook,
    rules: Rules,
    lead: str = "",
    all_exceptions: bool = False,
    on_page: bool = False,
) -> Blocks:
    """Yield the rule after the words of `lead`, then its chart, exceptions and ties.

    A page has room for longer tables than a terminal.
    """
    yield from rule_blocks(book, rules, lead, on_page)
    if book.guide:
        yield Paragraph(_name_words(book))
        yield _stops(book.guide, rules)
    elif is_blind(book) and book.rule and (on_page or not book.simple):
        yield _chart(book, rules)
    if book.simple:
        yield Notes(*[_TOO_MANY_TO_LIST] * all_exceptions)
        return
    if book.exceptions:
        yield _exceptions(book, rules, all_exceptions, on_page)
    elif rules.players == 2 or not rules.second_sees:
        yield Paragraph("There are no exceptions by exact cards.")
    ties = when_tied(book)
    for words, changed in ties:
        yield Table(["you see", "rule"], sight_rules(changed, rules), left=2, caption=words)
    if ties:
        yield Notes(note("", "A chart from " + setting("save") + f" {TIES_LEFT_OUT}"))


def rule_blocks(book: Playbook, rules: Rules, lead: str = "", on_page: bool = False) -> Blocks:
    """Yield the rule by totals in words: a sentence, or a line for each thing seen."""
    rows = [] if is_blind(book) else sight_rules(book, rules)
    if not rows or (book.simple and len(rows) == 1):
        words = rows[0][1] if rows else book_words(book, rules)
        yield Headline(sentence(f"{lead} {words}".strip()))
        return
    cue = "they show" if rules.in_turns else "you see"
    yield Headline(sentence(f"{lead} go by what {cue}".strip()))
    most = _MOST_SIGHTS_ON_PAGE if on_page else _MOST_SIGHTS
    step = 1 if book.simple else -(-len(rows) // most)
    sample = note(
        "Those are a sample.",
        "A chart saved with " + setting("save") + " has the rule for all that can be seen.",
    )
    sampled = step > 1 or any(row.seen.cards for row in book.rule)
    yield Table([cue, "rule"], rows[::step], left=2, key=sample if sampled else "")


def _stops(guide: ScoreGuide, rules: Rules, who: str = "best play") -> CellGrid:
    """Return where best play stops, at some round scores."""
    goal = rules.race_to or 0
    most = _MOST_SCORES // (2 if rules.soft_cards else 1)
    stride = next(n * 10**k for k in range(5) for n in (1, 2, 5) if n * 10**k * most >= goal)
    scores = range(0, goal, stride)
    steps, names = list(map(rules.steps, scores)), list(map(str, scores))
    return CellGrid(
        names,
        names,
        [[stop_words(guide.stops[:, mine, theirs], rules) for theirs in steps] for mine in steps],
        corner="you",
        caption=f"Where {who} stops, by your score (down) and theirs (across):",
        key=STOPS_KEY,
    )


def _name_words(book: Playbook) -> str:
    return f"In a command, name this rule as {book.guide.rule_of_thumb.name}." if book.guide else ""


def _chart(book: Playbook, rules: Rules) -> StandChart:
    kinds = by_total(book.rule, rules)
    excepted = {(each.total.soft, each.total.low) for each in book.exceptions}
    return StandChart(
        {
            "soft" if soft else "hard" * (len(kinds) > 1): {
                total: ChartCell(
                    "stand" if chance == 1 else "mix" if chance else "hit",
                    (soft, total) in excepted,
                )
                for total, chance in chances.items()
            }
            for soft, chances in kinds.items()
        }
    )


def _exceptions(book: Playbook, rules: Rules, in_full: bool, on_page: bool) -> Folded:
    most = None if in_full else _MOST_EXCEPTIONS_ON_PAGE if on_page else _MOST_EXCEPTIONS
    shown = exception_lines(book, rules, most, 0.0 if in_full or on_page else LEAST_WORTH)
    blocks: list[Block] = []
    if shown:
        seen = any(line.seen for line in shown)
        rows = [[*[e.seen] * seen, e.cards, e.total, e.action, e.worth_words("-")] for e in shown]
        header = [*["you see"] * seen, "cards", "total", "instead", "worth"]
        caption = f"Exceptions, with {worth_meaning(book)}:"
        blocks.append(Table(header, rows, left=len(header) - 1, caption=caption))
    lines: list[str] = [_unlisted_words(book, len(shown))] if book.exceptions[len(shown) :] else []
    if mixed := sum(0 < each.row.stand < 1 for each in book.exceptions):
        lines.append(
            f"On {plural(mixed, 'exact hand')}, best play picks at random. That earns nothing "
            "against best play, but leaves an opponent no habit to exploit."
        )
    summary = f"{plural(len(book.exceptions), 'exception')} by the cards held"
    return Folded(summary, [*blocks, Paragraph(*lines)])


def _unlisted_words(book: Playbook, listed: int) -> str:
    rest = book.exceptions[listed:]
    worth = sum(each.worth for each in rest)
    unit = "a hand" if book.worth_in == "stakes" else "of hands won"
    count = (
        f"And {plural(len(rest), 'other')}"
        if listed
        else f"By exact cards it has {plural(len(rest), 'exception')}"
    )
    amount = f"{percent(worth)} {unit} between them" if worth >= LEAST_WORTH else "next to nothing"
    return note(
        f"{count}, worth {amount}.",
        setting("save") + " writes them all, and " + setting("all_exceptions") + " lists them.",
    )
