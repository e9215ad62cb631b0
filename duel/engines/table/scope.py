"""Which games of three or more players can be worked out exactly, judged before any is built."""

import math
from dataclasses import replace

from duel.core.errors import DuelError
from duel.core.messages import command, note, setting
from duel.engines.exact.listing import (
    CAP_CARDS,
    LOWER_TARGET,
    PUT_CARDS_BACK,
    SMALLER_GAME,
    count_multisets,
    most_hands,
)
from duel.game.rules import Rules

MAX_SHARING = 4  # players on one deck
MAX_PAIRS = 100_000_000  # of two hands; each takes four bytes
MAX_CELLS = 15_000_000  # pooled hands × the most cards in one
MAX_CELLS_IN_INTEGERS = 300_000
MAX_SIMULATED = 600_000  # hands × sights; each has figures for every batch
_MOST_CARDS_IN_FLOATS = 60  # the factorials of a longer pooled hand could overflow
_MAX_CANCELLATION = 10_000  # four of a float's sixteen digits
_STILL_SCORED = "To score named strategies, run: " + command("seats", "STRATEGY...")


def why_not_exact(rules: Rules, fractions: bool = False) -> str | None:
    """Return why named strategies cannot be scored exactly, or None if they can."""
    if rules.in_turns:
        return "With three or more players, face-up cards and alternate turns can only be dealt."
    if rules.second_sees and not _only_the_best_total_matters(rules):
        return (
            "With three or more players, earlier hands that are seen are worked out "
            "exactly only with "
            + setting("second_sees", "total")
            + ", if cards are put back or decks are separate, and there is no natural, no "
            "charlie and no ranking of busts."
        )
    if rules.shared and rules.players > MAX_SHARING:
        return note(
            f"A shared deck is worked out exactly for up to {MAX_SHARING} players, not "
            f"{rules.players}.",
            "Try " + setting("separate_decks", True) + ".",
            PUT_CARDS_BACK,
        )
    if not rules.infinite and _is_too_large(rules, fractions):
        return note(
            "This game is too large to work out "
            f"{'in fractions' if fractions else 'exactly'} for {rules.players} players.",
            *SMALLER_GAME,
        )
    return None


def why_not_solved(rules: Rules) -> str | None:
    """Return why the best play over all strategies cannot be found, or None if it can."""
    if rules.in_turns:
        return note(
            "With three or more players, a game with face-up cards or alternate turns "
            "cannot be solved.",
            _STILL_SCORED,
        )
    if rules.bust_ends and not rules.second_sees:
        return note(
            "With three or more players and "
            + setting("bust_ends", True)
            + ", the best play depends on who has bust, and is not worked out.",
            "Named strategies can still be scored.",
        )
    return why_not_exact(rules)


def why_no_values(rules: Rules) -> str | None:
    """Return why hands cannot be valued against named strategies, even by simulation."""
    reason = why_not_solved(rules)
    if not reason or not rules.shared:
        return reason
    # The simulation covers the rules that the exact method does, apart from the shared deck.
    if why_not_solved(replace(rules, separate_decks=True)):
        if rules.second_sees:
            return note(
                "With three or more players who see earlier hands, best play is worked out "
                "only with "
                + setting("second_sees", "total")
                + ", no natural, no charlie and no ranking of busts, in a game that is not too "
                "large.",
                _STILL_SCORED,
            )
        return why_not_solved(replace(rules, separate_decks=True))
    leads = (rules.players - 1) * rules.steps(rules.highest) if rules.second_sees else 2
    if count_multisets(rules, ranks_busts(rules)).hands * (1 + leads) > MAX_SIMULATED:
        return note(
            f"This game has too many hands to find best play for {rules.players} players "
            "on one deck.",
            LOWER_TARGET,
            CAP_CARDS,
            PUT_CARDS_BACK,
            _STILL_SCORED,
        )
    return None


def ranks_busts(rules: Rules) -> bool:
    """Return whether one bust can beat another by more than its seat, so that busts are listed."""
    if rules.bust_ends:  # a bust in the deal is worse than a later one
        return bool(rules.start_cards * max(rules.cards) > rules.highest)
    return rules.both_bust == "closer"


def pooled_rules(rules: Rules) -> Rules:
    """Return rules whose hands include all that two players can hold between them."""
    largest = max(rules.cards)
    bust = max(rules.highest + largest, rules.start_cards * largest)
    highest = 2 * (bust if ranks_busts(rules) else rules.highest)
    capped = rules.max_cards or rules.charlie
    return replace(
        rules,
        players=2,
        separate_decks=True,
        target=min(highest, rules.shoe.points - rules.step),  # a third player holds a card too
        start_cards=1,
        max_cards=2 * capped if capped else None,
        charlie=None,
    )


def needs_integers(rules: Rules) -> bool:
    """Return whether sums over sub-hands would overflow floats, or lose too many digits.

    The loss is estimated for hands of a typical length: two of them against all the others.
    """
    cards, points = rules.shoe.size, rules.shoe.points
    typical = min(max(rules.highest * cards / points + 1, rules.start_cards), rules.most_cards)
    theirs, mine = 2 * typical, (rules.players - 2) * typical
    left = (cards, cards - mine - theirs, cards - mine, cards - theirs)
    full, neither, not_mine, not_theirs = (math.lgamma(max(each, 0) + 1) for each in left)
    loss = full + neither - not_mine - not_theirs + mine * theirs / cards
    too_long = _longest(pooled_rules(rules)) > _MOST_CARDS_IN_FLOATS
    return too_long or loss > math.log(_MAX_CANCELLATION)


def _only_the_best_total_matters(rules: Rules) -> bool:
    by_total = not (rules.natural or rules.charlie or ranks_busts(rules))
    return by_total and not rules.shared and set(rules.second_sees) - {"bust"} == {"total"}


def _is_too_large(rules: Rules, fractions: bool) -> bool:
    hands = count_multisets(rules, ranks_busts(rules)).hands
    if hands > most_hands(rules) or not rules.shared:
        return hands > most_hands(rules)
    try:
        pooled = pooled_rules(rules)
    except DuelError:  # twice the target, or twice the cards, is more than any rules allow
        return True
    pools = count_multisets(pooled, False).hands
    most_cells = MAX_CELLS_IN_INTEGERS if fractions or needs_integers(rules) else MAX_CELLS
    too_many = hands**2 > MAX_PAIRS or pools > most_hands(pooled)
    return too_many or pools * _longest(pooled) > most_cells


def _longest(rules: Rules) -> int:
    """Return the most cards in a hand that is not bust."""
    cards, room = 0, rules.highest
    for value, copies in rules.shoe.items():
        taken = min(copies, int(room // value))
        cards, room = cards + taken, room - taken * value
    return min(cards, rules.most_cards)
