"""A casino table's rules, and what was found about it, in a player's words."""

from __future__ import annotations

import math
from collections import Counter
from typing import TYPE_CHECKING, Any

from duel import casino
from duel.casino.rules import JOKERS, Rules
from duel.output.words.common import plural

if TYPE_CHECKING:
    from duel.analyses.casino.shoe_figures import AtCount

_PHRASES: dict[str, dict[Any, str]] = {
    "h17": {False: "dealer stands on soft 17", True: "dealer hits soft 17"},
    "double": {
        "any": "double on any two cards",
        "9-11": "double on 9 to 11 only (aces as 1)",
        "10-11": "double on 10 or 11 only (aces as 1)",
    },
    "das": {False: "no double after a split", True: "double after a split"},
    "resplit_aces": {False: "no resplitting aces", True: "resplit aces"},
    "hit_split_aces": {False: "one card to a split ace", True: "hit split aces"},
    "surrender": {"none": "no surrender", "late": "late surrender", "early": "early surrender"},
    "peek": {False: "no peek for blackjack", True: "dealer peeks for blackjack"},
    "tied_blackjack": {
        "push": "a tied blackjack pushes",
        "wins": "a tied blackjack wins",
        "loses": "a tied blackjack loses",
    },
}
_VARIANTS = {
    "standard": "Rules",
    "double-exposure": "Double Exposure (both dealer cards show, and the dealer wins ties)",
    "joker": f"Joker blackjack ({JOKERS} wild jokers in each deck, for the player only)",
}
_WAYS = {"chart": "the best chart", "dealer": "the dealer's rule", "your chart": "your chart"}
_RARE = 0.001
_CLEAR = 2  # standard errors


def table_rule_words(rule: str, value: Any) -> str:
    """One key of the rules with its value: "dealer hits soft 17"."""
    if rule == "decks":
        return "infinite deck" if value == "inf" else plural(value, "deck")
    if rule == "split_hands":
        limit = "without limit" if value == "inf" else f"to {value} hands"
        return "no splitting" if value == 1 else f"split {limit}"
    if rule == "blackjack":
        return f"blackjack pays {value}"
    return _PHRASES[rule][value]


def table_words(rules: Rules) -> str:
    """A sentence with every rule that bears on the game."""
    splits = rules.most_hands(2)
    bears = {
        "decks": True,
        "h17": True,
        "blackjack": True,
        "tied_blackjack": rules.exposed or rules.tied_blackjack != "push",
        "double": True,
        "das": splits > 1,
        "split_hands": True,
        "resplit_aces": splits > 2,
        "hit_split_aces": splits > 1,
        "surrender": True,
        "peek": not rules.exposed,
    }
    values = vars(rules) | {"blackjack": "{}:{}".format(*rules.payout.as_integer_ratio())}
    phrases = ", ".join(table_rule_words(rule, values[rule]) for rule in bears if bears[rule])
    return f"{_VARIANTS[rules.variant]}: {phrases}.{_removed_words(rules)}"


def dealer_words(rules: Rules) -> str:
    """A sentence with the rules that bear on the dealer's hand."""
    phrases = f"{table_rule_words('decks', rules.decks)}, {table_rule_words('h17', rules.h17)}"
    return f"Rules: {phrases}{' and discards jokers' * rules.jokers}.{_removed_words(rules)}"


def _removed_words(rules: Rules) -> str:
    gone = Counter(str(rules.removed).split())
    cards = ", ".join(card + f" ({copies} times)" * (copies > 1) for card, copies in gone.items())
    return f" Gone from the shoe: {cards}." if gone else ""


def edge_words(house_edge: float) -> str:
    """A clause: "the house edge is 0.4029% of the first bet"."""
    ahead = ", so the player is ahead" if house_edge < 0 else ""
    return f"the house edge is {house_edge:.4%} of the first bet{ahead}"


def chance_cell(chance: float) -> str:
    """Per cent without the sign, and a dash for what cannot happen."""
    return f"{chance * 100:.2f}" if chance > 1e-14 else "-"


def turning_words(result: casino.Removal) -> str:
    if result.turning_share is None:
        ahead = "player" if result.tens[-1].player_edge > 0 else "house"
        return f"The edge does not turn in this range: with the most tens, the {ahead} is ahead."
    shoe = result.rules.shoe
    return (
        f"The edge turns to the player once tens are {result.turning_share:.1%} of the shoe; they "
        f"start at {shoe[10] / sum(shoe.values()):.1%}."
    )


def common_counts(result: casino.Simulation, most: int | None = None) -> dict[int, AtCount]:
    """The counts that are not rare, in order; the commonest, if there are too many."""
    ranked = sorted(result.by_count.items(), key=lambda item: -item[1].frequency)[:most]
    return {count: at for count, at in sorted(ranked) if at.frequency >= _RARE}


def simulation_setting(result: casino.Simulation) -> str:
    """Sentences on who played, how, and from what shoe."""
    way = _WAYS.get(result.play, f"the chart in {result.play}")
    if result.indices:
        way += f" with {result.indices} {'index' if result.indices == 1 else 'indices'}"
    bets = set(result.ramp.bets)
    stake = f"bets of {result.ramp} ({result.ramp.goes_by} count = units)"
    if len(bets) == 1:
        stake = f"flat bets of {max(bets):g}"
    shuffle = f" The shuffle comes after {100 * result.penetration:.4g}% of the shoe."
    if not result.penetration:
        shuffle = " The shoe is shuffled before every round."
    shuffle *= not result.rules.infinite
    return f"{plural(result.players, 'player')}, by {way}, with {stake}.{shuffle}"


def rounds_dealt(result: casino.Simulation) -> str:
    stopped = "Interrupted after " if result.interrupted else ""
    shoes = "" if result.rules.infinite else f" from {plural(result.shoes, 'shoe')}"
    return f"{stopped}{plural(result.rounds, 'round')}{shoes}, with seed {result.seed}."


def simulation_verdict(result: casino.Simulation) -> str:
    edge, stderr = result.player_edge, result.stderr
    if math.isnan(edge):
        return "The count never called for a bet, so there is no edge."
    figure = f"The player's edge is {edge:+.3%} of the first bets"
    if math.isnan(stderr):
        return f"{figure}, but a single shoe gives no standard error."
    reading = "the player wins in the long run" if edge > 0 else "a loss in the long run"
    if abs(edge) <= _CLEAR * stderr:
        reading = "too close to zero to tell who wins"
    return f"{figure}, with a standard error of {stderr:.3%}: {reading}."
