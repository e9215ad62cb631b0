"""What an agent observes: a few small whole numbers, which the exact engines can also ask about."""

from typing import Annotated

from duel.basics.options import Option, switch
from duel.game.cards import Cards
from duel.game.deck import Points
from duel.game.rules import Rules
from duel.game.seen import Seen, as_sight, shows_size

Numbers = tuple[int, ...]

ObservesCards = Annotated[bool, Option(switch, "Agents observe each card held.")]


class Observer:
    """`sizes` has the name of each number in an observation, and how many values it can take."""

    def __init__(self, rules: Rules, cards: bool) -> None:
        self.rules, self.with_cards = rules, cards
        sees, totals = set(rules.second_sees), rules.steps(rules.target) + 2
        self.sizes = {"total": totals, "soft": 2}
        if rules.charlie or rules.max_cards:
            self.sizes["size"] = rules.most_cards + 1
        if rules.in_turns or sees - {"count"}:
            self.sizes["their_bust"] = 2
        if rules.in_turns or sees & {"total", "cards"}:
            self.sizes["their_total"] = totals
        if shows_size(rules):
            self.sizes["their_size"] = rules.most_cards + 1
        for owner in ("own", "their")[: cards * (1 + ("cards" in sees))]:
            self.sizes |= {f"{owner}_{value}": rules.most_cards + 1 for value in rules.cards}
        self.needs_cards = cards or "size" in self.sizes

    def numbers(self, total: Points, soft: bool, cards: Cards, seen: Seen) -> Numbers:
        rules, seen = self.rules, as_sight(seen, self.rules)
        known = {
            "total": rules.steps(min(total, rules.target + rules.step)),
            "soft": int(soft),
            "size": len(cards),
            "their_bust": int(bool(seen.bust)),
            "their_total": rules.steps(seen.total or 0),
            "their_size": seen.size or 0,
        }
        if self.with_cards:
            for owner, held in (("own", cards), ("their", seen.cards or ())):
                known |= {f"{owner}_{value}": held.count(value) for value in rules.cards}
        return tuple(known[name] for name in self.sizes)
