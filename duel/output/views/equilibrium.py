"""An equilibrium: the answer first, and then why it holds."""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

from duel.analyses.equilibrium import Equilibrium
from duel.analyses.own_table import TableEquilibrium
from duel.core.messages import note, setting
from duel.engines.accuracy import PROVED
from duel.engines.solver.charting import Playbook
from duel.engines.solver.matrix_game import Dominated
from duel.game.cards import POINTS
from duel.game.rules import ORDINALS
from duel.output.blocks import (
    Blocks,
    Figures,
    Headline,
    Notes,
    Paragraph,
    Table,
    Verbatim,
)
from duel.output.dispatch import describe, document, figures, file_text
from duel.output.documents import Document, fields_of, with_fractions
from duel.output.files import playbooks_text
from duel.output.views.playbook import (
    by_rule,
    guide_blocks,
    rule_blocks,
    seat_cost_words,
    solution_blocks,
)
from duel.output.words import answers
from duel.output.words.answers import (
    SIMPLE_RULE_HINTS,
    bounds_words,
    equilibrium_answer,
    hint_lines,
    proof_blocks,
)
from duel.output.words.common import (
    about,
    are_limits,
    estimate,
    game_word,
    listing,
    percent,
    players_words,
    ratio,
    rules_in_brief,
    rules_words,
    seat_words,
)
from duel.output.words.playbook import LIMITS_FALL_SHORT, book_words, distinct_playbooks

_MOST_ROUNDS = 12
_MOST_ALTERNATIVES = 5
_FINEST_GAP = 1e-8
_OVER_ALL = "run this again with " + setting("over", "all") + "."


@describe.register
def describe_equilibrium(
    result: Equilibrium, all_exceptions: bool = False, proof: bool = True
) -> Blocks:
    if result.bounds:
        yield from _between_bounds(result, result.bounds, all_exceptions)
    elif result.rule_costs:
        yield from _with_rules_of_thumb(result)
    elif result.playbooks:
        yield from _over_all(result, all_exceptions)
    else:
        yield from among_named_blocks(result)
    yield Notes(*caveats(result), rules_in_brief(result.rules))
    if not result.interrupted:
        yield from proof_blocks(proof, *why_it_holds(result))


def caveats(result: Equilibrium) -> list[str]:
    return [answers.TOGETHER * (result.rules.players > 2), *result.notes]


def among_named_blocks(result: Equilibrium) -> Blocks:
    if result.matrix:
        return [*answer_blocks(result), *fraction_blocks(result)]
    return _at_table(result)


def why_it_holds(result: Equilibrium) -> Blocks:
    if result.playbooks:
        yield Paragraph(f"Proof: {_proof_over_all(result)}.")
    elif result.matrix:
        yield _proof(result)
        yield from dominance_blocks(result.dominated, result.rules.symmetric)
    else:
        if answers.are_alike(result):
            yield alternatives_table(result)
        checked = f"Checked: among {_field_words(result)}, no one gains by changing alone."
        yield Paragraph(checked * result.exact, answers.exploitability_words(result))


def _proof_over_all(result: Equilibrium) -> str:
    if result.bounds and result.exact:
        return "nothing is hidden, so every position was solved exactly, with no search"
    if result.bounds:
        return (
            "each bound is the most that any reply gets against one seat's play, even if every "
            "line too rare to follow goes the reply's way"
        )
    if result.rule_costs:
        return "every pair of scores was solved exactly, from the end of the race back"
    return (
        "the best reply to it was worked out for each seat, and gains nothing by playing otherwise"
    )


def _between_bounds(
    result: Equilibrium, bounds: tuple[float, float], all_exceptions: bool
) -> Blocks:
    yield Headline(bounds_words(bounds))
    if result.interrupted:
        yield Paragraph(
            "Interrupted: those are the bounds reached, and they hold. There is no rule to show, "
            "save or draw. If the cache is on, a new run skips the openings that were finished."
        )
        return
    yield Paragraph(answers.simple_rule_words(result.rules))
    yield from solution_blocks(result, all_exceptions)
    if (gap := 2 * result.doubt) > _FINEST_GAP:
        closer = setting("gap", f"1e{math.ceil(math.log10(gap / 2)) - 1}")
        yield Paragraph(
            note(
                f"The search stopped with the bounds {100 * gap:.2g}% apart.",
                "To search on, for as long as it takes, use " + closer + ".",
            )
        )
    optimal = answers.NAME_OPTIMAL
    if result.asked_gap is not None and not result.exact:
        optimal = "In other commands, optimal is the play found with no " + setting("gap") + "."
    yield hint_lines(optimal, *SIMPLE_RULE_HINTS)


def _with_rules_of_thumb(result: Equilibrium) -> Blocks:
    yield Headline(answers.best_value_words(result))
    yield Paragraph(answers.RULE_OF_THUMB)
    yield from guide_blocks(result)
    yield hint_lines(answers.NAME_OPTIMAL, *answers.RULE_OF_THUMB_HINTS)


def _over_all(result: Equilibrium, all_exceptions: bool) -> Blocks:
    yield from solution_blocks(result, all_exceptions)
    yield from shares_blocks(result)
    yield Paragraph(f"That is {_title(result)} over all strategies.", answers.NAME_OPTIMAL)


def _title(result: Equilibrium) -> str:
    return "the equilibrium" + f" of {players_words(result.rules)}" * (result.rules.players > 2)


def _field_words(result: Equilibrium) -> str:
    """Return the strategies that the players chose among."""
    names = result.matrix.rows if result.matrix else tuple(result.alternatives[0])
    paired = [name.split("/") for name in names if re.fullmatch(f"{POINTS}/{POINTS}", name)]
    totals = {total for pair in paired for total in pair}
    if 4 < len(names) == len(paired) == len(totals) ** 2:
        return f"the {len(names):,} hard/soft pairs of {listing(totals)}"
    return "the limits " * result.among_limits + listing(names)


def answer_blocks(result: Equilibrium) -> Blocks:
    """Yield what two players should play among named strategies, and any rule that betters it."""
    if not result.among_limits:
        yield from _mixtures(result)
        yield Paragraph(f"That is the equilibrium among {_field_words(result)}.")
    elif result.wastes_sight:
        yield from _best_before_limits(result)
    else:
        yield from _limits_before_rule(result)


def _mixtures(result: Equilibrium) -> Blocks:
    *advice, value = equilibrium_answer(result)
    yield Headline(*advice)
    yield from mixture_tables(result.seats)
    yield Paragraph(value)


def mixture_tables(seats: Sequence[Mapping[str, Any]]) -> Blocks:
    """Yield how often each seat plays each strategy, if they are too many for a sentence."""
    if max(map(len, seats)) <= answers.MOST_IN_A_MIXTURE:
        return
    names = list(dict.fromkeys(name for own in seats for name in own))
    if are_limits(names):
        names.sort(key=float)
    rows = [
        [name, *(percent(own[name]) if name in own else "-" for own in seats)] for name in names
    ]
    yield Table(["play", *ORDINALS[: len(seats)]], rows, caption="How often each seat picks each:")


def _limits_before_rule(result: Equilibrium) -> Blocks:
    rules = result.rules
    yield from _mixtures(result)
    rival = "one who plays the limit" if rules.symmetric else "best play"
    for book, gain in _better_rules(result):
        seat = seat_words(rules, book.seat)
        yield Headline(f"Better still{seat}: {book_words(book, rules)}.")
        yield Paragraph(f"That earns {percent(gain)} a {game_word(rules)} more, against {rival}.")
    if not result.unbeatable:
        yield Paragraph(note("", "For the best play of every hand, " + _OVER_ALL))


def _best_before_limits(result: Equilibrium) -> Blocks:
    """Lead with what is known of the game itself, since no limit uses what is seen."""
    rules = result.rules
    yield from _best_in_brief(result.best) if result.best else _best_unknown(result)
    waste = "ignore the other's cards and moves" if rules.in_turns else "ignore the scores"
    waste = "waste most of what is seen" if rules.second_sees else waste
    yield Paragraph(
        f"With limits alone, which {waste}:",
        *equilibrium_answer(result),
        *(
            f"Against best play, the rule above earns {percent(gain)} a {game_word(rules)} "
            f"more{seat_words(rules, book.seat)}."
            for book, gain in _better_rules(result)
        ),
    )
    yield from mixture_tables(result.seats)


def _best_in_brief(best: Equilibrium) -> Blocks:
    """Yield the game's value, and each seat's rule by totals."""
    rules = best.rules
    if best.bounds:
        yield Headline(bounds_words(best.bounds))
        yield Paragraph(answers.simple_rule_words(rules))
    elif rules.players > 2:
        yield Headline(answers.shares_words(best, "With best play"))
    books = distinct_playbooks(best.playbooks, rules)
    for lead, alike in by_rule(books, rules):
        yield from rule_blocks(alike[0], rules, lead)
        if best.rule_costs:
            yield Paragraph(*(seat_cost_words(best, book, alike) for book in alike))
    if any(map(answers.when_tied, books)):
        yield Paragraph(f"Each rule {answers.TIES_LEFT_OUT}")
    if not best.bounds and rules.players == 2:
        yield Paragraph(answers.best_value_words(best))
    yield Paragraph(note("", "For best play in full, " + _OVER_ALL))


def _best_unknown(result: Equilibrium) -> Blocks:
    """Yield what the limits prove of a game that is not quick to solve."""
    far = LIMITS_FALL_SHORT
    if proved := answers.game_bounds_words(result):
        yield Headline(proved)
        far = f"The best replies to the limits prove those bounds. {far}"
    searches = result.rules.players == 2 or result.gains_over == "all"
    yield Paragraph(note(far, *["For best play and its value, " + _OVER_ALL] * searches))


def _better_rules(result: Equilibrium) -> list[tuple[Playbook, float]]:
    """Return each playbook of best play whose rule earns more than the limit, and how much."""
    if not (best := result.best) or not (gains := best.rule_gains):
        return []
    books = distinct_playbooks(best.playbooks, result.rules)
    return [(book, gains[book.seat]) for book in books if gains[book.seat] >= PROVED]


def fraction_blocks(result: Equilibrium | TableEquilibrium) -> Blocks:
    """Yield the value and both mixtures exactly, if they are fractions."""
    if isinstance(result.value, Fraction):
        yield Verbatim(
            "Exactly, and verified in fractions:",
            f"value: {ratio(result.value)}",
            *(f"first plays {name}: {ratio(chance)}" for name, chance in result.first.items()),
            *(f"second plays {name}: {ratio(chance)}" for name, chance in result.second.items()),
        )


def _proof(result: Equilibrium) -> Paragraph:
    lines = [f"Checked: among {_field_words(result)}, neither player gains by switching."]
    if margin := result.margin:
        seat, game = seat_words(result.rules, margin.seat), game_word(result.rules)
        lines.append(
            f"The closest rival, {margin.strategy}{seat}, does worse by {percent(margin.cost)} a "
            f"{game}. That takes about {about(margin.hands)} {game}{'s' * (margin.hands != 1)} to "
            "show above luck (two standard errors)."
        )
    if result.exploitability is not None:  # or else a note says why
        lines.append(answers.exploitability_words(result))
    return Paragraph(*lines)


def dominance_blocks(dominated: Sequence[Dominated], symmetric: bool, side: str = "seat") -> Blocks:
    """Yield the rounds in which strategies are ruled out. `side` heads the column of seats."""
    if not dominated:
        yield Paragraph(
            "None of these is dominated: none does worse than another against every opponent."
        )
        return
    fallen = [each for each in dominated if each.seat == "first" or not symmetric]
    header = ["round", *[side] * (not symmetric), "ruled out", "worse than"]
    rows = []
    for (number, seat), group in groupby(fallen, lambda each: (each.round, each.seat)):
        names, betters = zip(*((each.strategy, each.by) for each in group), strict=True)
        seats = [seat] * (not symmetric)
        rows.append([str(number), *seats, listing(names, 6), listing(dict.fromkeys(betters), 3)])
    if len(rows) > _MOST_ROUNDS:
        rows[_MOST_ROUNDS - 3 : -2] = [["...", *[""] * (len(header) - 1)]]
    caption = (
        "These can be ruled out in rounds, as each does worse than another whatever the opponent "
        "picks from those still left (iterated dominance):"
    )
    yield Table(header, rows, left=len(header), caption=caption)


def _at_table(result: Equilibrium) -> Blocks:
    """Describe an equilibrium of three or more among named strategies."""
    field = _field_words(result)
    best = result.best if result.wastes_sight else None
    if result.wastes_sight:
        yield from _best_in_brief(best) if best else _best_unknown(result)
    yield (Paragraph if best else Headline)(
        f"With {field} alone:" * result.wastes_sight, *answers.advice_words(result)
    )
    yield from mixture_tables(result.seats)
    yield Paragraph("That is a best guess: the choice is too close to call." * result.too_close)
    yield from shares_blocks(result)
    lines = [f"That is {_title(result)} among {field}."]
    if not result.exact:
        lines += [answers.SIMULATED, *answers.doubt_words(result)]
    falls_short = result.gains_over == "all" and not result.unbeatable
    if result.rules.second_sees and falls_short and not result.among_limits:
        lines.append(note("", "For play that makes full use of what is seen, " + _OVER_ALL))
    yield Paragraph(*lines)


def shares_blocks(result: Equilibrium) -> Blocks:
    """Yield what each seat gets if all keep to the equilibrium."""
    if result.rules.players == 2:
        yield Paragraph(answers.best_value_words(result))
        return
    yield Paragraph(answers.shares_words(result))
    seats = range(result.rules.players)
    if not answers.are_alike(result):
        errors = result.stderr or [None] * len(seats)
        rows = [
            [
                ORDINALS[seat],
                answers.pot_share(result, seat),
                _edge(result.edges[seat], errors[seat]),
            ]
            for seat in seats
        ]
        yield Table(["seat", "share of pot", "edge"], rows)
    if isinstance(result.value, Fraction):
        exact = zip(ORDINALS, result.shares, result.edges, strict=False)
        yield Verbatim(
            "Exactly, in fractions:",
            *(f"{seat} seat: share {ratio(share)}, edge {ratio(e)}" for seat, share, e in exact),
        )


def alternatives_table(result: Equilibrium) -> Table:
    """Return the best that the first of three or more players can do by changing alone."""
    edges, errors = result.alternatives[0], (result.alternatives_stderr or [{}])[0]
    closest = sorted(edges, key=edges.__getitem__)[-max(_MOST_ALTERNATIVES, len(result.first)) :]
    rows = [[name, _edge(edges[name], errors.get(name))] for name in edges if name in closest]
    return Table(["plays", "edge"], rows, caption="If one player changes and the others do not:")


def _edge(edge: float, stderr: float | None) -> str:
    return "0" if stderr == edge == 0 else estimate(edge, stderr, most=3)


@document.register
def equilibrium_document(result: Equilibrium) -> Document:
    return _figures(result) | {"best": result.best and _figures(result.best)}


def _figures(result: Equilibrium) -> Document:
    return (
        fields_of(result, "payoffs", "matrix", "playbooks", "asked_gap")
        | with_fractions({"shares": result.shares, "too_close": result.too_close})
        | {f"{seat}_chart": book for seat, book in (result.playbooks or {}).items()}
    )


@file_text.register
def equilibrium_text(result: Equilibrium, extension: str) -> str:
    return playbooks_text((result.playbooks or {}).values(), result.rules)


@figures.register
def _table(result: Equilibrium) -> Figures:
    """Return each seat's mixture or, over all strategies, its rule and the exceptions."""
    rules, aces = result.rules, result.rules.soft_cards
    if not result.playbooks:
        caption = f"How often each seat picks each strategy. {rules_words(rules)}"
        return Figures.of_mixtures(dict(zip(ORDINALS, result.seats, strict=False)), caption)
    rows = [
        [seat, part, row.seen.text(aces), row.hand_text(aces), float(row.stand)]
        for seat, book in result.playbooks.items()
        for part, lines in (("rule", book.rule), ("exception", [x.row for x in book.exceptions]))
        for row in lines
    ]
    is_simple = result.rule_costs or result.bounds or rules.race_to
    caption = f"The chance of standing, by {'a simple rule' if is_simple else 'best play'}."
    header = ["seat", "part", "seen", "hand", "stand"]
    return Figures(header, rows, caption=f"{caption} {rules_words(rules)}")
