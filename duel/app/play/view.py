"""A hand as the browser is told it. While it is open, all of that comes from an `Observation`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from duel.analyses.play import FinishedHand, Match, Mistake, OpenHand
from duel.app.play.bots import Setup, opponent_for
from duel.app.play.faces import BACK, Face, Faces
from duel.engines.advice import Advice
from duel.game.cards import Cards
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, Seat
from duel.game.seen import NOTHING
from duel.game.state import Observation
from duel.output.blocks import Blocks, Paragraph, Table
from duel.output.views.play import hand_words, move_words, score_words, seen_words, verdict_words
from duel.output.words.common import figure, plural

View = dict[str, Any]
_SHORTEST_SCALE = 0.01  # stakes in a full bar, so that a tiny amount looks tiny
_RARELY = 0.01  # a hint leaves out a choice that best play makes less often


class Position(NamedTuple):
    """All that a worker needs to deal a hand again, up to the person's last choice."""

    setup: Setup
    seed: int  # secret: it gives away every card
    salt: str  # public: it picks only suits
    number: int = 1
    choices: tuple[bool, ...] = ()


def view_of(position: Position) -> tuple[View, dict[str, float]]:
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
