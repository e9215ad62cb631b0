"""The dialogue of a game, and its review."""

from duel.analyses.play import FinishedHand, Match, Mistake, Review, as_it_lies, in_view
from duel.game.cards import card_names
from duel.game.seats import ORDINALS, Seat
from duel.game.seen import NOTHING
from duel.game.state import Observation
from duel.output.documents.two_player import tally
from duel.output.text.terminal import say, show_table
from duel.output.words.common import figure, percent, plural, rules_words, seat_words
from duel.output.words.play import hand_words, move_words, seen_words, verdict_words, who

MOST_LISTED = 12
PROMPT = "Hit, stand or quit? [h/s/q] "
HELP = "Type h to take a card, s to stand or q to quit, then press Enter."


def show_opening(match: Match) -> None:
    seat, others = seat_words(match.rules, ORDINALS[match.seat]), match.rules.players - 1
    against = f"{others} others, who each play " * (others > 1) + match.opponent
    say(rules_words(match.rules), *match.notes, f"You play{seat} against {against}.", HELP)
    if match.rules.in_turns and match.rules.hidden_cards:
        say("A ? is a card that lies face down until the hand is over.")


def show_heading(number: int, hands: int | None) -> None:
    say("")
    say(f"Hand {number:,}" + (f" of {hands:,}" if hands else ""), style="bold")


def show_moves(match: Match, before: Observation | None, now: Observation) -> None:
    """In a game of turns, the deal and then each move since the person was last asked."""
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
        say(_joined([f"You are dealt {mine}", *theirs]))
    held = rules.start_cards
    for place, move in enumerate(now.moves):
        if move.seat == match.seat and not move.stands:
            move, held = move._replace(card=now.cards[held]), held + 1
        if before is None or place >= len(before.moves):
            say(move_words(move, match.seat, rules))


def show_busts(match: Match, seats: list[Seat]) -> None:
    for seat in seats:
        say(f"{who(seat, match.rules).capitalize()} is bust, and out.")


def _others(match: Match) -> list[Seat]:
    return [seat for seat in range(match.rules.players) if seat != match.seat]


def _joined(clauses: list[str]) -> str:
    return f"{', '.join(clauses[:-1])}, and {clauses[-1]}."


def show_choice(match: Match, known: Observation) -> None:
    rules, cards = match.rules, known.cards
    held = f"You hold {hand_words(cards, rules)}."
    if rules.in_turns:
        theirs = (
            f"{who(seat, rules).capitalize()}: {in_view(known, seat, rules)}."
            for seat in _others(match)
        )
        say(" ".join([held, *theirs]))
        return
    if known.seen != NOTHING and len(cards) == rules.start_cards:
        for seat, seen in enumerate(known.earlier or [known.seen]):
            say(f"{who(seat, rules).capitalize()} shows: {seen_words(seen, rules)}.")
    say(held)


def show_ending(match: Match, hand: FinishedHand) -> None:
    rules = match.rules
    theirs = [f"{who(s, rules)} on {hand_words(hand.hands[s], rules)}" for s in _others(match)]
    say(_joined([f"You end on {hand_words(hand.cards, rules)}", *theirs]))
    say(verdict_words(hand, rules), style="bold")


def show_review(review: Review) -> None:
    counts = tally(review)
    if not review.played:
        say("", "No hand was finished.")
        return
    say(
        "",
        f"{plural(counts['hands'], 'hand')} against {review.opponent}, with seed {review.seed}: "
        f"{counts['wins']:,} won, {counts['draws']:,} drawn, {counts['losses']:,} lost.",
        "",
    )
    if review.expected is None or review.cost is None or review.luck is None:
        say(f"Your result is {review.result:+z,.3f} stakes.", style="bold")
        return
    if review.mistakes:
        _show_mistakes(review)
    best_edge = figure(review.best_edge, review.stderr, signed=True)
    sums = {
        f"expected with best play ({best_edge} a hand)": review.expected,
        "mistakes": -review.cost,
        "luck": review.luck,
        "result": review.result,
    }
    show_table(["", "stakes"], [[name, f"{value:+z,.3f}"] for name, value in sums.items()])
    mistakes = plural(len(review.mistakes), "mistake") if review.mistakes else "no mistakes"
    worth = review.expected - review.cost
    doubt = (review.stderr or 0) + sum(m.stderr or 0 for m in review.mistakes) / counts["hands"]
    per_hand = figure(worth / counts["hands"], doubt, signed=True)
    say("")
    say(
        f"You made {mistakes} in {plural(counts['choices'], 'choice')}. Apart from luck, your play "
        f"was worth {worth:+z,.3f} stakes, or {per_hand} a hand.",
        style="bold",
    )


def _show_mistakes(review: Review) -> None:
    def row(mistake: Mistake) -> list[str]:
        held = hand_words(mistake.cards, review.rules)
        better = "hit" if mistake.action == "stand" else "stand"
        seen = [mistake.seen] * sees
        cost = figure(mistake.cost, mistake.stderr)
        return [f"{mistake.hand:,}", held, *seen, mistake.action, better, cost]

    listed, rest = review.mistakes[:MOST_LISTED], review.mistakes[MOST_LISTED:]
    sees = bool(listed[0].seen)
    header = ["hand", "you held", *["seen"] * sees, "you chose", "better", "cost"]
    exact = "exact " * review.exact
    say(f"Your mistakes, the costliest first. A cost is the {exact}edge given up.", "")
    show_table(header, list(map(row, listed)), left=len(header) - 1)
    if rest:
        cost = sum(mistake.cost for mistake in rest)
        say(f"{len(rest):,} more cost {percent(cost)} of a stake in all.")
    say("")
