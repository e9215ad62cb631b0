"""A game in the app: its opponent, and each hand as the browser is told it."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from duel.analyses.bot import made_easier, make_bot
from duel.analyses.lineup import is_optimal
from duel.analyses.play import FinishedHand, Match, Mistake, OpenHand, opponents_to_play
from duel.app.request import field_errors, named_strategy
from duel.core.errors import DuelError
from duel.core.status import announce
from duel.engines.advice import Advice
from duel.engines.interface import Opponents, Profile, everyone
from duel.game.cards import Cards, Points
from duel.game.hands import NOTHING
from duel.game.policy import Strategy
from duel.game.rules import FIRST, ORDINALS, Rules, Seat, other_seat
from duel.game.state import Observation
from duel.output.blocks import Blocks, Paragraph, Table
from duel.output.views.play import hand_words, move_words, score_words, seen_words, verdict_words
from duel.output.words.common import figure, plural
from duel.output.words.rules import face_value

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
        opponents, words = opponents_to_play(strategy, rules, seat), f"plays {strategy.name}"
    else:
        best = opponents_to_play("optimal", rules, seat)
        with field_errors("level"):
            profile, words = _weakened(best, rules, seat, 0 if against else LEVELS[level])
        opponents = best._replace(profile=profile)
    match = Match(opponents, rules, ORDINALS[seat])
    who = "The bot" if rules.players == 2 else "Each bot"
    return Opponent(match, f"{who} {words}.", match.notes)


def _weakened(best: Opponents, rules: Rules, seat: Seat, loses: float) -> tuple[Profile, str]:
    """The play with slips, and words for it."""
    if not loses:
        return best.profile, "never slips" if best.notes else "plays as well as anyone can"
    announce("Setting the difficulty")
    if not best.notes:
        # This fails in a game with so few choices that no slips cost that much.
        with suppress(DuelError):
            bot, strategy = make_bot("optimal", rules, ORDINALS[other_seat(seat)], loses)
            # At a larger table the loss is measured in one seat, and the seats may differ.
            about = "about " * (rules.players > 2 and not rules.symmetric)
            cost = f"which costs it {about}{loses:.0%} of the stake a hand against best play"
            return everyone(strategy, rules), f"{_slip_words(strategy, bot.slips or 0)}, {cost}"
    # With no loss to measure by, it slips as often as a bot of its level in the standard game.
    chance = f"{make_bot('optimal', Rules(), ORDINALS[FIRST], loses)[0].slips:.3g}"
    profile = tuple(made_easier(each, rules, other_seat(seat), chance) for each in best.profile)
    return profile, _slip_words(profile[seat], float(chance))


def _slip_words(strategy: Strategy, chance: float) -> str:
    choices = "choices to stand" if strategy.name.startswith("rash:") else "choices"
    return f"slips in {chance:.1%} of its {choices}"


# A hand as the browser is told it. While it is open, all of that comes from an `Observation`.

View = dict[str, Any]
_SHORTEST_SCALE = 0.01  # stakes in a full bar, so that a tiny amount looks tiny
_RARELY = 0.01  # a hint leaves out a choice that best play makes less often


class HandSoFar(NamedTuple):
    """All that a worker needs to deal a hand again, up to the person's last choice."""

    setup: Setup
    seed: int  # secret: it gives away every card
    salt: str  # public: it picks only suits
    number: int = 1
    choices: tuple[bool, ...] = ()


def view_of(position: HandSoFar) -> tuple[View, dict[str, float]]:
    """What to show, and what the hand adds to the score if it is over."""
    opponent = opponent_for(position.setup)
    match = opponent.match.with_seed(position.seed)
    hand, rules = match.hand(position.number, position.choices), match.rules
    known, faces = hand.observation, Faces(rules, f"{position.salt} {position.number}")
    view: View = {
        "number": position.number,
        "target": rules.target,
        "opponent": opponent.words,
        "notes": opponent.notes,
        "bySeat": not rules.symmetric,
        "judged": match.best_edge is not None,
        "stand": "Stand" if rules.stand_is_final else "Pass",
        "moves": _latest_moves(known, match.seat, rules),
    }
    if isinstance(hand, OpenHand):
        view["seats"] = _seats(rules, match.seat, known, faces, None)
        return view | {"hint": _hint(match.advise(hand), view["stand"])}, {}
    view["seats"] = _seats(rules, match.seat, known, faces, hand.hands)
    view["ending"] = {
        "verdict": verdict_words(hand, rules),
        "result": hand.result,
        "choices": hand.choices,
        "mistakes": [_mistake_words(each, rules) for each in hand.mistakes],
    }
    return view, _score(match, hand)


def _seats(
    rules: Rules, me: Seat, known: Observation, faces: Faces, showdown: tuple[Cards, ...] | None
) -> list[View]:
    rows = _face_up(rules, me, known, faces)
    rows[me] = [faces.next(card, mine=True) for card in known.cards]
    said = dict.fromkeys(rows, "") | {me: score_words(known.cards, rules)}
    for seat, seen in enumerate(known.earlier or [known.seen] * (not rules.in_turns)):
        if seen != NOTHING and not showdown:
            shown = [faces.next(card, mine=False) for card in seen.cards or ()]
            rows[seat] = shown or [BACK] * (seen.size or rules.start_cards)
            said[seat] = score_words(seen.cards, rules) if seen.cards else seen_words(seen, rules)
    for seat, row in rows.items():
        if seat != me and showdown:
            lying = row + [BACK] * (len(showdown[seat]) - len(row))
            rows[seat] = [
                faces.next(card, mine=False) if face == BACK else face
                for card, face in zip(showdown[seat], lying, strict=True)
            ]
            said[seat] = score_words(showdown[seat], rules)
        elif seat != me and not said[seat]:
            said[seat] = _unfinished_words(rules, known, seat)
    return [
        {"name": _name(rules, seat, me), "mine": seat == me, "cards": row, "says": said[seat]}
        for seat, row in sorted(rows.items())
    ]


def _face_up(rules: Rules, me: Seat, known: Observation, faces: Faces) -> dict[Seat, list[Face]]:
    """The other seats' cards as they lie. Outside a game of turns, not even their number shows."""
    others = [seat for seat in range(rules.players) if seat != me]
    if not rules.in_turns:
        return {seat: [BACK] * rules.start_cards for seat in others}
    hidden = min(rules.hidden_cards, rules.start_cards)
    rows = {
        seat: [BACK] * hidden
        + [faces.next(c, mine=False) for c in known.face_up[seat][: rules.start_cards - hidden]]
        for seat in others
    }
    for move in known.moves:
        if move.seat != me and not move.stands:
            rows[move.seat].append(BACK if move.card is None else faces.next(move.card, mine=False))
    return rows


def _unfinished_words(rules: Rules, known: Observation, seat: Seat) -> str:
    if not rules.in_turns:
        return "hidden"
    face_up, moves = known.face_up[seat], [move for move in known.moves if move.seat == seat]
    words = f"showing {score_words(face_up, rules)}" if face_up else "hidden"
    stopped = ", stood" if rules.stand_is_final else ", passed"
    return words + stopped * any(move.stands for move in moves[-1:])


def _name(rules: Rules, seat: Seat, me: Seat) -> str:
    if rules.players == 2:
        return "You" if seat == me else "Bot"
    return f"{'You' if seat == me else 'Bot'}, {ORDINALS[seat]}"


def _latest_moves(known: Observation, me: Seat, rules: Rules) -> list[str]:
    """What the others did since the person last moved."""
    mine = [place for place, move in enumerate(known.moves) if move.seat == me]
    return [move_words(move, me, rules) for move in known.moves[max(mine, default=-1) + 1 :]]


def _hint(advice: Advice | None, stand: str) -> str:
    if advice is None or advice.hit is None:
        return "There is no hint: best play is not known here."
    best, chance = stand if advice.action == "stand" else "Hit", advice.stand_chance or 0
    if _RARELY < chance < 1 - _RARELY:
        best = f"Either: {stand.lower()} {chance:.0%} of the time"
    if advice.too_close:
        best = "Too close to call"
    return (
        f"{best}. Your edge is {figure(advice.hit, advice.hit_stderr, True)} if you hit, and "
        f"{figure(advice.stand, advice.stand_stderr, True)} if you {stand.lower()}."
    )


def _mistake_words(mistake: Mistake, rules: Rules) -> str:
    stopping = "Standing" if rules.stand_is_final else "Passing"
    taken, better = (stopping, "Hitting") if mistake.action == "stand" else ("Hitting", stopping)
    return (
        f"{taken} on {hand_words(mistake.cards, rules)} cost "
        f"{figure(mistake.cost, mistake.stderr)} of your stake. {better} was better."
    )


def score_blocks(score: Mapping[str, float], judged: bool) -> Blocks:
    """Yield the running score. Only where choices are `judged` is luck told from skill."""
    if not score["hands"]:
        yield Paragraph("Each hand is for a stake of 1. Finish one to start your score.")
        return
    parts = {
        "Best play expects": score["expected"],
        f"Your {plural(int(score['mistakes']), 'mistake')}": -score["cost"],
        "Luck": score["luck"],
    }
    sums = (parts if judged else {}) | {"Your result": score["result"]}
    longest = max(_SHORTEST_SCALE, *map(abs, sums.values()))
    tally = ", ".join(f"{score[outcome]:,} {outcome}" for outcome in ("won", "drawn", "lost"))
    yield Table(
        ["", ""],
        [[name, f"{amount:+.2f}" if round(amount, 2) else "0.00"] for name, amount in sums.items()],
        caption=f"{plural(int(score['hands']), 'hand')}: {tally}. In stakes:",
        bars=[amount / longest for amount in sums.values()],
    )
    if judged:
        worth = score["expected"] - score["cost"]
        yield Paragraph(f"Apart from luck, your play was worth {worth:+z.2f} stakes.")


def _score(match: Match, hand: FinishedHand) -> dict[str, float]:
    review = match.review([hand])
    outcome = "won" if hand.result > 0 else "lost" if hand.result else "drawn"
    sums = {name: getattr(review, name) or 0.0 for name in ("expected", "cost", "luck", "result")}
    return {"hands": 1, outcome: 1, "mistakes": len(hand.mistakes), **sums}
