"""The strategies that have names: limits, pairs, mixtures, and players who go by feel or slip."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from duel.core.arrays import Array, Ints
from duel.core.errors import DuelError, quoted
from duel.core.numbers import exact_number
from duel.game.cards import POINTS, Points, as_points, points_between, points_of
from duel.game.hands import Seen
from duel.game.policy import (
    NEVER,
    ByHolders,
    Detail,
    Holdings,
    Policy,
    Strategy,
    Ways,
    seat_by_seat,
    steps_to_win,
)
from duel.game.rules import FIRST, Rules, Seat

# Policies that look only at the score.


@dataclass(frozen=True)
class Limit(Policy):
    """Stand on `hard` or more with a hard hand, and on `soft` or more with a soft one."""

    hard: Points
    soft: Points

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        return hands.score >= np.where(hands.high_aces > 0, self.soft, self.hard)


@dataclass(frozen=True)
class Coin(Policy):
    """Stands with an even chance, and always on the target."""

    is_shown_something: bool  # if so, it must not be made to stand on a certain win

    @property
    def uses_seen(self) -> bool:
        return self.is_shown_something

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        return np.where(hands.score >= hands.rules.highest, 1.0, 0.5)


@dataclass(frozen=True)
class Feel(Policy):
    """A limit blurred by a logistic curve of width `spread`; it always stands on the target."""

    hard: float
    soft: float
    spread: float

    @property
    def rational(self) -> bool:
        return False

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        # It is an even chance midway between the centre and the total below it.
        above = (
            hands.score + hands.rules.step / 2 - np.where(hands.high_aces > 0, self.soft, self.hard)
        )
        with np.errstate(over="ignore"):
            chance = 1 / (1 + np.exp(-above / self.spread))
        return np.where(hands.score >= hands.rules.highest, 1.0, chance)


# Limits that move with the scores of a race.


@dataclass(frozen=True)
class Pace(Policy):
    """A limit that is 1 higher for `every` so many points behind, and as much lower when ahead.

    Once either score is `sprint`, it draws on for the goal. It always stands on a win.
    """

    hard: Points
    soft: Points
    every: int  # 0 if the lead makes no difference
    sprint: int

    @property
    def name(self) -> str:
        return f"pace:{limit_strategy(Limit(self.hard, self.soft)).name},{self.every},{self.sprint}"

    @property
    def uses_seen(self) -> bool:
        return True

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        """Its play at the start of the race."""
        start: Array = next(self.by_scores(hands, FIRST, np.zeros((1, 2), dtype=np.intp))).stand[0]
        return start

    def by_scores(self, hands: Holdings, seat: Seat, scores: Ints) -> Iterator[Ways]:
        hard, soft = self._limits_at(hands.rules, seat, scores)
        width = soft.max() + 1
        keys = hard * width + soft
        used = np.bincount(keys) > 0
        limits = np.stack(np.divmod(np.flatnonzero(used), width), axis=1)
        by_hand = limits[:, np.minimum(hands.high_aces, 1)]
        yield Ways(hands.in_steps(hands.score) >= by_hand, (used.cumsum() - 1)[keys])

    def _limits_at(self, rules: Rules, seat: Seat, scores: Ints) -> Ints:
        """The limits in steps, as [hard or soft, pair of scores]."""
        mine, theirs = scores.T
        every = rules.steps(self.every)
        more = (
            rules.steps(1) * ((2 * (theirs - mine) + every) // (2 * every)) if every else 0 * mine
        )
        limits = np.add.outer([rules.steps(self.hard), rules.steps(self.soft)], more)
        to_win = steps_to_win(rules, seat, scores)
        to_goal = np.where(to_win < NEVER, to_win, rules.steps(rules.race_to or 0) - mine)
        sprints = np.maximum(mine, theirs) >= rules.steps(self.sprint)
        limits = np.minimum(np.maximum(limits, to_goal * sprints), to_win)
        within: Ints = limits.clip(1, rules.steps(rules.highest))
        return within


# Any strategy, played carelessly.


@dataclass(frozen=True)
class Slips(Policy):
    """A policy whose every choice goes the other way with some chance, except on the target."""

    meant: Policy
    chance: float | Fraction  # as a float, 1 - 0.07 is not quite 0.93
    rash: bool = False  # only a stand slips, so it never stands where it meant to draw

    @property
    def detail(self) -> Detail:
        return self.meant.detail

    @property
    def uses_seen(self) -> bool:
        return self.meant.uses_seen

    @property
    def rational(self) -> bool:
        return self.meant.rational

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        return self._slipped(self.meant.stand(hands, seen), hands)

    def by_scores(self, hands: Holdings, seat: Seat, scores: Ints) -> Iterator[Ways]:
        if not self.uses_seen:
            return super().by_scores(hands, seat, scores)
        meant = self.meant.by_scores(hands, seat, scores)
        return (Ways(self._slipped(stand, hands), way_of) for stand, way_of in meant)

    def _slipped(self, meant: Array, hands: Holdings) -> Array:
        chance = _blurred(meant, self.chance, self.rational, self.rash)
        return np.where(hands.score >= hands.rules.highest, 1.0, chance)

    def portable(self) -> Policy:
        return replace(self, meant=self.meant.portable())

    def describe_gap(self, hands: Holdings, hand: int, seen: Seen) -> str:
        return self.meant.describe_gap(hands, hand, seen)


def slipping(name: str, strategy: Strategy, chance: Fraction, rash: bool = False) -> Strategy:
    """The strategy with slips. A mixture still picks its part first, and then slips in it."""
    from duel.game.charts import Script

    def slips(policy: Policy) -> Policy:
        if isinstance(policy, ByHolders):
            return ByHolders(tuple(map(slips, policy.policies)))
        if not isinstance(policy, Script):
            return Slips(policy, chance, rash)
        chances = _blurred(policy.chances, chance, rational=False, rash=rash)
        return replace(policy, chances=chances, usual=slips(policy.usual), optimal_for=None)

    def careless(meant: Strategy) -> Strategy:
        return Strategy(name, tuple((weight, slips(policy)) for weight, policy in meant.parts))

    return seat_by_seat(careless, strategy)


def _blurred(stand: Array, chance: float | Fraction, rational: bool, rash: bool) -> Array:
    """Chances of standing after slips. If `rational`, each is the float nearest its fraction."""
    to_stand = 0 * chance if rash else chance
    keeps, slips = (np.asarray(x, dtype=float) for x in (1 - chance, to_stand))
    if stand.dtype == bool:
        return np.where(stand, keeps, slips)
    blurred: Array = stand * keeps + (1 - stand) * slips
    if rational:
        for value in set(stand[(stand > 0) & (stand < 1)].tolist()):
            meant = Fraction(value).limit_denominator(10**7)
            blurred[stand == value] = meant * (1 - chance) + (1 - meant) * to_stand
    return blurred


# Reads the names of limits, pairs, mixtures, and players who slip or go by feel.

FORMS = (
    "17, 15..19, 17/19, mix:16=0.3,17=0.7, feel:17,1, slip:17,0.05, random, optimal, or a chart "
    "file"
)
MOST_NESTED = 20
_SLIPS = ("slip:", "rash:")

Lookup = Callable[[str], Strategy]

_LIMIT = re.compile(rf"(-?{POINTS})(?:/(-?{POINTS}))?")
_RANGE = re.compile(rf"(-?{POINTS})\.\.(-?{POINTS})")
_PART = re.compile(r"(?P<inner>.*?)(?:=(?P<weight>[^=,]*)(?P<more>,|$)|$)", re.DOTALL)


def parse_name(text: str, rules: Rules, lookup: Lookup | None = None) -> list[Strategy] | None:
    """The strategies that a name stands for, or None if it has none of these forms.

    `lookup` finds a strategy named inside `mix` or `slip`; without it, that is a limit or a pair.
    """
    name = _tidy(text)
    lookup = lookup or (lambda inner: limit_strategy(_limit(_tidy(inner), rules)))
    if name == "random":
        return [Strategy.of(name, Coin(bool(rules.second_sees or rules.race_to)))]
    if _LIMIT.fullmatch(name):
        return [limit_strategy(_limit(name, rules), paired="/" in name)]
    if ends := _RANGE.fullmatch(name):
        low, high = (_limit(end, rules).hard for end in ends.groups())
        if low > high:
            raise DuelError(f"The range {name} runs backwards. Write {high}..{low}.")
        totals = points_between(low, high, rules.step)
        return [limit_strategy(Limit(total, total)) for total in totals]
    if name.startswith("mix:"):
        return [_mixture(text, lookup)]
    if name.startswith("feel:"):
        return [Strategy.of(name, _feel(name, rules))]
    if name.startswith("pace:"):
        return [Strategy.of(name, _pace(name, rules))]
    if name.startswith(_SLIPS):
        return [_slips(text, lookup)]
    return None


def limit_strategy(limit: Limit, paired: bool = False) -> Strategy:
    paired = paired or limit.soft != limit.hard
    return Strategy.of(f"{limit.hard}/{limit.soft}" if paired else str(limit.hard), limit)


def parse_weight(text: str) -> Fraction | None:
    """Return a number from 0 up, written like 0.3, 30% or 1/3; or None if it is not one."""
    number = exact_number(text)
    return None if number is None or number < 0 else number


def _limit(name: str, rules: Rules) -> Limit:
    written = _LIMIT.fullmatch(name)
    if written is None:
        raise DuelError(f"{quoted(name)} is not a limit (17) or a hard/soft pair (17/19).")
    hard, soft = points_of(written[1]), points_of(written[2] or written[1])
    if max(hard, soft) > rules.highest:
        end = "the most that a hand can be worth" if rules.target == "none" else "the target"
        raise DuelError(f"The limit {max(hard, soft)} is past {end}, {rules.highest}.")
    if min(hard, soft) < rules.step:
        raise DuelError(f"The limit {min(hard, soft)} is too low: limits start at {rules.step}.")
    if hard % rules.step or soft % rules.step:
        raise DuelError(f"Unknown strategy {quoted(name)}: every total in this game is whole.")
    return Limit(hard, soft)


def _tidy(text: str) -> str:
    return re.sub(r" ?(\.\.|[/:,=%]) ?", r"\1", " ".join(text.lower().split()))


def _as_written(text: str, strategy: Strategy) -> str:
    """A name inside another. That of a file keeps its capitals and spaces."""
    return strategy.name if _tidy(strategy.name) == _tidy(text) else _tidy(text)


def _mixture(text: str, lookup: Lookup) -> Strategy:
    name, listed = _tidy(text), []
    for part in _PART.finditer(text.partition(":")[2]):
        if "mix:" in _tidy(part["inner"]):
            raise DuelError(f"{quoted(name)} has a mixture inside it. List all the parts in one.")
        weight = parse_weight(_tidy(part["weight"] or ""))
        if weight is None:
            raise DuelError(
                f"In the mixture {quoted(name)}, {quoted(part[0].strip(' ,'))} needs a weight of 0 "
                "or more. Write it like mix:16=0.3,17=0.7."
            )
        listed.append((part["inner"].strip(), _tidy(part["weight"]), weight))
        if not part["more"]:
            break
    total = sum(weight for *_, weight in listed)
    if total == 0:
        raise DuelError(f"The weights of the mixture {quoted(name)} are all 0.")
    # Whole numbers are odds, as in 16=1,17=3. Chances that miss 1 by more than rounding are a slip.
    if abs(total - 1) > Fraction(1, 100) and re.search(r"=[-+]?[0-9]*[./%e]", name):
        raise DuelError(
            f"The weights of the mixture {quoted(name)} sum to {float(total):g}, not 1."
        )
    names: list[str] = []
    strategies: list[Strategy] = []
    for inner, weight_text, _ in listed:
        strategy = lookup(inner)
        if any(strategy.parts == earlier.parts for earlier in strategies):
            raise DuelError(f"The mixture {quoted(name)} names {quoted(inner)} twice.")
        strategies.append(strategy)
        names.append(f"{_as_written(inner, strategy)}={weight_text}")

    def mixed(*sources: Strategy) -> Strategy:
        parts: dict[Policy, Fraction] = {}
        for (*_, weight), source in zip(listed, sources, strict=True):
            for share, policy in source.parts:
                parts[policy] = parts.get(policy, 0) + share * weight / total
        chances = tuple((weight, policy) for policy, weight in parts.items() if weight)
        return Strategy(f"mix:{','.join(names)}", chances)

    return seat_by_seat(mixed, *strategies)


def _slips(text: str, lookup: Lookup) -> Strategy:
    kind = _tidy(text).partition(":")[0]
    inner, _, chance_text = (piece.strip() for piece in text.partition(":")[2].rpartition(","))
    chance = parse_weight(_tidy(chance_text))
    if not inner or chance is None or chance > 1:
        raise DuelError(
            f"Cannot read {quoted(_tidy(text))}. Write {kind}:STRATEGY,CHANCE with a chance from 0 "
            f"to 1, such as {kind}:17,0.05 or {kind}:optimal,0.1."
        )
    if sum(map(_tidy(text).count, _SLIPS)) > MOST_NESTED and _tidy(inner).startswith(_SLIPS):
        raise DuelError(f"{quoted(text)} has over {MOST_NESTED} slips, one inside another.")
    meant = lookup(inner)
    name = f"{kind}:{_as_written(inner, meant)},{_tidy(chance_text)}"
    return slipping(name, meant, chance, rash=kind == "rash")


def _pace(name: str, rules: Rules) -> Pace:
    if not rules.race_to:
        raise DuelError(f"{quoted(name)} goes by the scores of a race, and this game is not one.")
    limit, *rest = name.removeprefix("pace:").split(",")
    if len(rest) != 2 or not all(isinstance(as_points(word), int) for word in rest):
        raise DuelError(
            f"Cannot read {quoted(name)}. Write pace:LIMIT,EVERY,SPRINT with whole numbers, such "
            "as pace:21,8,71."
        )
    usual, (every, sprint) = _limit(limit, rules), (int(points_of(word)) for word in rest)
    return Pace(usual.hard, usual.soft, every, min(sprint, rules.race_to))


def _feel(name: str, rules: Rules) -> Feel | Limit:
    try:
        centres, spread_text = name.removeprefix("feel:").replace("½", ".5").split(",")
        hard_text, paired, soft_text = centres.partition("/")
        hard, soft, spread = map(
            float, (hard_text, soft_text if paired else hard_text, spread_text)
        )
    except ValueError:
        raise DuelError(
            f"Cannot read {quoted(name)}. Write feel:CENTRE,SPREAD, such as feel:17,1, or "
            "feel:17/19,1 for another centre on soft hands."
        ) from None
    if not (math.isfinite(spread) and spread >= 0):
        raise DuelError(f"The spread in {quoted(name)} must be a number, 0 or more.")
    # A centre may pass the target a little: such a player still draws on most hands just below it.
    if not all(0 <= centre <= rules.highest + 1 for centre in (hard, soft)):
        raise DuelError(
            f"The centre in {quoted(name)} is below 0 or past the target, {rules.highest}."
        )
    if spread == 0:
        nearest = (rules.points(math.ceil(centre / rules.step - 0.5)) for centre in (hard, soft))
        return Limit(*(min(total, rules.highest) for total in nearest))
    return Feel(hard, soft, spread)
