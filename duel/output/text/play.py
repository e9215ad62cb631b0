"""The dialogue of a game, and its review."""

from duel.analyses.play import FinishedHand, Match, Mistake, Review, as_it_lies, in_view
from duel.game.cards import Cards, card_names
from duel.game.rules import Rules
from duel.game.scoring import score_of
from duel.game.seats import SEAT_NAMES, other_seat
from duel.game.seen import NOTHING
from duel.game.state import Move, Observation
from duel.output.documents.two_player import tally
from duel.output.text.terminal import say, show_table
from duel.output.words.common import percent, plural, rules_words, seat_words

MOST_LISTED = 12
PROMPT = "Hit, stand or quit? [h/s/q] "
HELP = "Type h to take a card, s to stand or q to quit, then press Enter."


def show_opening(match: Match) -> None:
    seat = seat_words(match.rules, SEAT_NAMES[match.seat])
    say(rules_words(match.rules), f"You play{seat} against {match.rival.name}.", HELP)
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
        face_up = now.face_up[other_seat(match.seat)][
            : max(0, rules.start_cards - rules.hidden_cards)
        ]
        say(
            f"You are dealt {card_names(now.cards[: rules.start_cards], rules.soft_cards)}, and "
            f"your opponent {as_it_lies(face_up, rules.start_cards, rules)}."
        )
    held = rules.start_cards
    for place, move in enumerate(now.moves):
        if move.seat == match.seat and not move.stands:
            move, held = move._replace(card=now.cards[held]), held + 1
        if before is None or place >= len(before.moves):
            say(_move_words(move, move.seat == match.seat, rules))


def _move_words(move: Move, mine: bool, rules: Rules) -> str:
    if move.stands and rules.stand_is_final:
        return "You stand." if mine else "Your opponent stands."
    if move.stands:
        return "You pass." if mine else "Your opponent passes."
    card = "a card face down" if move.card is None else card_names((move.card,), rules.soft_cards)
    return f"You draw {card}." if mine else f"Your opponent draws {card}."


def show_choice(match: Match, known: Observation) -> None:
    rules, cards, seen = match.rules, known.cards, known.seen
    if rules.in_turns:
        theirs = in_view(known, other_seat(match.seat), rules)
        say(f"You hold {_hand_words(cards, rules)}. Your opponent: {theirs}.")
        return
    if seen != NOTHING and len(cards) == rules.start_cards:
        shown = seen.text(rules.soft_cards) + " (bust)" * bool(seen.bust and seen.total)
        say(f"Your opponent shows: {_hand_words(seen.cards, rules) if seen.cards else shown}.")
    say(f"You hold {_hand_words(cards, rules)}.")


def show_ending(hand: FinishedHand, rules: Rules) -> None:
    mine, theirs = (_hand_words(cards, rules) for cards in (hand.cards, hand.opponent_cards))
    say(f"You end on {mine}, and your opponent on {theirs}.")
    stakes = "" if abs(hand.result) == 1 else f" {abs(hand.result):g} stakes"
    verdict = f"You {'win' if hand.result > 0 else 'lose'}{stakes}." if hand.result else "A draw."
    say(verdict, style="bold")


def _hand_words(cards: Cards, rules: Rules) -> str:
    total, soft = score_of(cards, rules)
    if total > rules.target:
        kind = ", bust"
    elif rules.natural and total == rules.target and len(cards) == rules.start_cards:
        kind = ", a natural"
    else:
        kind = ", a charlie" * (len(cards) == rules.charlie)
    return f"{card_names(cards, rules.soft_cards)} ({'soft ' * soft}{total}{kind})"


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
    if review.mistakes:
        _show_mistakes(review)
    sums = {
        f"expected with best play ({percent(review.best_edge, True)} a hand)": review.expected,
        "mistakes": -review.cost,
        "luck": review.luck,
        "result": review.result,
    }
    show_table(["", "stakes"], [[name, f"{value:+z,.3f}"] for name, value in sums.items()])
    mistakes = plural(len(review.mistakes), "mistake") if review.mistakes else "no mistakes"
    worth = review.expected - review.cost
    say("")
    say(
        f"You made {mistakes} in {plural(counts['choices'], 'choice')}. Apart from luck, your play "
        f"was worth {worth:+z,.3f} stakes, or {percent(worth / counts['hands'], True)} a hand.",
        style="bold",
    )


def _show_mistakes(review: Review) -> None:
    def row(mistake: Mistake) -> list[str]:
        held = _hand_words(mistake.cards, review.rules)
        better = "hit" if mistake.action == "stand" else "stand"
        seen = [mistake.seen] * sees
        return [f"{mistake.hand:,}", held, *seen, mistake.action, better, percent(mistake.cost)]

    listed, rest = review.mistakes[:MOST_LISTED], review.mistakes[MOST_LISTED:]
    sees = bool(listed[0].seen)
    header = ["hand", "you held", *["seen"] * sees, "you chose", "better", "cost"]
    say("Your mistakes, the costliest first. A cost is the exact edge given up.", "")
    show_table(header, list(map(row, listed)), left=len(header) - 1)
    if rest:
        cost = sum(mistake.cost for mistake in rest)
        say(f"{len(rest):,} more cost {percent(cost)} of a stake in all.")
    say("")
