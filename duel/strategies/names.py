"""Reads the names of limits, pairs, mixtures, and players who slip or go by feel."""

import math
import re
from fractions import Fraction

from duel.basics.numbers import exact_number
from duel.errors import DuelError, quoted
from duel.game.deck import POINTS, points_between, points_of
from duel.game.rules import Rules
from duel.strategies.policy import Strategy
from duel.strategies.totals import Feel, Limit, Slips

FORMS = "17, 15..19, 17/19, mix:16=0.3,17=0.7, feel:17,1, slip:17,0.05, optimal, or a chart file"

_LIMIT = re.compile(rf"(-?{POINTS})(?:/(-?{POINTS}))?")
_RANGE = re.compile(rf"(-?{POINTS})\.\.(-?{POINTS})")


def parse_name(text: str, rules: Rules) -> list[Strategy] | None:
    """The strategies that a name stands for, or None if it has none of these forms."""
    name = re.sub(r" ?(\.\.|[/:,=%]) ?", r"\1", " ".join(text.lower().split()))
    if _LIMIT.fullmatch(name):
        return [limit_strategy(_limit(name, rules), paired="/" in name)]
    if ends := _RANGE.fullmatch(name):
        low, high = (_limit(end, rules).hard for end in ends.groups())
        if low > high:
            raise DuelError(f"The range {name} runs backwards. Write {high}..{low}.")
        totals = points_between(low, high, rules.step)
        return [limit_strategy(Limit(total, total)) for total in totals]
    if name.startswith("mix:"):
        return [_mixture(name, rules)]
    if name.startswith("feel:"):
        return [Strategy.of(name, _feel(name, rules))]
    if name.startswith("slip:"):
        return [Strategy.of(name, _slips(name, rules))]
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
    if max(hard, soft) > rules.target:
        raise DuelError(f"The limit {max(hard, soft)} is past the target, {rules.target}.")
    if min(hard, soft) < rules.step:
        raise DuelError(f"The limit {min(hard, soft)} is too low: limits start at {rules.step}.")
    if hard % rules.step or soft % rules.step:
        raise DuelError(f"Unknown strategy {quoted(name)}: every total in this game is whole.")
    return Limit(hard, soft)


def _mixture(name: str, rules: Rules) -> Strategy:
    parts: dict[Limit, Fraction] = {}
    for part in name.removeprefix("mix:").split(","):
        limit_name, _, weight_text = part.partition("=")
        weight = parse_weight(weight_text)
        if weight is None:
            raise DuelError(
                f"In the mixture {quoted(name)}, {quoted(part)} needs a weight of 0 or more. "
                "Write it like mix:16=0.3,17=0.7."
            )
        limit = _limit(limit_name, rules)
        if limit in parts:
            raise DuelError(f"The mixture {quoted(name)} names {limit_name} twice.")
        parts[limit] = weight
    total = sum(parts.values())
    if total == 0:
        raise DuelError(f"The weights of the mixture {quoted(name)} are all 0.")
    # Whole numbers are odds, as in 16=1,17=3. Chances that miss 1 by more than rounding are a slip.
    if abs(total - 1) > Fraction(1, 100) and re.search(r"=[-+]?[0-9]*[./%e]", name):
        raise DuelError(
            f"The weights of the mixture {quoted(name)} sum to {float(total):g}, not 1."
        )
    return Strategy(
        name, tuple((weight / total, limit) for limit, weight in parts.items() if weight)
    )


def _slips(name: str, rules: Rules) -> Slips:
    limit_name, _, chance_text = name.removeprefix("slip:").partition(",")
    chance = parse_weight(chance_text)
    if chance is None or chance > 1:
        raise DuelError(
            f"Cannot read {quoted(name)}. Write slip:LIMIT,CHANCE with a chance from 0 to 1, such "
            "as slip:17,0.05."
        )
    return Slips(_limit(limit_name, rules), chance)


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
    if not all(0 <= centre <= rules.target + 1 for centre in (hard, soft)):
        raise DuelError(
            f"The centre in {quoted(name)} is below 0 or past the target, {rules.target}."
        )
    if spread == 0:
        nearest = (rules.points(math.ceil(centre / rules.step - 0.5)) for centre in (hard, soft))
        return Limit(*(min(total, rules.target) for total in nearest))
    return Feel(hard, soft, spread)
