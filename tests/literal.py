"""A duel dealt one card at a time, in fractions. It shares no code with the engine.

A hand is a sorted tuple of card values. A player is a function (cards, seen) → the chance of
standing, and a mixture is a list of (weight, player).
"""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple


class Sight(NamedTuple):
    """What is shown of the first player's finished hand; None where it is hidden."""

    bust: bool | None = None
    size: int | None = None
    total: float | None = None
    cards: tuple[float, ...] | None = None
    soft: bool | None = None  # shown only in a game of turns


class Result(NamedTuple):
    """For the first player."""

    edge: Fraction
    win: Fraction
    draw: Fraction
    loss: Fraction


def target(rules):
    return float("inf") if rules.target == "none" else rules.target


def score(rules, cards):
    total = sum(cards)
    for _ in range(cards.count(1)):
        if total + rules.ace_bonus <= target(rules):
            total += rules.ace_bonus
    return total if total % 1 else int(total)


def is_soft(rules, cards):
    return score(rules, cards) > sum(cards)


def is_bust(rules, cards):
    if rules.bust_on == "repeat":
        by_card = len(set(cards)) < len(cards)
    else:
        by_card = any(float(name) in cards for name in rules.bust_on.split())
    return by_card or sum(cards) > target(rules)


def is_natural(rules, cards):
    return (
        rules.natural is not None
        and len(cards) == rules.start_cards
        and score(rules, cards) == rules.target
        and not is_bust(rules, cards)
    )


def is_charlie(rules, cards):
    return len(cards) == rules.charlie and not is_bust(rules, cards)


def must_stand(rules, cards):
    """Whether a hand that has its starting cards is finished, whatever its player wants."""
    return (
        sum(cards) > rules.draws_up_to
        or is_bust(rules, cards)
        or len(cards) == rules.max_cards
        or is_natural(rules, cards)
        or is_charlie(rules, cards)
    )


def gain(rules, first, second):
    """What the first player is paid for two finished hands."""
    paid = {"first": 1, "draw": 0, "second": -1}
    if is_bust(rules, first) and is_bust(rules, second):
        on_the_deal = [len(cards) == rules.start_cards for cards in (first, second)]
        if rules.bust_ends and not all(on_the_deal):  # the bust that was declared first loses
            return 1 if on_the_deal[1] else -1
        if rules.both_bust == "closer":
            return (sum(first) < sum(second)) - (sum(first) > sum(second))
        return paid[rules.both_bust]
    for special, prize in ((is_natural, rules.natural), (is_charlie, 1)):
        mine, theirs = special(rules, first), special(rules, second)
        if mine and theirs:
            return paid[rules.tie]
        if mine or theirs:
            return Fraction(str(prize)) * (1 if mine else -1)
    if is_bust(rules, first) or is_bust(rules, second):
        return -1 if is_bust(rules, first) else 1
    lead = score(rules, first) - score(rules, second)
    return paid[rules.tie] if lead == 0 else 1 if lead > 0 else -1


def sight(rules, cards):
    """What the second player is shown of this hand, with all that follows from it."""
    sees = set(rules.second_sees)
    return Sight(
        bust=is_bust(rules, cards) if sees & {"bust", "total", "cards"} else None,
        size=len(cards) if sees & {"count", "cards"} else None,
        total=score(rules, cards) if sees & {"total", "cards"} else None,
        cards=cards if "cards" in sees else None,
    )


def next_cards(rules, cards, others=()):
    """Each hand that one more card can make, and its chance. The opponent holds `others`."""
    left = dict(rules.cards)
    if rules.decks != "inf":
        gone = cards if rules.separate_decks else cards + others
        gone += tuple(1 if name == "A" else float(name) for name in rules.removed.split())
        left = {card: copies * rules.decks - gone.count(card) for card, copies in left.items()}
    size = sum(left.values())
    assert size > 0, "the deck ran out"
    return [(tuple(sorted((*cards, card))), Fraction(n, size)) for card, n in left.items() if n]


def starting_hands(rules, others=()):
    """Hand → chance. The deal is completed even after a bust."""
    hands = {(): Fraction(1)}
    for _ in range(rules.start_cards):
        before, hands = hands, Counter()
        for cards, chance in before.items():
            for longer, drawn in next_cards(rules, cards, others):
                hands[longer] += chance * drawn
    return hands


def play(rules, player, hands, others=(), seen=Sight()):  # noqa: B008
    """Finished hand → chance, for a player who starts from `hands`: hand → chance."""
    finished = Counter()
    while hands:
        before, hands = hands, Counter()
        for cards, chance in before.items():
            stands = 1 if must_stand(rules, cards) else Fraction(player(cards, seen))
            if stands > 0:
                finished[cards] += chance * stands
            if stands < 1:
                for longer, drawn in next_cards(rules, cards, others):
                    hands[longer] += chance * (1 - stands) * drawn
    return finished


def showdowns(rules, first, second):
    """(First player's hand, second's) → chance. Both are dealt, then each plays in turn.

    Play goes on after a bust that ends the hand, and `gain` takes no notice of what follows it.
    """
    waiting = {}  # the first's finished hand → the second's starting hand → chance
    for theirs, chance in starting_hands(rules).items():
        for mine, ends in play(rules, first, starting_hands(rules, theirs), theirs).items():
            waiting.setdefault(mine, {})[theirs] = chance * ends
    return {
        (mine, theirs): chance
        for mine, hands in waiting.items()
        for theirs, chance in play(rules, second, hands, mine, sight(rules, mine)).items()
    }


def result(rules, first, second):
    """The result of two players, or mixtures of players."""
    gains = Counter()
    for my_weight, me in _mixture(first):
        for their_weight, them in _mixture(second):
            for hands, chance in showdowns(rules, me, them).items():
                gains[gain(rules, *hands)] += my_weight * their_weight * chance
    return Result(
        edge=sum(paid * chance for paid, chance in gains.items()),
        win=sum(chance for paid, chance in gains.items() if paid > 0),
        draw=gains[0],
        loss=sum(chance for paid, chance in gains.items() if paid < 0),
    )


def _mixture(player):
    return [(1, player)] if callable(player) else player


@lru_cache(maxsize=8)
def allowed_hands(rules):
    """Sight → every finished hand that the rules allow to show it."""
    by_sight = {}
    for cards in play(rules, lambda cards, seen: Fraction(1, 2), starting_hands(rules)):
        by_sight.setdefault(sight(rules, cards), []).append(cards)
    return by_sight


def taking_sure_wins(rules, player):
    """The player, but standing on a hand that beats every hand that could show what was seen."""

    @lru_cache(maxsize=None)  # noqa: UP033
    def stand(cards, seen):
        if seen != Sight() and all(gain(rules, h, cards) < 0 for h in allowed_hands(rules)[seen]):
            return 1
        return player(cards, Sight())

    return stand


def limit(rules, hard, soft=None):
    """The strategy `hard`, or `hard/soft`, for either seat."""

    def stand(cards, seen):
        return score(rules, cards) >= ((soft or hard) if is_soft(rules, cards) else hard)

    return taking_sure_wins(rules, stand)
