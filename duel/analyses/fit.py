"""From a log of someone's hands to a model of them, and a way to beat them."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated

from duel.analyses.counter import Counterplay, counter, is_solved_for_fit
from duel.analyses.lineup import resolve_one
from duel.analyses.options import STANDARD, GameRules
from duel.analyses.respond import respond
from duel.basics.notebook import Shown
from duel.basics.options import Option, as_given, checked, one_of, switch
from duel.engines.limits import best_limits
from duel.errors import DuelError, quoted, suggestion
from duel.exact.game import Game
from duel.game.deck import Points, points_of
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEAT_NAMES, SECOND, Seat, other_seat, seat_named
from duel.messages import command, setting
from duel.opponents import checking
from duel.opponents.belief import Belief, Candidate, Estimate
from duel.opponents.evidence import Evidence
from duel.opponents.logged import Logged
from duel.opponents.models import Prior
from duel.reading.logs.doubts import unfinished
from duel.reading.logs.log import read_log
from duel.strategies.policy import Strategy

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
    if rules.players > 2:
        raise DuelError(
            f"A log is fitted for two players, and the rules have {rules.players}.",
            field="players",
            hint=[
                "If the player saw nothing of the others' hands, fit it with "
                + setting("players", 2)
                + " and no seat column.",
                "Then find what beats that model: "
                + command("respond", "MODEL", players=rules.players),
            ],
        )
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
    notes = (*read.notes, *_limits_of_models(rules))
    return Fit(rules=rules, players=fits, skipped=read.skipped, notes=notes)


def _limits_of_models(rules: Rules) -> tuple[str, ...]:
    """What a log and the models leave out of a game of turns."""
    if not rules.in_turns:
        return ()
    notes = [
        "The models go by the player's own total, so the edges hold only if the player ignores "
        "your cards and moves."
    ]
    if not rules.stand_is_final:
        notes.append(
            "A log does not show passes. The model says where the player stops for good, and the "
            "edges suppose that they never draw after a pass."
        )
    if rules.bust_ends:
        notes.append(
            "A hand that the opponent's bust cut short counts as a stand, unless its column seen "
            'says "bust".'
        )
    return tuple(notes)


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
        saw = not rules.in_turns and any(field is not None for field in hand.seen)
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
    prior = Prior(centre, max(rules.cards), rules.target, rules.step)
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
            f"Draws on {rules.target}, which no model allows for: {evidence.drew_on_target:,}."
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
