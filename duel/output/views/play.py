"""A game against a person: what is said during each hand, and the review."""

from collections.abc import Iterator

from duel.analyses.play import FinishedHand, Match, Mistake, Review, as_it_lies, in_view
from duel.game.cards import Cards, card_names
from duel.game.hands import NOTHING, Seen
from duel.game.rules import ORDINALS, Rules, Seat
from duel.game.scoring import score_of, strength_of
from duel.game.state import Move, Observation
from duel.output.blocks import Blocks, Headline, Paragraph, Table
from duel.output.dispatch import describe, document
from duel.output.documents import Document, fields_of
from duel.output.words.common import figure, percent, plural, rules_words, seat_words

MOST_LISTED = 12  # mistakes
PROMPT = "Hit, stand or quit? [h/s/q] "
HELP = "Type h to take a card, s to stand or q to quit, then press Enter."


@describe.register
def _describe(review: Review) -> Blocks:
    if not review.played:
        yield Paragraph("No hand was finished.")
        return
    yield Paragraph(tally_words(review))
    yield from mistake_blocks(review)
    yield from sum_blocks(review)
    yield Headline(worth_words(review))


@document.register
def _document(review: Review) -> Document:
    played = [
        {
            "cards": hand.cards,
            "opponent_cards": hand.opponent_cards,
            "seen": hand.seen.text(review.rules.soft_cards),
            "result": hand.result,
            "hands": hand.hands,
        }
        for hand in review.played
    ]
    counts = {key: getattr(review, key) for key in ("hands", "wins", "draws", "losses", "choices")}
    return counts | fields_of(review) | {"played": played}


def tally_words(review: Review) -> str:
    return (
        f"{plural(review.hands, 'hand')} against {review.opponent}, with seed {review.seed}: "
        f"{review.wins:,} won, {review.draws:,} drawn, {review.losses:,} lost."
    )


def mistake_blocks(review: Review) -> Blocks:
    if not review.mistakes:
        return
    listed, rest = review.mistakes[:MOST_LISTED], review.mistakes[MOST_LISTED:]
    sees = bool(listed[0].seen)

    def row(mistake: Mistake) -> list[str]:
        held = hand_words(mistake.cards, review.rules)
        better = "hit" if mistake.action == "stand" else "stand"
        seen = [mistake.seen] * sees
        cost = figure(mistake.cost, mistake.stderr)
        return [f"{mistake.hand:,}", held, *seen, mistake.action, better, cost]

    header = ["hand", "you held", *["seen"] * sees, "you chose", "better", "cost"]
    exact, rest_cost = "exact " * review.exact, percent(sum(each.cost for each in rest))
    yield Paragraph(f"Your mistakes, the costliest first. A cost is the {exact}edge given up.")
    yield Table(
        header,
        list(map(row, listed)),
        left=len(header) - 1,
        key=f"{len(rest):,} more cost {rest_cost} of a stake in all." if rest else "",
    )


def sum_blocks(review: Review) -> Blocks:
    """Yield the result as the sum of best play, mistakes and luck, if those are known."""
    if review.cost is None:
        return
    best_edge = figure(review.best_edge, review.stderr, signed=True)
    sums = {
        f"expected with best play ({best_edge} a hand)": review.expected,
        "mistakes": -review.cost,
        "luck": review.luck,
        "result": review.result,
    }
    yield Table(["", "stakes"], [[name, f"{value:+z,.3f}"] for name, value in sums.items()])


def worth_words(review: Review) -> str:
    if review.worth is None:
        return f"Your result is {review.result:+z,.3f} stakes."
    mistakes = plural(len(review.mistakes), "mistake") if review.mistakes else "no mistakes"
    per_hand = figure(review.worth / review.hands, review.worth_stderr / review.hands, signed=True)
    return (
        f"You made {mistakes} in {plural(review.choices, 'choice')}. Apart from luck, your play "
        f"was worth {review.worth:+z,.3f} stakes, or {per_hand} a hand."
    )


def opening_lines(match: Match) -> Iterator[str]:
    seat, others = seat_words(match.rules, ORDINALS[match.seat]), match.rules.players - 1
    against = f"{others} others, who each play " * (others > 1) + match.opponent
    yield from (rules_words(match.rules), *match.notes, f"You play{seat} against {against}.", HELP)
    if match.rules.in_turns and match.rules.hidden_cards:
        yield "A ? is a card that lies face down until the hand is over."


def move_lines(match: Match, before: Observation | None, now: Observation) -> Iterator[str]:
    """In a game of turns, yield the deal and then each move since the person was last asked."""
    rules = match.rules
    if not rules.in_turns:
        return
    if before is None:
        showing = max(0, rules.start_cards - rules.hidden_cards)
        face_up = [cards[:showing] for cards in now.face_up]
        theirs = [
            f"{who(seat, rules)} {as_it_lies(face_up[seat], rules.start_cards, rules)}"
            for seat in _others(match)
        ]
        mine = card_names(now.cards[: rules.start_cards], rules.soft_cards)
        yield _joined([f"You are dealt {mine}", *theirs])
    held = rules.start_cards
    for place, move in enumerate(now.moves):
        if move.seat == match.seat and not move.stands:
            move, held = move._replace(card=now.cards[held]), held + 1
        if before is None or place >= len(before.moves):
            yield move_words(move, match.seat, rules)


def out_words(seat: Seat, rules: Rules) -> str:
    return f"{who(seat, rules).capitalize()} is bust, and out."


def choice_lines(match: Match, known: Observation) -> Iterator[str]:
    """Yield what the person knows when they must choose."""
    rules, cards = match.rules, known.cards
    held = f"You hold {hand_words(cards, rules)}."
    if rules.in_turns:
        for seat in _others(match):
            held += f" {who(seat, rules).capitalize()}: {in_view(known, seat, rules)}."
    elif known.seen != NOTHING and len(cards) == rules.start_cards:
        for seat, seen in enumerate(known.earlier or [known.seen]):
            yield f"{who(seat, rules).capitalize()} shows: {seen_words(seen, rules)}."
    yield held


def ending_words(match: Match, hand: FinishedHand) -> str:
    rules = match.rules
    theirs = [f"{who(s, rules)} on {hand_words(hand.hands[s], rules)}" for s in _others(match)]
    return _joined([f"You end on {hand_words(hand.cards, rules)}", *theirs])


def _others(match: Match) -> list[Seat]:
    return [seat for seat in range(match.rules.players) if seat != match.seat]


def _joined(clauses: list[str]) -> str:
    return f"{', '.join(clauses[:-1])}, and {clauses[-1]}."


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
