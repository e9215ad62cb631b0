"""A game in the app: its opponent, and each hand as the browser is told it."""

from collections import Counter
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from duel.analyses.lineup import is_optimal
from duel.analyses.play import Match, OpenHand, Score, TableView, opponents_to_play, with_slips
from duel.app.request import field_errors, named_strategy
from duel.game.cards import Points
from duel.game.rules import ORDINALS, Rules, Seat, other_seat
from duel.output.views import app as screen_words, play as wording
from duel.output.words.common import game_word
from duel.output.words.rules import face_value
from duel.output.words.strategies import habit_words

# Faces for cards. The game knows only their values, so ranks and suits are for show.

Face = dict[str, Any]
BACK: Face = {"kind": "back"}

_SUITS = ("spades", "hearts", "diamonds", "clubs")
_OCHKO = {2: "J", 3: "Q", 4: "K", **{value: str(value) for value in range(6, 11)}, 11: "A"}
_BY_NUMBER = {1: "A", **{value: str(value) for value in range(2, 11)}, 11: "J", 12: "Q", 13: "K"}
_SIDES_WITH_SPOTS = 6


class Faces:
    """Gives out faces for one hand, so that no card of a single deck shows twice.

    The person's faces come from one end of a shuffle and the others' from the other. Ask for cards
    in the order that they come into view: a face then never changes, and tells of no hidden card.
    """

    def __init__(self, rules: Rules, salt: str) -> None:
        self._rules, self._salt, self._ranks = rules, salt, _ranks(rules)
        self._given: Counter[tuple[bool, Points]] = Counter()

    def next(self, value: Points, mine: bool) -> Face:
        if not self._ranks:
            return {"kind": _plain_kind(self._rules), "value": value}
        faces = [(rank, suit) for rank in self._ranks[value] for suit in _SUITS]
        Random(f"{self._salt} {value}").shuffle(faces)
        taken = self._given[mine, value] % len(faces)
        self._given[mine, value] += 1
        rank, suit = faces[taken if mine else ~taken]
        return {"kind": "playing", "value": value, "rank": rank, "suit": suit}


def _ranks(rules: Rules) -> dict[Points, list[str]]:
    """The ranks that each value stands for; empty unless the deck is one of playing cards."""
    cards, court = rules.cards, face_value(rules)
    in_suits = all(copies % len(_SUITS) == 0 for copies in cards.values())
    if in_suits and set(cards) == set(_OCHKO):
        return {value: [rank] for value, rank in _OCHKO.items()}
    if not (court or in_suits) or not all(v in _BY_NUMBER or v == court for v in cards):
        return {}
    ranks: dict[Points, list[str]] = {value: [rank] for value, rank in _BY_NUMBER.items()}
    if court:
        has_tens = court in ranks and cards[court] != 3 * cards.get(9, 0)
        ranks[court] = ["10"] * has_tens + list("JQK")
    return ranks


def _plain_kind(rules: Rules) -> str:
    sides = len(rules.cards)
    is_die = set(rules.cards) == set(range(1, sides + 1)) and len(set(rules.cards.values())) == 1
    if not (rules.infinite and is_die):
        return "numbered"
    return "spots" if sides <= _SIDES_WITH_SPOTS else "die"


# The opponent of a game in the app: a named strategy, or the best play with enough slips.

# The share of the stake that a bot gives up each hand. The first level is the default.
LEVELS = {"medium": 0.05, "easy": 0.15, "hard": 0.02, "perfect": 0.0}


class Setup(NamedTuple):
    rules: Rules
    seat: Seat  # the person's
    level: str
    against: str  # a strategy's name, which stands in for the level; or empty


class Opponent(NamedTuple):
    match: Match
    words: str  # how it plays
    notes: tuple[str, ...]


@lru_cache(maxsize=8)
def opponent_for(setup: Setup) -> Opponent:
    """It may solve the game, so call it in a worker."""
    rules, seat, level, against = setup
    if against and not is_optimal(against):
        with field_errors("against"):
            strategy = named_strategy(against, rules, other_seat(seat))
        opponents, words = opponents_to_play(strategy, rules, seat), habit_words(strategy, rules)
    else:
        best = opponents_to_play("optimal", rules, seat)
        with field_errors("level"):
            bots = with_slips(best, rules, seat, 0 if against else LEVELS[level])
        opponents, words = bots.opponents, wording.slip_words(bots)
    match = Match(opponents, rules, ORDINALS[seat])
    about = f"{wording.bot_words(rules, words)} {screen_words.best_edge_words(match)}"
    return Opponent(match, about.strip(), match.notes)


# A hand as the browser is told it. While it is open, all of that comes from an `Observation`.

View = dict[str, Any]


class HandSoFar(NamedTuple):
    """All that a worker needs to deal a hand again, up to the person's last choice."""

    setup: Setup
    seed: int  # secret: it gives away every card
    salt: str  # public: it picks only suits
    number: int = 1
    choices: tuple[bool, ...] = ()


def view_of(position: HandSoFar) -> tuple[View, Score]:
    """What to show, and what the hand adds to the score if it is over."""
    opponent = opponent_for(position.setup)
    match = opponent.match.with_seed(position.seed)
    hand, rules = match.hand(position.number, position.choices), match.rules
    table = match.table(hand.observation) if isinstance(hand, OpenHand) else match.showdown(hand)
    view: View = {
        "number": wording.number_words(position.number, rules),
        "goal": wording.goal_words(position.number, rules),
        "opponent": opponent.words,
        "notes": opponent.notes,
        "bySeat": not rules.symmetric,
        "judged": match.judged,
        "stand": wording.stand_word(rules).capitalize(),
        "next": f"Next {game_word(rules)}",
        "moves": wording.latest_moves(match, table, not isinstance(hand, OpenHand)),
        "seats": _seats(match, table, Faces(rules, f"{position.salt} {position.number}")),
    }
    if isinstance(hand, OpenHand):
        return view | {"hint": wording.hint_words(match.advise(hand))}, Score()
    view["ending"] = {
        "verdict": wording.verdict_words(hand, rules),
        "mistakes": [wording.mistake_words(each, rules) for each in hand.mistakes],
        "praise": wording.praise_words(match, hand),
    }
    return view, match.review([hand]).score


def _seats(match: Match, table: TableView, faces: Faces) -> list[View]:
    shown = {
        (seat, at): faces.next(card, mine=seat == match.seat)
        for seat, at in table.order
        if (card := table.hands[seat].cards[at]) is not None
    }
    return [
        {
            "name": wording.seat_label(match, seat, hand),
            "mine": seat == match.seat,
            "cards": [shown.get((seat, at), BACK) for at in range(len(hand.cards))],
            "says": wording.caption_words(hand, match.rules),
            "holeCards": hand.hole_cards,
        }
        for seat, hand in enumerate(table.hands)
    ]
