"""What a hand can hold, and how soon it busts, when some cards bust it whatever its total.

With no target, these figures say how large a game is and which limits are worth comparing.
"""

import math

from duel.game.cards import Cards, Deck, Points


class SafeCards:
    """The cards of a shoe that `bust_on` spares."""

    def __init__(self, shoe: Deck, put_back: bool, busting: Cards, repeats_bust: bool) -> None:
        self._shoe, self._put_back = shoe, put_back
        self._busting, self._repeats_bust = busting, repeats_bust
        most = 1 if repeats_bust else math.inf
        self.copies: dict[Points, float] = {  # value → the most that a hand may hold, if any
            card: most if put_back else min(copies, most)
            for card, copies in shoe.items()
            if copies and card not in busting
        }

    @property
    def bust_chance(self) -> float:
        """The chance that a hand of one card is busted by its next."""
        size, kept = self._shoe.size, not self._put_back
        if self._repeats_bust:
            return sum(n * (n - kept) for n in self._shoe.values()) / (size * (size - kept) or 1)
        return sum(self._shoe[card] for card in self._busting) / size

    @property
    def mean(self) -> float:
        safe = Deck({card: self._shoe[card] for card in self.copies})
        return safe.points / safe.size

    @property
    def break_even(self) -> float:
        """About the total at which busts take as many points from a draw as its card adds."""
        odds = 1 / self.bust_chance
        # With k cards held, a repeat is k times as likely: k² + k = odds.
        cards = math.sqrt(odds + 0.25) - 0.5 if self._repeats_bust else odds - 1
        return max(cards, 1) * self.mean

    def longest_run(self, chance: float) -> float:
        """The points in a run of draws so long that it has this chance of meeting no bust card."""
        if not (self._busting and self.bust_chance):
            return math.inf
        return math.ceil(math.log(chance) / math.log1p(-self.bust_chance) * self.mean)

    def can_score(self, start: int, target: float) -> bool:
        """Whether so many starting cards, with at most one more, can be worth something."""
        lowest = [card for card, n in self.copies.items() for _ in range(int(min(n, start)))]
        if len(lowest) < start or not lowest[-1]:
            return False
        return (sum(lowest[:start]) or next(filter(None, lowest))) <= target

    def most_held(self, room: float) -> tuple[float, float]:
        """The highest hard total of a hand with room for so many cards; and the most aces."""
        hard, aces = 0.0, min(self.copies.get(1, 0), room)
        for card in filter(None, reversed(self.copies)):
            taken = min(self.copies[card], room)
            hard, room = hard + card * taken, room - taken if taken < math.inf else 0
        return hard, aces

    def highest_total(self, start: int, top: int, step: Points) -> int:
        """The highest hard total up to `top` that `start` cards or more can make, in steps."""
        made = [1] + [0] * start  # by the number of cards, up to `start`: a bit for each total
        for card, copies in self.copies.items():
            steps = round(card / step)
            for _ in range(int(min(copies, top // steps if steps else start))):
                for size in range(start, -1, -1):
                    made[min(size + 1, start)] |= (made[size] << steps) % (2 << top)
        return max(made[start].bit_length() - 1, 1)
