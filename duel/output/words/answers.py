"""The sentences of an answer that several views share."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import duel
from duel.core.messages import command, note, setting
from duel.engines.accuracy import PROVED, rounded_up
from duel.game.rules import ORDINALS, Rules
from duel.output.blocks import Block, Blocks, Notes
from duel.output.words.common import (
    are_limits,
    game_word,
    how_often,
    listing,
    percent,
    plural,
    rounded,
    seat_words,
    sentence,
    share_words,
)

if TYPE_CHECKING:
    from duel.analyses.equilibrium import Equilibrium
    from duel.analyses.rank import Evolution
    from duel.engines.interface import Bluff
    from duel.engines.solver.charting import Playbook


# What the two-player analyses found, in sentences.


MOST_IN_A_MIXTURE = 4  # strategies, for a sentence to name them all; more need `mixture_tables`


def mixture_words(chances: Mapping[str, Any], game: str = "hand") -> str:
    """A mixture as a person would use it: "stop at 18, but in 4 hands of 100 at 17"."""
    (usual, _), *others = sorted(chances.items(), key=lambda item: -item[1])
    by_limits = are_limits(chances)
    if len(chances) > MOST_IN_A_MIXTURE:
        kind = "limits" if by_limits else "strategies"
        return f"before each {game}, pick one of {len(chances)} {kind}, most often {usual}"
    rare = [
        f"in {how_often(chance, game)} {'at' if by_limits else 'play'} {name}"
        for name, chance in others
    ]
    rare_words = f", but {' and '.join(rare)}" if rare else ""
    return f"{'stop at' if by_limits else 'play'} {usual}{rare_words}"


def equilibrium_answer(result: duel.Equilibrium) -> list[str]:
    """Sentences on what to play, and a last one on what it earns."""
    first, second = (mixture_words(own, game_word(result.rules)) for own in result.seats)
    if result.rules.second_sees:  # so that nobody takes it for the best use of what is seen
        kind = "a limit" if are_limits(result.second) else "these strategies"
        advice = [f"First player: {first}.", f"Second player, if held to {kind}: {second}."]
    elif first == second and result.first.keys() == result.second.keys():
        advice = [sentence(first)]
    else:
        advice = [f"First player: {first}.", f"Second player: {second}."]
    return [*advice, *_pair_words(result), named_value_words(result)]


def _pair_words(result: Equilibrium) -> list[str]:
    """A sentence on what a name such as 17/19 means, if the answer holds one."""
    names = (name for own in result.seats for name in sorted(own, key=lambda name: -own[name]))
    pairs = (name.split("/") for name in names if name.count("/") == 1)
    return [
        f"{hard}/{soft} means: stand on hard {hard} or more and on soft {soft} or more."
        for hard, soft in filter(are_limits, pairs)
    ][:1]


def best_value_words(best: Equilibrium) -> str:
    """As `value_words`, over all strategies. Where a simple rule was shown, it is not of that."""
    return value_words(best.value, best.rules, *["With best play"] * bool(best.rule_costs))


def named_value_words(result: Equilibrium) -> str:
    """As `value_words`, among named strategies: that they are level does not make the game even."""
    if abs(result.value) < _ROUNDING and not (result.rules.symmetric or result.unbeatable):
        return "If both play so, neither gains, but best play may favour a seat."
    return value_words(result.value, result.rules)


def game_bounds_words(result: Equilibrium) -> str:
    """What the best replies to named strategies prove about a game whose seats differ."""
    if not result.game_bounds or result.rules.symmetric or result.unbeatable:
        return ""
    low, high = result.game_bounds
    loser = "first" if high < -PROVED else "second" if low > PROVED else ""
    sure = f" So the {loser} seat is sure to lose in the long run." * bool(loser)
    return bounds_words(result.game_bounds, game_word(result.rules)) + sure


def value_words(value: Any, rules: Rules, lead: str = "If both play so") -> str:
    if abs(value) < 1e-12:
        return f"{lead}, the game is even."
    winner, edge = "first" if value > 0 else "second", percent(abs(value))
    if rules.race_to:
        wins = f"{race_chance(abs(value))} of races{draws_words(rules)}"
        return f"{lead}, the {winner} player wins {wins}: an edge of {edge}."
    return f"{lead}, the {winner} player gains {edge} of the stake a hand."


def race_chance(edge: Any) -> str:
    """The chance of winning a race that goes with this edge. A draw counts as half a win."""
    return f"{(1 + float(edge)) / 2:.2%}"


def draws_words(rules: Rules) -> str:
    """What `race_chance` makes of a draw, in a race that can have one."""
    return ", counting a draw as half" * (rules.race_ends == "round" and rules.tie == "draw")


def tournament_verdict(result: duel.Tournament) -> str:
    if result.errors is None or result.furthest_off is None:
        return (
            "These figures are simulated, and there are no exact ones to check them by. The "
            f"largest standard error is {percent(result.stderr.array.max())}."
        )
    row, column = result.furthest_off
    error = abs(result.errors[row, column])
    largest = f"The largest error is {error:.1f} standard errors ({row} v {column})."
    pairings = plural(result.errors.array.size, "pairing")
    if result.agrees:
        return f"The cards agree with the exact answers, in {pairings}. {largest}"
    return (
        f"The cards DISAGREE with the exact answers: luck does this in under 1 run of 1,000 with "
        f"{pairings}. {largest}"
    )


def hands_dealt(result: duel.Tournament) -> str:
    """A sentence on how many hands were dealt, and from which seed."""
    stopped, game = "Interrupted after " * result.interrupted, game_word(result.rules)
    return f"{stopped}{plural(result.hands, game)} for each pairing, with seed {result.seed}."


def reply_headline(result: duel.Response) -> str:
    goal = "The best reply to" if result.maximize == "edge" else "To win most often against"
    return f"{goal} {result.opponent}{seat_words(result.rules, result.seat)}"


# Matches and populations, in sentences.

SURVIVING = 0.005  # a smaller share of a population is not named


_STARTERS = {
    "same": "The players keep their seats",
    "alternate": "The row starts, then the players take the first seat in turn",
    "loser": "The row starts, then the loser of a hand takes the first seat",
}


def match_words(table: duel.Matrix) -> str:
    if not (table.first_to and table.starter):
        return ""
    return (
        f"The first to win {plural(table.first_to, game_word(table.rules))} takes the match. "
        f"{_STARTERS[table.starter]}, and each hand has a fresh shuffle. Draws are played again"
        f"{' in the same seats' * (table.starter != 'same')}."
    )


def evolution_verdict(evolution: Evolution) -> str:
    shares = evolution.shares
    left = sorted((n for n in shares if shares[n] >= SURVIVING), key=lambda name: -shares[name])
    mixture = listing(f"{name} ({share_words(shares[name])})" for name in left)
    if not evolution.settled:
        return f"The population does not settle. Over the later half, it averages {mixture}."
    if len(evolution.times) == 1:
        return "The population stays as it is: no strategy in it has an edge against the whole."
    if len(left) == 1:
        return f"{left[0]} takes over the population."
    return f"The population settles at {mixture}."


# An equilibrium of three to six players, in sentences.

TOGETHER = "An equilibrium is no guarantee against two who act together."
SIMULATED = (
    "Not exact: this was simulated. The figures are from a fresh deal, and ± is one standard error."
)
TIES_LEFT_OUT = "is for when one earlier seat holds the best total, and leaves out ties for it."


def are_alike(result: Equilibrium) -> bool:
    """Whether one seat can speak for all."""
    return result.rules.symmetric and all(own == result.first for own in result.seats)


def advice_words(result: Equilibrium) -> list[str]:
    """What to play among named strategies: a sentence, or one for each seat."""
    return mixtures_words(result.seats, result.rules)


def mixtures_words(seats: Sequence[Mapping[str, Any]], rules: Rules) -> list[str]:
    plays = [mixture_words(own, game_word(rules)) for own in seats]
    if len(set(plays)) == 1:
        return [sentence(plays[0])]
    return [sentence(f"{ORDINALS[seat]} player: {play}") for seat, play in enumerate(plays)]


def pot_share(result: Equilibrium, seat: int) -> str:
    players = result.rules.players
    stderr = result.stderr[seat] / players if result.stderr else None
    return rounded(result.shares[seat], stderr, signed=False)


def shares_words(result: Equilibrium, lead: str = "If all play so") -> str:
    if are_alike(result):
        return f"{lead}, the game is even."
    *earlier, last = (pot_share(result, seat) for seat in range(result.rules.players))
    about = "" if result.exact else "about "
    return f"{lead}, the seats take {about}{', '.join(earlier)} and {last} of the pot."


def exploitability_words(result: Equilibrium) -> str:
    if result.gains_over == "named" or result.exploitability is None:
        return "What other strategies would gain cannot be worked out under these rules."
    if result.unbeatable:
        return "No other way of playing gains against it either: its exploitability is zero."
    beyond = " beyond the game's value" * (result.rules.players == 2)
    mean = "" if are_alike(result) else f"{beyond}, averaged over the seats"
    return (
        "A player free to use any strategy gains at most "
        f"{percent(result.exploitability)} a {game_word(result.rules)}{mean} (the exploitability)."
    )


def doubt_words(result: Equilibrium) -> list[str]:
    """For dealt figures: what a change gained, and the strategies that luck could be hiding."""
    most = max(result.gains or ())
    stderr = max(max(own.values()) for own in result.alternatives_stderr or ())
    words = [
        "In those hands no one did better by changing alone to another of these."
        if most < PROVED
        else "In those hands, changing alone to another of these gained at most "
        f"{rounded(most, stderr, signed=False)}."
    ]
    for seat in range(1 if are_alike(result) else result.rules.players):
        if close := result.close_to(seat):
            usual = max(result.seats[seat], key=result.seats[seat].__getitem__)
            where = "" if are_alike(result) else f" in the {ORDINALS[seat]} seat"
            words.append(f"Too close to tell from {usual}{where}: {listing(close)}.")
    return words


def when_tied(book: Playbook) -> list[tuple[str, Playbook]]:
    """For each number of earlier seats that tie for the best total, the rules that then change."""
    from duel.output.words.playbook import by_sight  # most answers need no charts

    cases, before, tied = [], by_sight(book), getattr(book, "tied", ())
    for holders, each in enumerate(tied, start=2):
        now = by_sight(each)
        if changed := [row for seen, rows in now.items() if rows != before[seen] for row in rows]:
            count = f"{holders}{' or more' * (holders <= len(tied))}"
            words = f"But if {count} earlier seats hold that total:"
            cases.append((words, replace(each, rule=tuple(changed))))
        before = now
    return cases


# A game of turns in sentences, with no digit that the bounds on its value do not support.

_ROUNDING = 1e-12
_UNSEEN = 1e-5  # a smaller doubt shows in no cost that is printed
_MOST_BLUFFS = 3
_RARE = 0.005  # a choice made less often than this may be noise left by the search
_RARE_BLUFF = 1e-4  # of all hands

NAME_OPTIMAL = "To use best play in any command, name it as optimal."
BLUFFING = "Perfect play bluffs, by standing where this rule hits. Most often:"
SIMPLE_RULE_HINTS: tuple[str, ...] = (
    setting("save") + " writes the simple rule.",
    "For the best move in one position, run: " + command("advise", "CARDS", theirs="CARDS"),
)
RULE_OF_THUMB = "The rule of thumb goes only by your total and both scores."
RULE_OF_THUMB_HINTS: tuple[str, ...] = (
    setting("plot") + " draws where to stop at all scores.",
    setting("save") + " writes only the plain limit, since a chart has no scores.",
    "For the best move in one position, run: " + command("advise", "CARDS", scores="MINE,THEIRS"),
)


def hint_lines(*hints: str) -> Notes:
    """Return a line for each thing that can be done next."""
    return Notes(*(note("", hint) for hint in hints))


def proof_blocks(is_asked: bool, *proof: Block, what: str = "the proof") -> Blocks:
    """Return a proof, or if it was not asked for, how to ask."""
    return proof if is_asked else [hint_lines(f"For {what}, add " + setting("proof") + ".")]


def simple_rule_words(rules: Rules) -> str:
    """What the simple rule of a game of turns goes by, and what it leaves out."""
    if not rules.hidden_cards:
        return (
            "The simple rule goes by your total and the other player's. Best play also goes by "
            + "the cards left and " * (not rules.infinite)
            + "whether they have stood."
        )
    return (
        "The simple rule goes by your total and the total of the other player's face-up cards. "
        "Best play also goes by each card and move."
    )


def bounds_words(bounds: tuple[float, float], game: str = "hand") -> str:
    """A sentence on the value. The bounds are rounded outwards, so that they still hold."""
    low, high = (100 * bound for bound in bounds)
    if max(map(abs, bounds)) < _ROUNDING:
        return "With perfect play, the game is even."
    if bounds[1] - bounds[0] < _ROUNDING:
        value = percent(bounds[0], signed=True)
    else:
        decimals = max(1, math.ceil(-math.log10((high - low) / 2)))
        scale = 10**decimals
        ends = (math.floor(low * scale) / scale, math.ceil(high * scale) / scale)
        value = "between " + " and ".join(f"{end:+z.{decimals}f}%" for end in ends)
    return f"With perfect play, the first player's edge is {value} of the stake a {game}."


def uncertain_percent(cost: float, gap: float, within: float = 0.0) -> str:
    """A cost that may be out by half the gap: "about 0.35%", or "under 0.01%".

    An "under" also holds if it is out by `within` more.
    """
    decimals = min(3, max(0, math.floor(-math.log10(100 * max(gap, _ROUNDING)))))
    scale = 10**decimals
    if 100 * cost * scale >= 1 and cost > gap:
        return f"about {100 * cost:.{decimals}f}%"
    most = max(1, math.floor(100 * (cost + gap / 2 + within) * scale) + 1) / scale
    return f"under {most:.{decimals}f}%"


def cost_words(result: Equilibrium, seat: str, rule: str = "This rule") -> str:
    """What a seat's simple rule costs: in edge, or in a race as its chance of winning."""
    cost = (result.rule_costs or {})[seat]
    if result.rules.race_to:
        best = result.edges[ORDINALS.index(seat)]
        return (
            f"{rule} wins {race_chance(best - cost.against_perfect_play)} of races against perfect "
            f"play, and {race_chance(best - cost.against_best_reply)} against an opponent who "
            "knows it."
        )

    def words(amount: float, within: float) -> str:
        # The cut's doubt is a worst case. It is said apart, so that the estimate keeps a digit.
        if (gap := max(result.doubt, within / 10)) <= PROVED:
            return percent(max(0.0, round(amount, 12)))
        shown = uncertain_percent(amount, gap, within + result.doubt / 2)
        is_loose = shown.startswith("about") and within > max(gap, _UNSEEN)
        return shown + f" (at most {rounded_up(amount + result.doubt + within)})" * is_loose

    return (
        f"{rule} gives up {words(cost.against_perfect_play, cost.within)} a "
        f"{game_word(result.rules)} against perfect play, and "
        f"{words(cost.against_best_reply, cost.reply_within)} against an opponent who knows it."
    )


def bluff_lines(result: Equilibrium, seat: str) -> list[str]:
    """A sentence on each of a seat's commonest bluffs."""
    bluffs = (result.bluffs or {}).get(seat, ())
    real = [b for b in bluffs if b.chance >= _RARE and b.share >= _RARE_BLUFF]
    return [_bluff_words(bluff) for bluff in real[:_MOST_BLUFFS]]


def _bluff_words(bluff: Bluff) -> str:
    showing = f"{bluff.showing or 'none'} of it face up"
    often = "always" if bluff.chance > 1 - _RARE else f"{bluff.chance:.0%} of the time"
    return (
        f"On {bluff.total}, with {showing}, it stands {often} "
        f"({100 * bluff.share:.2g}% of all hands)."
    )
