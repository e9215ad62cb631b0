"""Sets of rules side by side, each under best play."""

import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import product
from typing import Annotated, Any

from duel.analyses.lineup import StrategyLike, checked_one, resolve_one
from duel.analyses.options import strategy_name
from duel.core.arrays import Array, standard_error
from duel.core.errors import DuelError, TooLargeError, quoted
from duel.core.messages import setting
from duel.core.options import Option, as_given, checked, options_of
from duel.core.results import Shown
from duel.engines.accuracy import Accuracy, accuracy_notes, between, never_negative, to_within
from duel.engines.choose import engine_for
from duel.engines.interface import EXACT, BestPlay, Engine, Opposition, Profile
from duel.engines.limits import best_limits, best_pair, limits
from duel.game.cards import as_points, points_between, points_of
from duel.game.policy import Strategy
from duel.game.rules import FIRST, ORDINALS, SEATS, SECOND, Rules
from duel.reading.rules import load_rules

# One game for each value of a rule, such as every target from 19 to 23.

MAX_COMPARED = 20
RulesLike = Rules | str | os.PathLike[str]
Varied = dict[str, tuple[str, ...]]  # rule → the names of its values


def swept(
    games: Sequence[tuple[str, RulesLike]], vary: Mapping[str, object]
) -> tuple[list[tuple[str, Rules]], Varied]:
    """Each game under each combination of values; and the rules that have several.

    The rule with the most values comes last, and changes fastest.
    """
    if not isinstance(vary, Mapping):
        raise DuelError(
            setting("vary") + f" must map rules to their values, not {quoted(vary)}.", field="vary"
        )
    values = {key: _values(key, given) for key, given in vary.items()}
    values = dict(sorted(values.items(), key=lambda item: len(item[1])))
    varied = {key: tuple(named) for key, named in values.items() if len(named) > 1}
    games = games or [("", Rules())]
    count = len(games) * math.prod(map(len, values.values()))
    if not 2 <= count <= MAX_COMPARED:
        raise DuelError(
            f"Give from 2 to {MAX_COMPARED} sets of rules to compare, not {count}.",
            hint=[
                "Name presets or files.",
                "Or give a rule several values, such as " + setting("target", "19..23") + ".",
            ],
        )
    found = []
    for (name, game), names in product(games, product(*values.values())):
        chosen = dict(zip(values, names, strict=True))
        parts = [name] * (len(games) > 1) + [f"{key} {chosen[key]}" for key in varied]
        changes = {key: values[key][each] for key, each in chosen.items()}
        found.append((", ".join(parts), _changed(game, changes)))
    return found, varied


def _changed(game: RulesLike, changes: Mapping[str, object]) -> Rules:
    if not isinstance(game, Rules):
        return load_rules(game, **changes)
    keys = {field.name: getattr(game, field.name) for field in fields(game)}
    return load_rules(None, **{**keys, **changes})


def _values(key: str, given: object) -> dict[str, object]:
    """The values of a rule, by their names."""
    listed: Iterable[object] = [given]
    if isinstance(given, str):
        listed = _typed(key, given)
    elif isinstance(given, Iterable) and not isinstance(given, Mapping):
        listed = given
    named: dict[str, object] = {}
    for value in listed:
        if (name := _name(value)) in named:
            raise DuelError(
                setting(key) + f" is given {quoted(name)} twice.",
                field=key,
                hint="Give each value once.",
            )
        named[name] = value
        if len(named) > MAX_COMPARED:
            raise DuelError(
                setting(key) + f" has over {MAX_COMPARED} values, the most games to compare.",
                field=key,
            )
    return named


def _name(value: object) -> str:
    if isinstance(value, tuple | list):
        value = ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool | None) else str(value) or "none"


def _typed(key: str, text: str) -> Iterable[object]:
    """The values in text such as "19..23", "1,2,inf" or "none or bust,count"."""
    declared = options_of(Rules).get(key)
    if declared and declared.option.parse.several:
        parts = re.split(r"\s+or\s+", text.strip())
        yield from ("" if part.lower() == "none" else part for part in parts)
        return
    for part in map(str.strip, re.split(r",|\s+or\s+", text)):
        yield from _range(key, part) if ".." in part else [part]


def _range(key: str, text: str) -> Iterable[object]:
    low, high = (as_points(end.strip()) for end in text.split("..", 1))
    if low is None or high is None or low > high:
        raise DuelError(
            "A range for "
            + setting(key)
            + f" runs from a number up to another, such as 2..5; not {quoted(text)}.",
            field=key,
        )
    # One value too many is enough to have a long range refused.
    return points_between(low, min(high, low + MAX_COMPARED), 0.5 if (high - low) % 1 else 1)


@dataclass(frozen=True, kw_only=True)
class SeatSummary:
    """One seat against the others' best play. Costs are edge lost beside `optimal`."""

    edge: float
    win: float
    bust: float
    cards: float  # held at the end of a hand, on average
    simple: str  # the limit or hard/soft pair that costs least
    simple_cost: float | None  # None where the game is not solved
    careless: str
    careless_cost: float


@dataclass(frozen=True, kw_only=True)
class GameSummary(Accuracy[tuple[float, ...]], Shown):
    """One set of rules when all play `optimal`. `stderr` is that of each seat's edge.

    If the game is not `solved`, all play the nearest thing, such as their best limit. `value` is
    then the edge of that play, and a careless player's cost is beside the best limit.
    """

    name: str
    rules: Rules
    value: float  # the first player's edge
    draw: float  # among three or more, the chance that the pot is shared
    first: SeatSummary
    second: SeatSummary
    solved: bool = True
    later: tuple[SeatSummary, ...] = ()  # the third seat and on
    notes: tuple[str, ...] = ()
    careless_stderr: tuple[float, ...] | None = None  # of each seat's `careless_cost`

    @property
    def seats(self) -> tuple[SeatSummary, ...]:
        return (self.first, self.second, *self.later)

    @property
    def unfairness(self) -> float:
        """The edge of the seat that is ahead."""
        return max(seat.edge for seat in self.seats)

    @property
    def unfairness_bounds(self) -> tuple[float, float]:
        """The least and the most that the seat ahead gains under best play."""
        if not self.bounds:
            return self.unfairness, self.unfairness
        low, high = self.bounds
        return max(low, -high, 0.0), max(high, -low)

    @property
    def seat_ahead(self) -> str:
        """The seat with the highest edge."""
        return ORDINALS[[seat.edge for seat in self.seats].index(self.unfairness)]

    @property
    def skill(self) -> float:
        """The reward for skill: what a careless player loses, averaged over the seats."""
        return sum(seat.careless_cost for seat in self.seats) / len(self.seats)

    @property
    def largest_stderr(self) -> float:
        """Of a seat's edge; 0 unless the game is simulated."""
        return max(self.stderr or [0.0])


@dataclass(frozen=True, kw_only=True)
class Comparison(Shown):
    """The games in the order given. `varied` has the rules that take several values, with those."""

    games: tuple[GameSummary, ...]
    fairest: tuple[str, ...] = ()  # the names of those closest to even, or not clearly further
    varied: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)

    @property
    def fairest_games(self) -> tuple[GameSummary, ...]:
        return tuple(game for game in self.games if game.name in self.fairest)

    @property
    def by_skill(self) -> list[GameSummary]:
        """The games, from the one that rewards skill least."""
        return sorted(self.games, key=lambda game: game.skill)


@checked
def compare(
    games: Annotated[
        Iterable[RulesLike] | Mapping[str, RulesLike],
        Option(as_given("RULES"), "Presets or rules files.", argument=True, repeats=True),
    ] = (),
    *,
    careless: Annotated[
        "StrategyLike | None",
        Option(strategy_name, "The careless player; by default, one who goes by feel."),
    ] = None,
    vary: Mapping[str, object] | None = None,
) -> Comparison:
    """Solve each game outright and describe it. A game is a `Rules`, a rules file or a preset.

    `vary` sets rules in every game, or in the standard one if none is named. Where it gives
    several values, as in `{"target": range(19, 24)}`, there is a game for each.

    By default the `careless` player goes by feel around the best limit, with a spread of a tenth
    of the largest card.
    """
    if isinstance(games, Mapping):
        named = list(games.items())
    else:
        listed = games if isinstance(games, Iterable) and not isinstance(games, str) else [games]
        named = [(str(game), game) for game in listed]
    loaded, varied = swept(named, {} if vary is None else vary)
    for _, rules in loaded:
        engine_for(rules).check_size()  # before any is solved; and so is a bad name refused
        if careless is not None:
            for seat in range(rules.players):
                checked_one(careless, rules, seat)
    found = tuple(_summary(name, rules, careless) for name, rules in loaded)
    least = min(found, key=lambda game: game.unfairness_bounds[1])
    fairest = tuple(
        game.name
        for game in found
        if game.unfairness_bounds[0] - least.unfairness_bounds[1]
        < 1e-12 + 2 * math.hypot(game.largest_stderr, least.largest_stderr)
    )
    return Comparison(games=found, fairest=fairest, varied=varied)


def _summary(name: str, rules: Rules, careless: "StrategyLike | None") -> GameSummary:
    engine, seats = engine_for(rules), range(rules.players)
    profile, notes, best, known = _best_known(engine)
    scores = engine.figures_by_seat(profile)  # together, so that simulated edges add up to 0
    edges = best.edges if best else scores.figures.edge.tolist()
    named = [None if careless is None else resolve_one(careless, rules, seat) for seat in seats]
    alike = rules.symmetric and all(each == named[FIRST] for each in named)
    summaries, errors, cuts = [], [], [scores.accuracy.within or 0]
    for seat in seats[: 1 if alike else None]:
        facing = engine.opposition(seat, profile, [*filter(None, (profile[seat], named[seat]))])
        edge, win = round(edges[seat], 14) + 0.0, float(scores.figures.win[seat])
        doubt = known.doubt if best else None
        summary, error = _seat(rules, facing, profile[seat], edge, win, doubt, named[seat])
        summaries += [summary] * (len(seats) if alike else 1)
        errors += [error] * (len(seats) if alike else 1)
        cuts.append(facing.accuracy.within or 0)
    accuracy, cut = scores.accuracy if known.exact else known, to_within(max(cuts))
    accuracy = replace(accuracy, exact=accuracy.exact and cut.exact, within=cut.within)
    return GameSummary(
        **accuracy.with_stderr(tuple(scores.stderr().tolist())),
        name=name,
        rules=rules,
        value=summaries[FIRST].edge,
        draw=max(0.0, round(1 - float(scores.figures.win.sum()), 14)),
        first=summaries[FIRST],
        second=summaries[SECOND],
        later=tuple(summaries[2:]),
        solved=best is not None,
        notes=(*notes, *accuracy_notes(replace(facing.accuracy, within=cut.within), decimals=3)),
        careless_stderr=tuple(errors) if accuracy.simulated else None,
    )


def _best_known(engine: Engine) -> tuple[Profile, tuple[str, ...], BestPlay | None, Accuracy[Any]]:
    """What all play, notes on it, best play if it is that, and how well the value is known."""
    try:
        profile, notes, *_ = engine.nearest_to_optimal(FIRST)
    except TooLargeError:  # the best replies to the best limits still set bounds on the value
        profile = tuple(limits(best_limits(engine.rules)))
        first, second = (engine.opposition(seat, profile).best_edge().item() for seat in SEATS)
        return profile, (), None, between(-second, first)
    if notes:
        return profile, notes, None, EXACT
    best = engine.best_play()
    return profile, (), best, best.accuracy if best.accuracy.doubt else EXACT


def _seat(
    rules: Rules,
    facing: Opposition,
    player: Strategy,
    edge: float,
    win: float,
    doubt: float | None,
    careless: Strategy | None,
) -> tuple[SeatSummary, float]:
    """One seat, and the standard error of the careless player's cost there.

    `doubt` is how far the edge may be from that of best play; None if the game is not solved.
    """

    def means(players: list[Strategy]) -> Array:
        return facing.scores(players).mean(axis=-1)  # type: ignore[no-any-return]

    def best_of(players: list[Strategy]) -> Strategy:
        return players[int((edge - means(players)).round(14).argmin())]

    def cost(of: float) -> float:
        slack = (doubt or 0) + (facing.accuracy.within or 0)
        return never_negative("a cost", round(edge - of, 14), slack)

    limit = best_of(limits(rules.limits))
    simple = best_of([limit, best_pair(rules, points_of(limit.name), means, facing.slow_to_score)])
    by_feel = f"feel:{limit.name},{max(rules.cards) / 10:g}"
    careless = careless or resolve_one(by_feel, rules, FIRST)
    batches = facing.scores([simple, careless])
    simple_edge, careless_edge = batches.mean(axis=-1).tolist()
    bust, cards = facing.bust_and_cards(player)
    summary = SeatSummary(
        edge=edge,
        win=win,
        bust=max(0.0, round(bust, 14)),
        cards=cards,
        simple=simple.name,
        simple_cost=None if doubt is None else cost(simple_edge),
        careless=careless.name,
        careless_cost=simple_edge - careless_edge if doubt is None else cost(careless_edge),
    )
    return summary, float(standard_error(batches[0] - batches[1]))
