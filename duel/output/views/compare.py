"""Sets of rules side by side: which is fairest, and which rewards skill."""

from collections.abc import Sequence
from dataclasses import replace

from duel.analyses.compare import Comparison, GameSummary
from duel.core.messages import joined
from duel.game.rules import ORDINALS, Rules, differences
from duel.output.blocks import Blocks, CellGrid, Figures, Headline, Notes, Paragraph
from duel.output.dispatch import describe, figures
from duel.output.words.answers import proof_blocks
from duel.output.words.common import (
    changes_words,
    estimate,
    figure,
    game_word,
    percent,
    rules_in_brief,
    rules_words,
)
from duel.output.words.terms import as_printed

_ROUNDING = 1e-12
_KEY = (
    "A limit is the total to stand on; 17/19 is 17 if hard and 19 if soft. A careless player "
    "goes by feel. What each loses is the edge that it gives up against perfect play."
)


@describe.register
def _describe(result: Comparison, proof: bool = True) -> Blocks:
    games = result.games
    who = "all" if any(game.later for game in games) else "both"
    yield Headline(fairness_words(result), skill_words(result))
    caption = f"Each game when {who} players play as well as they can:"
    yield replace(figures_grid(result), caption=caption)
    yield Notes(_KEY, *([_shared_rules_words(games)] if result.varied else map(_own_rules, games)))
    yield from (Notes(_note_on(game)) for game in games)
    details = Paragraph(*map(_game_words, games))
    yield from proof_blocks(proof, details, what="each game's rules and careless player")


def _own_rules(game: GameSummary) -> str:
    """Return a game's rules, unless its name already tells them."""
    rules = rules_in_brief(game.rules)
    is_told = rules == f"Rules: {game.name}." or (game.name, game.rules) == ("standard", Rules())
    return "" if is_told else f"{game.name}. {rules}"


def _shared_rules_words(games: Sequence[GameSummary]) -> str:
    first, *others = (game.rules for game in games)
    shared = {
        key: value
        for key, value in differences(first).items()
        if all(getattr(other, key) == value for other in others)
    }
    return f"In every game: {changes_words(shared, first)}." if shared else ""


def figures_grid(result: Comparison) -> CellGrid:
    games = result.games
    rows = [("draws", [f"{game.draw:.1%}" for game in games])]
    most = max(len(game.seats) for game in games)
    alike = all(game.rules.symmetric for game in games)
    for seat in range(1 if alike else most):
        rows.append((f"{'each' if alike else ORDINALS[seat]} seat", [""] * len(games)))
        found = [_seat_figures(game, seat) if game.seats[seat:] else {} for game in games]
        for label in max(found, key=len):
            rows.append((f"  {label}", [figures.get(label, "") for figures in found]))
        if seat == 0 and any(game.bounds for game in games):
            bounds = [game.bounds or (game.value, game.value) for game in games]
            for end, label in enumerate(("  best play, from", "  best play, to")):
                rows.insert(3 + end, (label, [f"{both[end]:+z.3%}" for both in bounds]))
    labels, cells = zip(*rows, strict=True)
    return CellGrid(labels, [game.name for game in games], cells)


def _seat_figures(game: GameSummary, at: int) -> dict[str, str]:
    """Return a seat's figures by label. Those of a simulated game have their standard errors."""
    seat = game.seats[at]
    edge_error, careless_error = (
        errors[at] if errors else None for errors in (game.stderr, game.careless_stderr)
    )
    return {
        "edge": estimate(seat.edge, edge_error),
        "busts": f"{seat.bust:.1%}",
        "cards a hand": f"{seat.cards:.2f}",
        "best limit": seat.simple,
        "which loses": "-" if seat.simple_cost is None else f"{seat.simple_cost:.3%}",
        "careless loses": estimate(seat.careless_cost, careless_error, signed=False),
    }


def _game_words(game: GameSummary) -> str:
    careless = " and ".join(dict.fromkeys(seat.careless for seat in game.seats))
    return f"In {game.name}, the careless player is {careless}. {rules_words(game.rules)}"


def _note_on(game: GameSummary) -> str:
    if game.notes:
        beside = [] if game.solved else ["The careless loss is beside the best limit."]
        # A command that a note names is for this game's rules, not for those that were typed.
        return as_printed(joined([f"{game.name}.", *game.notes, *beside]), game.rules)
    if game.solved:
        return ""
    return (
        f"{game.name} is too large to solve, so both play their best limit, and the careless loss "
        "is beside the best limit. Only the bounds are for best play."
    )


def fairness_words(result: Comparison) -> str:
    games = result.fairest_games
    names = (" and " if len(games) == 2 else "; ").join(result.fairest)
    first = games[0]
    if first.bounds:
        low, high = (percent(bound, True) for bound in first.bounds)
        how = f"the first seat gets from {low} to {high}"
    elif first.unfairness < _ROUNDING:
        is_even = first.solved or first.rules.symmetric
        how = "no seat has an edge" + " with the play shown, which is not the best" * (not is_even)
    else:
        alike = all(game.seat_ahead == first.seat_ahead for game in games)
        seat = f"the {first.seat_ahead} seat" if alike else "one seat"
        gain = figure(first.unfairness, first.largest_stderr)
        how = f"{seat} gains {gain} a {game_word(first.rules)}"
    if len(games) > 1 and any(game.largest_stderr or game.bounds for game in games):
        return f"Fairest, and too close to call: {names}. In the first, {how}."
    if len(games) == len(result.games):
        return f"All are equally fair: {how}."
    return f"Fairest: {names}, where {how}."


def skill_words(result: Comparison) -> str:
    least, *_, most = result.by_skill
    error = max(most.careless_stderr or [0])
    loses = f"a careless player loses {figure(most.skill, error)} a {game_word(most.rules)}"
    if most.skill - least.skill < _ROUNDING:
        return f"Skill pays the same in all: {loses}."
    return f"Skill pays most in {most.name}, where {loses}."


@figures.register
def _figures(result: Comparison) -> Figures:
    """Return a row for each seat of each game."""
    records = [_seat_record(game, at) for game in result.games for at in range(len(game.seats))]
    columns = {key: [record[key] for record in records] for key in records[0]}
    known = {key: cells for key, cells in columns.items() if set(cells) != {None}}
    about = ["Each game when all play as well as they can.", *map(_game_words, result.games)]
    about += [f"{game.name} is not solved exactly." for game in result.games if not game.solved]
    shares = ("stderr", "win", "draw", "bust", "simple_cost", "careless_cost", "careless_stderr")
    forms = dict.fromkeys(shares, "z.3%") | dict.fromkeys(("edge", "low", "high"), "+z.3%")
    return Figures.of_columns(known, " ".join(about), cards=".2f", **forms)


def _seat_record(game: GameSummary, at: int) -> dict[str, object]:
    """`low` and `high` are the bounds on the first seat's edge under best play."""
    low, high = game.bounds if game.bounds and at == 0 else (None, None)
    return {
        "game": game.name,
        "seat": ORDINALS[at],
        **vars(game.seats[at]),
        "draw": game.draw,
        "stderr": game.stderr and game.stderr[at],
        "careless_stderr": game.careless_stderr and game.careless_stderr[at],
        "low": low,
        "high": high,
    }
