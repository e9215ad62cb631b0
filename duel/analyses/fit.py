"""From a log of someone's hands to a model of them, and a way to beat them."""

import math
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from duel.analyses.lineup import resolve_one
from duel.analyses.options import STANDARD, GameRules
from duel.analyses.rank import exploitability
from duel.analyses.respond import respond
from duel.core.arrays import Array
from duel.core.errors import DuelError, quoted, suggestion
from duel.core.messages import command, setting
from duel.core.options import Option, as_given, checked, one_of, switch
from duel.core.results import Shown
from duel.engines.choose import engine_for
from duel.engines.exact.game import Game
from duel.engines.exact.plans import make_plans
from duel.engines.exact.replies import standing_values, values_of
from duel.engines.interface import Wait
from duel.engines.limits import best_limits, best_pair, hard_and_soft, limits
from duel.engines.solver.charting import Playbook, limit_in_turns
from duel.game.cards import Points, points_of
from duel.game.hands import Logged
from duel.game.policy import Strategy
from duel.game.rules import (
    FIRST,
    SEAT_NAMES,
    SECOND,
    Rules,
    Seat,
    check_two_players,
    other_seat,
    seat_named,
)
from duel.game.strategies import Limit
from duel.opponents import checking
from duel.opponents.belief import LEVELS, Belief, Candidate, Estimate
from duel.opponents.evidence import Evidence
from duel.opponents.models import Prior, left_out_of_models
from duel.reading.logs.doubts import unfinished
from duel.reading.logs.log import read_log

# The reply to a player who is known only up to a sample of possible strategies.

FEWEST_HANDS = 30  # below this, the prior says as much as the log does
WORTH_HAVING = 1e-4  # a smaller gain over optimal is not worth any risk
_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Counterplay:
    """Edges are averages over all the players who might have made the hands.

    In a game of turns nothing is solved: the reply is the simple rule, the `baseline` is the best
    limit against good limits, and the figures that need `optimal` are None. The reply also
    draws wherever what shows makes standing a certain loss, which its edge leaves out.
    """

    seat: str
    strategy: Playbook  # the full reply
    edge: Estimate
    gain: Estimate  # over playing the baseline
    risk: float | None  # its exploitability: the most it can lose beside optimal's guarantee
    simple: str  # the best limit or hard/soft pair
    simple_edge: Estimate
    simple_risk: float | None
    optimal_edge: Estimate | None
    baseline: str  # what to play without a model: "optimal", or in a game of turns a limit
    baseline_edge: Estimate
    recommended: str  # "reply", or the baseline
    reason: str  # "gain", or why not: "few hands", "unsure" or "no gain"
    more_hands: int | None  # to settle it; None if it is settled, or more of the same would not

    @property
    def simple_will_do(self) -> bool:
        """Whether the simple rule gets three quarters of the gain. It can be worse than optimal."""
        return self.edge.value - self.simple_edge.value < self.gain.value / 4


def is_solved_for_fit(rules: Rules) -> bool:
    """Whether best play is a chart, as the models are, and as quick to find as a fit."""
    engine = engine_for(rules)
    return engine.best_play_is_a_chart and engine.solving_time() <= Wait.SECONDS


def counter(
    game: Game, seat: Seat, typical: Strategy, possible: Sequence[Strategy], hands: int
) -> Counterplay:
    """Reply from this seat to the `typical` opponent, and score it against all `possible` ones."""
    rules = game.rules
    solves = is_solved_for_fit(rules)
    if not solves:
        simple, baseline = _best_simple(game, seat, possible), str(best_limits(rules)[seat])
        limit = Limit(*hard_and_soft(resolve_one(simple, rules, seat)))
        reply = limit_in_turns("reply", game, seat, limit)
    else:
        response = respond(typical, rules=rules, seat=SEAT_NAMES[seat])
        reply, baseline = replace(response.strategy, name="reply"), "optimal"
        pair_helps = response.best_pair_edge > response.best_limit_edge + WORTH_HAVING / 10
        simple = response.best_pair if pair_helps else response.best_limit
    mine = [reply, *(resolve_one(name, rules, seat) for name in (simple, baseline))]
    full_edges, simple_edges, baseline_edges = _edges(game, seat, mine, possible)
    gains = full_edges - baseline_edges
    gain = _estimate(gains)
    worthwhile = gain.value > WORTH_HAVING
    settled = hands >= FEWEST_HANDS and (
        gain.low > 0 if worthwhile else gain.high < 5 * WORTH_HAVING
    )
    # The interval narrows with the square root of the hands, until it clears 0.
    needed = hands * (2 * gains.std() / max(gain.value, WORTH_HAVING)) ** 2
    more = math.ceil(max(needed - hands, FEWEST_HANDS - hands, hands / 2))
    if settled:
        reason = "gain" if worthwhile else "no gain"
    else:
        reason = "few hands" if hands < FEWEST_HANDS else "unsure"
    risk, simple_risk = (
        exploitability(each, rules=rules, seat=SEAT_NAMES[seat]) if solves else None
        for each in mine[:2]
    )
    return Counterplay(
        seat=SEAT_NAMES[seat],
        strategy=reply,
        edge=_estimate(full_edges),
        gain=gain,
        risk=risk,
        simple=simple,
        simple_edge=_estimate(simple_edges),
        simple_risk=simple_risk,
        optimal_edge=_estimate(baseline_edges) if solves else None,
        baseline=baseline,
        baseline_edge=_estimate(baseline_edges),
        recommended="reply" if reason == "gain" else baseline,
        reason=reason,
        more_hands=more if reason in ("few hands", "unsure") else None,
    )


def _best_simple(game: Game, seat: Seat, possible: Sequence[Strategy]) -> str:
    """The limit or hard/soft pair with the most edge, on average over the possible opponents."""

    def means(players: list[Strategy]) -> Array:
        return np.asarray(_edges(game, seat, players, possible).mean(axis=1))

    def best_of(players: list[Strategy]) -> tuple[str, float]:
        edges = means(players)
        return players[edges.argmax()].name, float(edges.max())

    limit, limit_edge = best_of(limits(game.rules.limits))
    pair, pair_edge = best_of([best_pair(game.rules, points_of(limit), means)])
    return pair if pair_edge > limit_edge + WORTH_HAVING / 10 else limit


def _edges(game: Game, seat: Seat, mine: list[Strategy], possible: Sequence[Strategy]) -> Array:
    """[my strategy, possible opponent]"""
    theirs = other_seat(seat)
    standing = [standing_values(game, theirs, make_plans(game, [s], seat)) for s in mine]
    ways = len(game.sure_wins[0]) if theirs == SECOND and game.rules.second_sees else 1
    at_once = max(1, _CELLS_AT_ONCE // (ways * len(game.hands[theirs])))
    edges = []
    for start in range(0, len(possible), at_once):
        plans = make_plans(game, possible[start : start + at_once], theirs)
        edges.append([-values_of(plans, values) for values in standing])
    return np.hstack(edges)


def _estimate(sample: Array) -> Estimate:
    mean, (low, high) = float(sample.mean()), np.quantile(sample, LEVELS).tolist()
    return Estimate(value=mean, low=min(low, mean), high=max(high, mean))


MAX_PLAYERS = 200
_POSSIBLE_PLAYERS = 400
_FEW_WITHOUT_CARDS = 0.02  # of the hands: too few to skew the counts of choices
_MISFIT = "No model fits: even the best is unlike these hands."


@dataclass(frozen=True, eq=False, kw_only=True)
class PlayerFit(Shown):
    """One player. Intervals are 95%."""

    player: str
    seat: str
    hands: int
    strategy: str  # the best model, as a name that every command accepts
    parameters: Mapping[str, Estimate]
    models: tuple[Candidate, ...]  # the likeliest first
    fits: bool  # False if even the best model is unlike the hands
    curve: tuple[checking.Point, ...]  # the best model, on every total
    choices: tuple[checking.Observed, ...]  # stands, from hands with cards
    totals: tuple[checking.Observed, ...]  # of all the hands, if any has only its total
    prior: str
    reply: Counterplay | None  # None if the log is in doubt; the notes then say why
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit(Shown):
    """Everyone who was fitted."""

    rules: Rules
    players: Mapping[str, PlayerFit]
    skipped: int  # impossible hands that were passed over
    notes: tuple[str, ...]

    @property
    def hands(self) -> int:
        return sum(player.hands for player in self.players.values())

    @property
    def strategy(self) -> str:
        """The model of the one player."""
        return self._only().strategy

    @property
    def reply(self) -> Counterplay | None:
        """The reply to the one player, or None if the log is in doubt."""
        return self._only().reply

    def _only(self) -> PlayerFit:
        _check_alone(self.players)
        return next(iter(self.players.values()))


def _check_alone(players: Mapping[str, object]) -> None:
    if len(players) > 1:
        raise DuelError(
            f"The log has {len(players):,} players.",
            field="player",
            hint="Pick one with " + setting("player") + ".",
        )


@checked
def fit(
    log: Annotated[
        str | os.PathLike[str],
        Option(as_given("LOG"), "Finished hands: CSV, .xlsx, JSON or chat lines.", argument=True),
    ],
    player: Annotated[str | None, Option(as_given("NAME"), "Fit this player only.")] = None,
    *,
    rules: GameRules = STANDARD,
    seat: Annotated[
        str | None, Option(as_given("first|second"), "Where the logged player sits.")
    ] = None,
    skip_bad: Annotated[
        bool, Option(switch, "Leave out bad hands, and count them.", label="Skip bad hands")
    ] = False,
    eleven: Annotated[
        str | None,
        Option(
            one_of(ace="An ace", jack="A jack"),
            "What a card written as 11 is.",
            label="The card 11",
        ),
    ] = None,
    order: Annotated[
        str | None,
        Option(
            one_of(**{"drawn": "As drawn", "newest-first": "Newest first"}),
            "The order of the cards in a hand.",
            label="Order of cards",
        ),
    ] = None,
    alone: bool = False,
) -> Fit:
    """Fit models to each player in a log, or to one, and find the reply.

    `seat` is where the logged player sits: by default, where the log mostly has them, or first.
    `eleven` ("ace" or "jack") and `order` ("drawn" or "newest-first") settle doubts about the log.
    With `alone`, a log of several players is refused before any is fitted.
    """
    hints = [
        "If the player saw nothing of the others' hands, fit it with "
        + setting("players", 2)
        + " and no seat column.",
        "Then find what beats that model: " + command("respond", "MODEL", players=rules.players),
    ]
    check_two_players(rules, "A model of a player", hints)
    wanted = None if seat is None else seat_named(seat)
    game = Game(rules)
    read = read_log(log, rules, skip_bad=skip_bad, eleven=eleven, order=order)
    players = read.players if player is None else _picked(read.players, player)
    if alone:
        _check_alone(players)
    if len(players) > MAX_PLAYERS:
        raise DuelError(
            f"The log has {len(players):,} players, and at most {MAX_PLAYERS} are fitted at once.",
            field="player",
            hint="Pick one with " + setting("player") + ".",
        )
    fits = {name: _fit_player(game, name, hands, wanted) for name, hands in players.items()}
    notes = (*read.notes, *left_out_of_models(rules))
    return Fit(rules=rules, players=fits, skipped=read.skipped, notes=notes)


def _usual_limit(rules: Rules, seat: Seat) -> Points:
    """The limit that the prior is centred on."""
    if not is_solved_for_fit(rules):
        return best_limits(rules)[seat]
    return points_of(respond("optimal", rules=rules, seat=SEAT_NAMES[seat]).best_limit)


def _picked(players: Mapping[str, Counter[Logged]], wanted: str) -> dict[str, Counter[Logged]]:
    for name, hands in players.items():
        if name.casefold().split() == wanted.casefold().split():
            return {name: hands}
    if list(players) == [""] and wanted.strip().casefold() == "player":
        return dict(players)
    hint = suggestion(wanted, list(players)[:30]) if any(players) else "It names no players."
    raise DuelError(f"The log has no player {quoted(wanted)}.", field="player", hint=hint)


def _in_seat(
    hands: Counter[Logged], rules: Rules, seat: Seat | None
) -> tuple[Seat, Counter[Logged]]:
    seats: Counter[Seat] = Counter()
    for hand, times in hands.items():
        saw = bool(rules.second_sees) and any(field is not None for field in hand.seen)
        if hand.seat is not None or saw:
            seats[SECOND if hand.seat is None else hand.seat] += times
    if seat is None:
        seat = seats.most_common(1)[0][0] if seats else FIRST
    if rules.symmetric or not seats[other_seat(seat)]:
        return seat, hands
    return seat, Counter({hand: n for hand, n in hands.items() if hand.seat != other_seat(seat)})


def _fit_player(game: Game, name: str, logged: Counter[Logged], wanted: Seat | None) -> PlayerFit:
    rules = game.rules
    seat, hands = _in_seat(logged, rules, wanted)
    if not hands:
        who = name or "the player"
        raise DuelError(
            f"The log has no hand that {who} played in the {SEAT_NAMES[seat]} seat.", field="seat"
        )
    evidence = Evidence(game, seat, hands)
    centre = _usual_limit(rules, seat)
    prior = Prior(centre, max(rules.cards), rules.highest, rules.step)
    belief = Belief(evidence, prior)
    models = belief.families()
    winner = resolve_one(str(models[0].strategy), rules, seat)
    curve = checking.points(evidence, checking.standing_curve(evidence, [winner]))
    choices = checking.choices(evidence, winner)
    totals = checking.final_totals(evidence, winner) if evidence.finals.any() else []
    fits = checking.agreement([*choices, *totals]) >= checking.MISFIT
    doubts = list(_doubts(name, hands, evidence, winner, fits))
    notes, reply = list(doubts), None
    if not doubts:
        if fits:
            possible = belief.draws(_POSSIBLE_PLAYERS)
        else:
            notes.append(f"{_MISFIT} The reply rests on the counts for each total instead.")
            possible = checking.curves_from_counts(
                evidence, winner, _POSSIBLE_PLAYERS, belief.random
            )
        average = checking.standing_curve(evidence, possible)
        typical = checking.curve_strategy(name, evidence, average)
        reply = counter(game, other_seat(seat), typical, possible, evidence.telling)
    if left_out := logged.total() - evidence.size:
        notes.append(
            f"Left out, as played in the {SEAT_NAMES[other_seat(seat)]} seat: {left_out:,} hands."
        )
    if evidence.drew_on_target:
        notes.append(
            f"Draws on {rules.highest}, which no model allows for: {evidence.drew_on_target:,}."
        )
    return PlayerFit(
        player=name,
        seat=SEAT_NAMES[seat],
        hands=evidence.size,
        strategy=winner.name,
        parameters=models[0].parameters,
        models=tuple(models),
        fits=fits,
        curve=tuple(curve),
        choices=tuple(choices),
        totals=tuple(totals),
        prior=f"people stop near {centre}, give or take {prior.width:g}",
        reply=reply,
        notes=tuple(notes),
    )


def _doubts(
    name: str, hands: Counter[Logged], evidence: Evidence, model: Strategy, fits: bool
) -> Iterator[str]:
    """Yield each reason to think that the log does not show how this person plays."""
    rules = evidence.rules
    if not fits and evidence.finals.sum() > _FEW_WITHOUT_CARDS * evidence.size:
        yield f"{_MISFIT} Give the cards of every hand, which show each choice."
    if fits and not checking.fairly_dealt(evidence, model):
        yield (
            "The cards are unlike fair deals under these rules. If the log keeps only some hands, "
            "such as the busts, the model is misled."
        )
    if evidence.interrupted and evidence.finals.any():
        yield (
            "Under these rules the opponent's bust cuts long hands short most often, so totals "
            "alone make a player look more cautious than they are. Log the cards."
        )
    finished = Counter({hand: n for hand, n in hands.items() if not hand.cut_short(rules)})
    if doubt := unfinished(name, finished, rules):
        yield doubt
