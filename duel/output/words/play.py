"""A hand in play, in words: for the terminal and for the app."""

from duel.analyses.play import FinishedHand
from duel.game.cards import Cards, card_names
from duel.game.rules import Rules
from duel.game.scoring import score_of, strength_of
from duel.game.seats import ORDINALS, Seat
from duel.game.seen import Seen
from duel.game.state import Move


def who(seat: Seat, rules: Rules) -> str:
    """An opponent."""
    return "your opponent" if rules.players == 2 else f"the {ORDINALS[seat]} player"


def score_words(cards: Cards, rules: Rules) -> str:
    """Such as "soft 18" or "23, bust"."""
    total, soft = score_of(cards, rules)
    if total > rules.target:
        kind = ", bust"
    elif rules.natural and total == rules.target and len(cards) == rules.start_cards:
        kind = ", a natural"
    else:
        kind = ", a charlie" * (len(cards) == rules.charlie)
    return f"{'soft ' * soft}{total}{kind}"


def hand_words(cards: Cards, rules: Rules) -> str:
    return f"{card_names(cards, rules.soft_cards)} ({score_words(cards, rules)})"


def seen_words(seen: Seen, rules: Rules) -> str:
    if seen.cards:
        return hand_words(seen.cards, rules)
    return seen.text(rules.soft_cards) + " (bust)" * bool(seen.bust and seen.total)


def move_words(move: Move, person: Seat, rules: Rules) -> str:
    mine = move.seat == person
    mover = "You" if mine else who(move.seat, rules).capitalize()
    if move.stands and rules.stand_is_final:
        return f"{mover} {'stand' if mine else 'stands'}."
    if move.stands:
        return f"{mover} {'pass' if mine else 'passes'}."
    card = "a card face down" if move.card is None else card_names((move.card,), rules.soft_cards)
    return f"{mover} {'draw' if mine else 'draws'} {card}."


def verdict_words(hand: FinishedHand, rules: Rules) -> str:
    if not hand.result:
        return "A draw."
    stakes = "" if abs(hand.result) == 1 and rules.players == 2 else f" {abs(hand.result):g} stake"
    stakes += "s" * (abs(hand.result) != 1)
    level = strength_of(hand.cards, rules) == strength_of(hand.opponent_cards, rules)
    if level and 0 < hand.result < rules.players - 1:
        return f"You share the pot, and gain{stakes}."
    return f"You {'win' if hand.result > 0 else 'lose'}{stakes}."
