"""Strategies ranked against a field, and how a population of them evolves."""

from collections.abc import Mapping

from duel.analyses.rank import Evolution, Ranking
from duel.output.blocks import (
    CHANCE,
    EDGE,
    Blocks,
    CellGrid,
    Figures,
    Headline,
    Notes,
    Paragraph,
    Table,
)
from duel.output.dispatch import describe, figures
from duel.output.words.answers import SURVIVING, evolution_verdict
from duel.output.words.common import (
    estimate,
    figure,
    game_word,
    listing,
    percent,
    rounded,
    rules_in_brief,
    rules_words,
    seat_words,
    share_words,
)

_ALL_OTHERS = "In each hand, all the other seats play one and the same strategy of the field."
_KEY = (
    "Worst is its edge against the hardest opponent in the field. Exploitability is what it gives "
    "up to an opponent who knows it."
)
_MOMENTS = (10, 100, 1_000, 10_000)  # hands


@describe.register
def describe_ranking(result: Ranking) -> Blocks:
    best, seat = result.ranking[0], seat_words(result.rules, result.seat)
    edge, game = figure(best.edge, best.stderr, signed=True), game_word(result.rules)
    yield Headline(f"{best.strategy} does best against this field{seat}: {edge} a {game}.")
    if close := result.close_to_best:
        yield Paragraph(f"Between that and {listing(close)}, it is too close to call.")
    if safer := result.safer:
        yield Paragraph(
            f"Against an opponent who adapts, {safer.strategy} is safer: it can be exploited for "
            f"{percent(safer.exploitability)}, and {best.strategy} for "
            f"{percent(best.exploitability)}."
        )
    yield _standings(result)
    if result.evolution:
        yield Headline(evolution_verdict(result.evolution))
        yield _population(result.evolution, game)
    yield Notes(
        f"The field: {_field_words(result.field)}.",
        _ALL_OTHERS * (result.rules.players > 2),
        *result.notes,
        rules_in_brief(result.rules),
    )


def _field_words(field: Mapping[str, float]) -> str:
    if len(set(field.values())) == 1:
        return f"{listing(field)}, in equal shares"
    return listing(f"{name} ({share_words(share)})" for name, share in field.items() if share)


def _standings(result: Ranking) -> Table:
    doubt = max(each.stderr or 0 for each in result.ranking)
    rows = [
        [
            each.strategy,
            estimate(each.edge, each.stderr, most=3),
            rounded(each.worst, doubt, most=3),
            each.worst_against,
            "-" if each.exploitability is None else f"{each.exploitability:.3%}",
        ]
        for each in result.ranking
    ]
    return Table(["strategy", "edge", "worst", "against", "exploitability"], rows, key=_KEY)


def _population(evolution: Evolution, game: str) -> CellGrid:
    moments = [0, *(moment for moment in _MOMENTS if moment < evolution.times[-1])]
    names = sorted(evolution.shares, key=lambda name: -round(evolution.shares[name] / SURVIVING))
    return CellGrid(
        names,
        [f"{moment:,}" for moment in moments],
        [[f"{evolution.share_after(name, moment):.1%}" for moment in moments] for name in names],
        corner=f"after {game}s",
        caption="Shares of a population in which each strategy spreads as fast as it wins:",
        margins={
            "in the end" if evolution.settled else "on average": [
                f"{evolution.shares[name]:.1%}" for name in names
            ]
        },
    )


@figures.register
def _ranking_figures(result: Ranking) -> Figures:
    keys = ["strategy", "edge", *["stderr"] * result.simulated]
    keys += ["worst", "worst_against", "exploitability"]
    caption = (
        f"Each strategy's edge against the field{seat_words(result.rules, result.seat)}: "
        f"{_field_words(result.field)}. {rules_words(result.rules)}"
    )
    forms = {"edge": EDGE, "worst": EDGE, "stderr": CHANCE, "exploitability": CHANCE}
    return Figures.of_records(result.ranking, keys, caption, **forms)


@figures.register
def _evolution_figures(evolution: Evolution) -> Figures:
    shares = [
        [hands, name, share]
        for name, history in evolution.history.items()
        for hands, share in zip(evolution.times, history, strict=True)
    ]
    return Figures(["hands", "strategy", "share"], shares, {"share": CHANCE})
