"""A game against a person: what is said during each hand, and the review."""

from collections.abc import Iterator

from duel.analyses.play import (
    FinishedHand,
    Match,
    Mistake,
    Review,
    Score,
    SeenHand,
    Slipping,
    TableView,
)
from duel.engines.advice import Advice
from duel.game.cards import Cards, card_names
from duel.game.hands import NOTHING, Seen
from duel.game.rules import ORDINALS, Rules, Seat
from duel.game.scoring import ending_of, is_bust, score_of
from duel.game.state import Move, Turn
from duel.output.blocks import CHANCE, EDGE, Blocks, Figures, Headline, Paragraph, Table
from duel.output.dispatch import describe, document, figures
from duel.output.documents import Document, fields_of
from duel.output.views.advice import verdict
from duel.output.words.common import (
    figure,
    game_word,
    percent,
    plural,
    rules_in_brief,
    seat_words,
)

MOST_LISTED = 12  # mistakes
_SHORTEST_SCALE = 0.01  # stakes in a full bar, so that a tiny amount looks tiny
PROMPT = "Hit, stand or quit? [h/s/q] "
HELP = "Type h to take a card, s to stand or q to quit, then press Enter."
_RESULT = "Your result is {:+z,.3f} stakes."
_WORTH = "Apart from luck, your play was worth"


@describe.register
def _describe(review: Review) -> Blocks:
    if not review.played:
        yield Paragraph(f"No {game_word(review.rules)} was finished.")
        return
    yield Headline(worth_words(review))
    yield Paragraph(tally_words(review))
    yield from mistake_blocks(review)
    yield from sum_blocks(review)


@document.register
def _document(review: Review) -> Document:
    played = [
        {
            "cards": hand.cards,
            "opponent_cards": hand.opponent_cards,
            "seen": hand.seen.text(review.rules.soft_cards),
            "result": hand.result,
            "hands": hand.hands,
            "scores": hand.observation.scores,
        }
        for hand in review.played
    ]
    counts = {key: getattr(review, key) for key in ("hands", "wins", "draws", "losses", "choices")}
    return counts | fields_of(review) | {"played": played}


def tally_words(review: Review) -> str:
    return (
        f"{plural(review.hands, game_word(review.rules))} against {review.opponent}, with seed "
        f"{review.seed}: {_outcomes(review.score)}."
    )


def _outcomes(score: Score) -> str:
    return f"{score.wins:,} won, {score.draws:,} drawn, {score.losses:,} lost"


def mistake_blocks(review: Review) -> Blocks:
    if not review.mistakes:
        return
    listed, rest = review.mistakes[:MOST_LISTED], review.mistakes[MOST_LISTED:]
    known = ["scores"] if listed[0].scores else ["seen"] * bool(listed[0].seen)

    def row(mistake: Mistake) -> list[str]:
        held = hand_words(mistake.cards, review.rules)
        better = "hit" if mistake.action == "stand" else "stand"
        seen = [_scores_words(mistake) or mistake.seen] * len(known)
        cost = figure(mistake.cost, mistake.stderr)
        return [f"{mistake.hand:,}", held, *seen, mistake.action, better, cost]

    header = [game_word(review.rules), "you held", *known, "you chose", "better", "cost"]
    exact, rest_cost = "exact " * review.exact, percent(sum(each.cost for each in rest))
    yield Paragraph(f"Your mistakes, the costliest first. A cost is the {exact}edge given up.")
    yield Table(
        header,
        list(map(row, listed)),
        left=len(header) - 1,
        key=f"{len(rest):,} more cost {rest_cost} of a stake in all." if rest else "",
    )


def _scores_words(mistake: Mistake) -> str:
    return "{} to {}".format(*mistake.scores) if mistake.scores else ""


def sum_blocks(review: Review) -> Blocks:
    """Yield the result as the sum of best play, mistakes and luck, if those are known."""
    if review.cost is None:
        return
    best_edge = figure(review.best_edge, review.stderr, signed=True)
    yield _sums_table(review.score, f" ({best_edge} a {game_word(review.rules)})")
    if review.by_deal:
        yield Paragraph(
            "What is expected is for the face-up cards that were dealt, so luck is only what came "
            "after those."
        )


def _sums_table(score: Score, rate: str = "") -> Table:
    parts = {
        f"expected with best play{rate}": score.expected,
        "mistakes": -score.cost,
        "luck": score.luck,
        "result": score.result,
    }
    longest = max(_SHORTEST_SCALE, *map(abs, parts.values()))
    rows = [[name, f"{amount:+z,.3f}"] for name, amount in parts.items()]
    return Table(["", "stakes"], rows, bars=[amount / longest for amount in parts.values()])


def score_blocks(score: Score, judged: bool, rules: Rules) -> Blocks:
    """Yield a running score. Only where choices are `judged` is luck told from skill."""
    game = game_word(rules)
    if not score.hands:
        yield Paragraph(f"Each {game} is for a stake of 1. Finish one to start your score.")
        return
    yield Paragraph(f"{plural(score.hands, game)}: {_outcomes(score)}.")
    if not judged:
        yield Paragraph(_RESULT.format(score.result))
        return
    yield _sums_table(score)
    yield Paragraph(f"{_made(score.mistakes)}. {_WORTH} {score.worth:+z,.3f} stakes.")


def _made(mistakes: int) -> str:
    return f"You made {plural(mistakes, 'mistake') if mistakes else 'no mistakes'}"


def worth_words(review: Review) -> str:
    if review.worth is None:
        return _RESULT.format(review.result)
    per_hand = figure(review.worth / review.hands, review.worth_stderr / review.hands, signed=True)
    return (
        f"{_made(len(review.mistakes))} in {plural(review.choices, 'choice')}. "
        f"{_WORTH} {per_hand} a {game_word(review.rules)}."
    )


def opening_lines(match: Match) -> Iterator[str]:
    seat, others = seat_words(match.rules, ORDINALS[match.seat]), match.rules.players - 1
    against = f"{others} others, who each play " * (others > 1) + match.opponent
    yield from (
        rules_in_brief(match.rules),
        *match.notes,
        f"You play{seat} against {against}.",
        HELP,
    )
    first = match.table(match.hand(1).observation)
    if any(hand.watched and None in hand.cards for hand in first.hands):
        yield "A ? is a card that lies face down until the hand is over."


def bot_words(rules: Rules, plays: str) -> str:
    return f"{'The' if rules.players == 2 else 'Each'} bot {plays}."


def slip_words(bots: Slipping) -> str:
    if not bots.chance:
        return "never slips" if bots.opponents.notes else "plays as well as anyone can"
    slip = "draws when it means to stand" if bots.rash else "does the opposite of what it means to"
    return f"slips: {bots.chance:.1%} of the time, it {slip}"


def number_words(number: int, rules: Rules) -> str:
    return f"{game_word(rules).capitalize()} {number:,}"


def goal_words(number: int, rules: Rules) -> str:
    goals = [f"Get closest to {rules.highest}, not over"] * (rules.target != "none")
    if rules.race_to:
        goals.insert(0, f"Bank {rules.race_to:,} points" + " first" * (rules.race_ends != "round"))
    if rules.bust_on:
        goals.append(f"Bust on {'a repeat' if rules.bust_on == 'repeat' else rules.bust_on}")
    return " · ".join([number_words(number, rules), *goals])


def stand_word(rules: Rules) -> str:
    return "stand" if rules.stand_is_final else "pass"


def move_lines(match: Match, before: TableView | None, now: TableView) -> Iterator[str]:
    """Yield what was seen to happen since the person was last asked, from the deal on."""
    rules = match.rules
    if before is None and (watched := _watched(now)):
        dealt = [SeenHand(hand.cards[: rules.start_cards]).text(rules) for hand in now.hands]
        theirs = [f"{who(seat, rules)} {dealt[seat]}" for seat in watched]
        yield _joined([f"You are dealt {dealt[match.seat]}", *theirs])
    for move in now.moves[len(before.moves) if before else 0 :]:
        yield move_words(move, match.seat, rules)
    for turn in now.turns[len(before.turns) if before else 0 :]:
        yield turn_words(turn, match.seat, rules)


def turn_words(turn: Turn, person: Seat, rules: Rules) -> str:
    player, s = ("You", "") if turn.seat == person else (who(turn.seat, rules).capitalize(), "s")
    result = f"bust{s}" if is_bust(turn.cards, rules) else f"bank{s} {turn.banked}"
    return f"{player} {result} on {card_names(turn.cards, rules.soft_cards)}."


def latest_moves(match: Match, table: TableView, is_over: bool) -> list[str]:
    """Return what the others were seen to do since the person last moved."""
    mine = [place + 1 for place, move in enumerate(table.moves) if move.seat == match.seat]
    rules, told = match.rules, len(table.turns)
    if len(table.hands[match.seat].cards) <= rules.start_cards or is_over:
        chosen = (
            place
            for place, (seat, cards, _) in enumerate(table.turns)
            if seat == match.seat and not ending_of(cards[: rules.start_cards], rules)
        )
        told = max(chosen, default=0)
    before = table._replace(moves=table.moves[: max(mine, default=0)], turns=table.turns[:told])
    return list(move_lines(match, before, table))


def _watched(table: TableView) -> list[Seat]:
    return [seat for seat, hand in enumerate(table.hands) if hand.watched]


def out_words(seat: Seat, rules: Rules) -> str:
    return f"{who(seat, rules).capitalize()} is bust, and out."


def choice_lines(match: Match, table: TableView) -> Iterator[str]:
    """Yield what the person knows when they must choose."""
    rules, cards = match.rules, table.hands[match.seat].face_up
    for seat, hand in enumerate(table.hands):
        if hand.told != NOTHING and len(cards) == rules.start_cards:  # once is enough
            yield f"{who(seat, rules).capitalize()} shows: {seen_words(hand.told, rules)}."
    theirs = (
        f"{who(s, rules).capitalize()}: {table.hands[s].text(rules)}." for s in _watched(table)
    )
    scores = [_score_line(match, table)] if table.hands[match.seat].score is not None else []
    yield " ".join([*scores, f"You hold {hand_words(cards, rules)}.", *theirs])


def _score_line(match: Match, table: TableView) -> str:
    others = (f"{who(seat, match.rules)} {table.hands[seat].score}" for seat in _others(match))
    return _joined([f"You have {table.hands[match.seat].score}", *others])


def seat_label(match: Match, seat: Seat, hand: SeenHand) -> str:
    """Return the name to put beside a seat's cards."""
    name = "You" if seat == match.seat else "Bot"
    name += f", {ORDINALS[seat]}" * (match.rules.players > 2)
    return name + f", with {hand.score} banked" * (hand.score is not None)


def caption_words(hand: SeenHand, rules: Rules) -> str:
    """Return what to say beside a hand whose cards are drawn, such as "showing 12, stood"."""
    if hand.told != NOTHING and not hand.told.cards:
        return seen_words(hand.told, rules)
    words = score_words(hand.face_up, rules) if hand.cards else "no turn yet"
    if hand.watched or None in hand.cards:
        words = f"showing {words}" if hand.face_up else "hidden"
    return words + f", {hand.stopped}" * bool(hand.stopped)


def hint_words(advice: Advice | None) -> str:
    if advice is None or advice.hit is None:
        return "There is no hint: best play is not known here."
    stand = stand_word(advice.rules)
    hitting = figure(advice.hit, advice.hit_stderr, signed=True)
    standing = figure(advice.stand, advice.stand_stderr, signed=True)
    return f"{verdict(advice, stand)} Edges: hit {hitting}, {stand} {standing}."


def mistake_words(mistake: Mistake, rules: Rules) -> str:
    stopping = f"{stand_word(rules).capitalize()}ing"
    scores = f" at {_scores_words(mistake)}" * bool(mistake.scores)
    taken, better = (stopping, "Hitting") if mistake.action == "stand" else ("Hitting", stopping)
    return (
        f"{taken} on {hand_words(mistake.cards, rules)}{scores} cost "
        f"{figure(mistake.cost, mistake.stderr)} of your stake. {better} was better."
    )


def praise_words(match: Match, hand: FinishedHand) -> str:
    flawless = match.judged and hand.choices and not hand.mistakes
    return f"No mistakes in this {game_word(match.rules)}." if flawless else ""


def ending_words(match: Match, hand: FinishedHand) -> str:
    rules = match.rules
    if hand.observation.scores:
        return _score_line(match, match.showdown(hand))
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
    if total > rules.highest and rules.bust_on:
        return "bust"
    if total > rules.highest:
        kind = ", bust"
    elif rules.natural and total == rules.highest and len(cards) == rules.start_cards:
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
    if hand.shares_pot:
        return f"You share the pot, and gain{stakes}."
    return f"You {'win' if hand.result > 0 else 'lose'}{stakes}."


@figures.register
def _figures(review: Review) -> Figures:
    keys = ["hand", "total", "soft", "seen", "action", "stand", "hit", "cost"]
    caption = f"Mistakes, the costliest first. {tally_words(review)}"
    return Figures.of_records(review.mistakes, keys, caption, stand=EDGE, hit=EDGE, cost=CHANCE)
