"""A report: its answer, and its page as titled sections of the other questions' blocks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from duel.analyses.equilibrium import Equilibrium
from duel.analyses.matrix import Matrix
from duel.analyses.report import Report
from duel.analyses.tournament import Tournament
from duel.core.messages import command, note
from duel.engines.solver.charting import Playbook
from duel.game.hands import BUST
from duel.game.rules import ORDINALS, SECOND, Rules
from duel.output.blocks import Blocks, Folded, Heading, Headline, Items, Notes, Paragraph, Table
from duel.output.dispatch import describe, document
from duel.output.documents import Document
from duel.output.views.equilibrium import among_named_blocks, caveats, mixture_tables, why_it_holds
from duel.output.views.matrix import matrix_grid
from duel.output.views.playbook import guide_blocks, solution_blocks
from duel.output.views.tournament import error_grid
from duel.output.words.answers import (
    RULE_OF_THUMB,
    advice_words,
    best_value_words,
    bounds_words,
    equilibrium_answer,
    game_bounds_words,
    hands_dealt,
    mixtures_words,
    shares_words,
    simple_rule_words,
    tournament_verdict,
)
from duel.output.words.common import game_word, percent, rules_in_brief, sentence
from duel.output.words.playbook import book_words, distinct_playbooks, is_blind, sight_rules
from duel.output.words.rules import game_words, hard_and_soft

_MOST_IN_A_SENTENCE = 3
_EVEN = 1e-12
_SHORTEST_SCALE = 0.05  # the edge of a full bar, so that a tiny edge looks tiny
_AMONG_LIMITS = "That is the best play among simple limits only. A limit is a score to stand on."


class Section(NamedTuple):
    name: str  # in the page's address
    link: str
    title: str
    blocks: Blocks


@describe.register
def _describe(result: Report, path: Path | None = None) -> Blocks:
    yield Headline(*report_answer(result))
    if result.tournament:
        yield Paragraph(tournament_verdict(result.tournament))
    yield Notes(*result.gaps, rules_in_brief(result.rules))
    if path:
        yield Paragraph(f"Wrote {path}. Open it in any browser; it needs no network.")


@document.register
def _document(result: Report) -> Document:
    return {
        "answer": report_answer(result),
        "bounds": result.solved and result.solved.bounds,
        "value": result.solved and result.solved.value,
        "agrees": result.tournament and result.tournament.agrees,
        "matrix": document(result.matrix),
        "equilibrium": result.equilibrium and document(result.equilibrium),
        "tournament": result.tournament and document(result.tournament),
        "rules": result.rules,
        "notes": result.gaps,
    }


def sections(result: Report) -> list[Section]:
    """Return the sections that follow the page's adviser."""
    found = [Section("rules", "Rules", "The rules", rules_blocks(result.rules))]
    if solved := result.solved:
        title = "The rule of thumb" if solved.rule_costs else "The optimal chart"
        title = "The simple rule" if solved.bounds else title
        found.append(Section("chart", "Chart", title, chart_blocks(solved)))
    found.append(Section("table", "Who beats whom", "Who beats whom", table_blocks(result.matrix)))
    if among := result.equilibrium:
        field = "simple limits" if result.among_limits else "these strategies"
        title = f"The equilibrium among {field}"
        found.append(Section("equilibrium", "Equilibrium", title, _equilibrium_blocks(among)))
    if dealt := result.tournament:
        found.append(Section("check", "Check", "Checked by dealing", _check_blocks(dealt)))
    return found


def rules_blocks(rules: Rules) -> Blocks:
    yield Items(*game_words(rules))


def best_play_blocks(solved: Equilibrium) -> Blocks:
    """Yield the best play of all in brief, and who is favoured by it."""
    rules = solved.rules
    books = distinct_playbooks(solved.playbooks, rules)
    but = ", apart from the chart's exceptions" if any(book.exceptions for book in books) else ""
    yield Headline(*how_to_play(books, rules))
    yield Paragraph(
        _simple_rule_words(solved.bounds)
        if solved.bounds
        else f"{RULE_OF_THUMB} The figures below are for best play."
        if solved.rule_costs
        else f"That is the best play of all{but}. {hard_and_soft(rules)}"
    )
    yield from _favoured_blocks(rules, solved.edges, solved.doubt)


def _simple_rule_words(bounds: tuple[float, float]) -> str:
    return f"That is the simple rule. {bounds_words(bounds)}"


def best_limits_blocks(found: Equilibrium) -> Blocks:
    """As `limits_blocks`, for an equilibrium that may be simulated."""
    caveat = " It is simulated, not exact." * found.simulated
    if found.rules.symmetric:  # whatever luck the deal had
        return limits_blocks(found.rules, found.seats, [0] * len(found.seats), caveat=caveat)
    return limits_blocks(
        found.rules, found.seats, found.edges, 2 * max(found.stderr or [0]), caveat
    )


def limits_blocks(
    rules: Rules,
    mixtures: Sequence[Mapping[str, Any]],
    edges: Sequence[float],
    doubt: float = 0,
    caveat: str = "",
) -> Blocks:
    """Yield each seat's best limits in brief, and who is favoured by them."""
    yield Headline(*mixtures_words(mixtures, rules))
    yield from mixture_tables(mixtures)
    waste = " Limits ignore what a player sees, so best play may favour the seats differently."
    yield Paragraph(_AMONG_LIMITS + waste * rules.shows_others_to(SECOND) + caveat)
    level = "the game is even." if rules.symmetric else "no seat is ahead."
    yield from _favoured_blocks(rules, edges, doubt, "With these limits, ", level)


def _favoured_blocks(
    rules: Rules,
    edges: Sequence[float],
    doubt: float,
    lead: str = "",
    level: str = "the game is even.",
) -> Blocks:
    """Yield who is favoured, and by how much. Each edge may be out by `doubt`."""
    by_seat, is_rough = dict(zip(ORDINALS, edges, strict=False)), doubt > _EVEN
    favoured = f"the {max(by_seat, key=by_seat.__getitem__)} seat is favoured."
    if max(edges) <= max(doubt, _EVEN):
        favoured = "it is too close to call." if is_rough else level
    yield Heading((lead + favoured).capitalize())
    longest = max(_SHORTEST_SCALE, *map(abs, edges))
    yield Table(
        ["", ""],
        [
            [seat.capitalize(), f"about {edge:+z.2%}" if is_rough else percent(edge, signed=True)]
            for seat, edge in by_seat.items()
        ],
        caption=f"Average gain a {game_word(rules)}, as a share of the stake:",
        bars=[edge / longest for edge in edges],
    )


def chart_blocks(solved: Equilibrium) -> Blocks:
    if solved.rule_costs and not solved.bounds:
        yield Paragraph(RULE_OF_THUMB)
        yield from guide_blocks(solved)
        return
    yield Paragraph(
        simple_rule_words(solved.rules)
        if solved.bounds
        else "No one gains by changing alone, even if they know how the others play. As proof, "
        "the best reply was worked out for each seat."
    )
    yield from solution_blocks(solved, on_page=True)
    saving = command("equilibrium", over="all", save="chart.csv")
    yield Paragraph(note("", "For the whole chart as a file, run: " + saving))


def table_blocks(table: Matrix) -> Blocks:
    yield Paragraph(
        f"An edge is the average gain a {game_word(table.rules)}, as a share of the stake. Blue "
        "gains and orange loses. A plain number is a limit: stand on that score or more."
    )
    yield matrix_grid(table)
    yield Notes(*table.notes)


def _equilibrium_blocks(found: Equilibrium) -> Blocks:
    *advice, value = _answer_among_named(found)
    yield Headline(*advice)
    yield Paragraph(value)
    alike = all(own == found.first for own in found.seats)
    for seat, chances in enumerate(found.seats[:1] if alike else found.seats):
        who = "Every" if alike else ORDINALS[seat].capitalize()
        yield Table(
            ["", ""],
            [[name, percent(chance)] for name, chance in chances.items()],
            caption=f"{who} player: how often to play each",
            bars=list(chances.values()),
        )
    yield Notes(*caveats(found))
    yield Folded("Why it holds", [*among_named_blocks(found), *why_it_holds(found)])


def _check_blocks(dealt: Tournament) -> Blocks:
    yield Headline(tournament_verdict(dealt))
    yield Paragraph(
        f"{hands_dealt(dealt)} Luck alone puts about 1 cell in 20 beyond ±2. Many pairings share "
        "their deals, so neighbours tend to lean the same way."
    )
    yield error_grid(dealt)


def adviser_words(result: Report) -> str:
    """Return what the adviser's figures are."""
    rules = result.rules
    if rules.in_turns:
        return (
            "Give the cards that you hold, and their face-up cards. An edge is your average gain a "
            "hand, in per cent of the stake, if both play their best from there. "
        ) + note(
            " ".join(dict.fromkeys(text for table in result.advice for text in table.notes)),
            "For one exact position, run: " + command("advise", "CARDS", theirs="CARDS"),
        )
    play = "the optimal chart" if result.solved or rules.players == 2 else "as the note below says"
    seen = " What you see is the best total before yours, held by one player."
    seen *= rules.players > 2 and bool(rules.second_sees)
    return (
        "Give the cards that you hold. An edge is your average gain a hand, in per cent of the "
        f"stake, if every opponent plays {play}.{seen}"
    )


def report_answer(result: Report) -> list[str]:
    """A sentence on how to play each seat, and a last one on what that earns."""
    if not result.solved:
        answer = _answer_among_named(result.equilibrium) if result.equilibrium else []
        if answer and result.rules.in_turns:
            field = "limits" if result.among_limits else "those strategies"
            answer[-1] += f" That is among {field} only, and need not be the game's value."
        if result.equilibrium and (proved := game_bounds_words(result.equilibrium)):
            answer[-1] += f" {proved}"
        return answer
    books = distinct_playbooks(result.solved.playbooks, result.rules)
    lines = how_to_play(books, result.rules)
    if result.solved.bounds:
        return [*lines, _simple_rule_words(result.solved.bounds)]
    best = result.solved
    if best.rule_costs:
        return [*lines, f"That is a rule of thumb. {best_value_words(best)}"]
    return [*lines, shares_words(best) if best.gains else best_value_words(best)]


def _answer_among_named(found: Equilibrium) -> list[str]:
    """As `report_answer`, for an equilibrium among named strategies at a table of any size."""
    if found.gains is None:
        return equilibrium_answer(found)
    caveat = " That is simulated, not exact." * found.simulated
    caveat += " Between that play and the next best, it is too close to call." * found.too_close
    return [*advice_words(found), shares_words(found) + caveat]


def how_to_play(books: list[Playbook], rules: Rules) -> list[str]:
    """A sentence for each of the distinct playbooks, or one where that serves for all."""
    plays = {book.seat: _play_words(book, rules) for book in books}
    if rules.symmetric or (
        (books[0].simple or rules.players > 2) and len(set(plays.values())) == 1
    ):
        return [sentence(plays[books[0].seat])]
    return [sentence(f"{seat} player: {play}") for seat, play in plays.items()]


def _play_words(book: Playbook, rules: Rules) -> str:
    if is_blind(book):
        return book_words(book, rules)
    if rules.in_turns:
        (_, words), *others = sight_rules(book, rules)
        return "go by the total that they show, as the chart says" if others else words
    cases = dict(sight_rules(book, rules))
    # A bust is often seen and settles the hand, so no summary may pass over it.
    after_bust = cases.pop(BUST.text(), None)
    they = "they" if rules.players == 2 else "all before you"
    clauses = [f"if {they} bust, {after_bust}"] if after_bust else []
    if len(clauses) + len(cases) <= _MOST_IN_A_SENTENCE:
        return "; ".join(clauses + [f"if you see {seen}, {words}" for seen, words in cases.items()])
    ((usual, count),) = Counter(cases.values()).most_common(1)
    # Most totals are ones that no good player stops on, so a count of them would mislead.
    if count > len(cases) / 2 and not any(row.seen.total for row in book.rule):
        rest = f"as a rule, {usual}; the chart has the rest"
    else:
        rest = "go by what you see, as the optimal chart says"
    return "; otherwise, ".join([*clauses, rest])
