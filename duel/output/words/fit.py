"""A fitted player and the reply to them, in words."""

from duel.analyses.counter import Counterplay
from duel.analyses.fit import PlayerFit
from duel.game.rules import Rules
from duel.opponents.belief import Estimate
from duel.opponents.checking import Observed
from duel.output.words.common import about

FEWEST_FOR_TABLES = 10  # hands


def _too_few_words(reply: Counterplay) -> str:
    more = reply.more_hands
    advice = f" About {about(more)} more hands should settle it." if more else ""
    return f"That is too few to tell how they play. Play {reply.baseline} for now.{advice}"


def range_words(estimate: Estimate) -> str:
    digits = 4 if estimate.value >= 10 else 3
    value, low, high = (f"{x:.{digits}g}" for x in (estimate.value, estimate.low, estimate.high))
    return value if low == high else f"{value} (95%: {low} to {high})"


def spot_name(row: Observed) -> str:
    return "bust" if row.total is None else f"{'soft ' * row.soft}{row.total}"


def edge_words(edge: float) -> str:
    return f"{edge:+.2%}" if round(edge, 4) else "0.00%"


def interval_words(estimate: Estimate) -> str:
    return f"{edge_words(estimate.low)} to {edge_words(estimate.high)}"


def recommendation(fitted: PlayerFit, rules: Rules) -> str:
    reply = fitted.reply
    if reply is None:
        return "No reply is given, since the log is in doubt. Put it right, and fit it again."
    if fitted.hands < FEWEST_FOR_TABLES:
        return _too_few_words(reply)
    # Where something is seen, a simple rule can be worse than optimal.
    simple_will_do = reply.edge.value - reply.simple_edge.value < reply.gain.value / 4
    choice = f"the reply, or simply {reply.simple}" if simple_will_do else "the full reply"
    choice, usual = reply.simple if rules.in_turns else choice, reply.baseline
    verdict = {
        "gain": f"Play {choice}: the log is long enough to show that this gains.",
        "no gain": f"Play {usual}: there is next to nothing to gain.",
        "unsure": f"Play {usual} for now. The gain may be only luck in the log.",
        "few hands": f"Play {usual} for now. So few choices lean on the prior ({fitted.prior}).",
    }[reply.reason]
    if reply.more_hands is None:
        return verdict
    return f"{verdict} About {about(reply.more_hands)} more hands should settle it."
