"""Hit or stand, for one hand."""

import math
from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from typing import Annotated

from duel.analyses.lineup import is_optimal, opponents_of
from duel.analyses.options import STANDARD, GameRules, Opponent, SeatBySight
from duel.core.errors import DuelError, quoted
from duel.core.messages import setting
from duel.core.options import Option, as_given, checked
from duel.engines.accuracy import accuracy_notes
from duel.engines.advice import Advice, Question
from duel.engines.choose import engine_for
from duel.engines.interface import Engine
from duel.game.cards import Cards, Points, card_names, cards_text, parse_cards, points_of
from duel.game.hands import Total, parse_held, parse_total, too_few_cards
from duel.game.rules import Rules, other_seat
from duel.game.scoring import has_bust_card, is_bust
from duel.game.state import parse_scores

LEVEL = 1e-4  # edges this close are alike, to the precision that advice is shown in


@checked
def advise(
    cards: Annotated[
        str | Points | Iterable[Points | str],
        Option(
            as_given("CARDS"),
            "Your cards, such as 10 6; or a total: 16, soft 18.",
            argument=True,
            repeats=True,
        ),
    ],
    against: Opponent = "optimal",
    *,
    rules: GameRules = STANDARD,
    seat: SeatBySight = None,
    seen: Annotated[
        str | None,
        Option(
            as_given("TEXT"),
            'What you saw of their hand: "bust", "no bust, 3 cards", "total 18" or "cards 10 8".',
        ),
    ] = None,
    theirs: Annotated[
        str | Points | Iterable[Points | str],
        Option(
            as_given("CARDS"),
            'With turns: their face-up cards in order, such as "5 2".',
            repeats=True,
        ),
    ] = (),
    moves: Annotated[
        str | None,
        Option(
            as_given("MOVES"), "With turns: both players' moves so far, such as hit,stand or hs."
        ),
    ] = None,
    scores: Annotated[
        str | Iterable[Points] | None,
        Option(as_given("MINE,THEIRS"), "In a race: the banked scores; by default, 0,0."),
    ] = None,
) -> Advice:
    """Whether to draw on some cards, or on a total such as 16 or "soft 18".

    The seat is the first, unless something was `seen`. In a game of turns, cards are in the order
    dealt, `theirs` are the other player's face-up cards, and `moves` are both players' since the
    deal, such as "hit hit stand"; they are needed only where the cards do not tell them. In a
    race, `scores` are yours and theirs, without the hand in play.
    """
    held, face_up = _checked_hand(cards, rules), parse_cards(cards_text(theirs), rules.cards)
    engine = engine_for(rules)
    mine, observation, total = engine.question(seat, held, seen, face_up, moves)
    observation = observation._replace(scores=parse_scores(scores, rules, mine))
    question = Question(mine, observation, total)
    opponents = opponents_of(against, rules, mine, question)
    facing = engine.opposition(mine, opponents.profile)
    advice = facing.adviser(only=observation.seen).advise(observation, total)
    notes = *advice.notes, *opponents.notes, *accuracy_notes(facing.accuracy)
    return replace(advice, notes=notes, stand_chance=_stand_chance(advice, engine, question))


def _stand_chance(advice: Advice, engine: Engine, question: Question) -> float | None:
    """The adviser's own; or else optimal's, if it mixes where both are as good against it."""
    seat, observation, total = question
    is_level = advice.hit is not None and abs(advice.advantage) < LEVEL
    if advice.stand_chance is not None or total or not (is_level and is_optimal(advice.opponent)):
        return advice.stand_chance
    profile = engine.best_play().profile
    facing = engine.opposition(other_seat(seat), profile)
    chance = facing.stand_chance(seat, profile[seat].parts[0][1], observation)
    return chance if 0 < chance < 1 else None


def _checked_hand(cards: object, rules: Rules) -> Cards | Total:
    if isinstance(cards, bool) or not isinstance(cards, Iterable | Real):
        raise DuelError(
            f'Give cards or a total, such as "10 6" or 16; not {quoted(cards)}.', field="cards"
        )
    text, no_target = cards_text(cards), rules.target == "none"
    if total := parse_total(text, rules.cards, math.inf if no_target else rules.highest):
        return total
    held = parse_held(text, rules)
    if is_bust(held, rules):
        why = f"is bust: {points_of(sum(held))} is past {rules.highest}"
        if has_bust_card(held, rules):
            why = "is bust, under " + setting("bust_on", rules.bust_on)
        elif no_target:
            why = "is more than a hand can hold"
        name = quoted(card_names(held, rules.soft_cards))
        raise DuelError(f"{name} " + why + ". There is no choice left.", field="cards")
    if len(held) < rules.start_cards:
        raise too_few_cards(held, rules.start_cards)
    if len(held) > rules.most_cards:
        raise DuelError(
            f"These rules end a hand at {rules.most_cards} cards, and that is {len(held)}.",
            field="cards",
        )
    return held
