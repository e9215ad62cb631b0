"""How a strategy plays, for someone who does not know its name."""

import math

from duel.game.cards import points_of
from duel.game.policy import Policy, Strategy
from duel.game.rules import Rules
from duel.game.strategies import Feel, Limit, Pace, Slips

_NINE_IN_TEN = math.log(9)  # in spreads from the middle of a feel's curve


def habit_words(strategy: Strategy, rules: Rules) -> str:
    """Return a phrase such as "stands on 17 or more". One with no plain habit goes by its name."""
    habits = [_policy_words(policy, rules) for _, policy in strategy.parts]
    if not all(habits):
        return "plays perfectly" if strategy.name == "optimal" else f"plays {strategy.name}"
    if len(habits) == 1:
        return habits[0]
    shares = (f"{float(weight):.0%}" for weight, _ in strategy.parts)
    return "varies: " + "; ".join(map("{} of the time, {}".format, shares, habits))


def _policy_words(policy: Policy, rules: Rules) -> str:
    if isinstance(policy, Limit):
        if policy.hard == policy.soft or not rules.soft_cards:
            return f"stands on {policy.hard} or more"
        return f"stands on hard {policy.hard} or more and on soft {policy.soft} or more"
    if isinstance(policy, Slips) and (meant := _policy_words(policy.meant, rules)):
        slip = "draws anyway" if policy.rash else "makes the other choice"
        return f"{meant}, but {slip} {float(policy.chance):.1%} of the time"
    if isinstance(policy, Feel):
        hard, soft = (_feel_words(x, policy.spread, rules) for x in (policy.hard, policy.soft))
        return f"goes by feel: {hard}" + f"; with a soft hand, {soft}" * (hard != soft)
    if isinstance(policy, Pace):
        return f"goes by this rule: {pace_words(policy, rules)}"
    return ""


def pace_words(pace: Pace, rules: Rules, seat: str = "") -> str:
    """Return a race's rule of thumb as an order to the player, who may be in a known seat."""
    words = f"stop at {pace.hard}" + f" (soft {pace.soft})" * (pace.soft != pace.hard)
    if pace.every:
        points = "point" if pace.every == 1 else f"{pace.every} points"
        words += f", plus 1 for every {points} that you are behind, and less when ahead"
    goal = "a win" if rules.race_ends == "round" and seat == "second" else rules.race_to
    if not pace.sprint:
        return f"{words}; but draw on for {goal} if you would fall short"
    if pace.sprint != rules.race_to or goal == "a win":
        words += f". Once either player has {pace.sprint}, draw on for {goal}"
    return words


def _feel_words(centre: float, spread: float, rules: Rules) -> str:
    """Return the totals outside which a feel is right nine times in ten."""
    middle, width = centre / rules.step - 0.5, _NINE_IN_TEN * spread / rules.step
    low = points_of(min(math.floor(middle - width) * rules.step, rules.highest - rules.step))
    high = points_of(min(math.ceil(middle + width) * rules.step, rules.highest))
    draws = f"nearly always draws on {low} or less, and " * (low > 0)
    return f"{draws}nearly always stands on {high} or more"
