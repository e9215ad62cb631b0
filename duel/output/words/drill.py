"""A drill's questions, marks and review, alike in the terminal and in the app."""

from duel.analyses.casino.drill.questions import CountQuestion, PlayQuestion, Question, signed
from duel.analyses.casino.drill.session import Drill, DrillReview, Marked
from duel.casino.index_plays import INSURANCE
from duel.game.cards import card_names
from duel.output.words.common import plural


def task_words(drill: Drill) -> str:
    system = drill.system
    if drill.topic == "strategy":
        return "Play each hand by basic strategy."
    if drill.topic == "indices":
        return f"Play each hand by its {system.name} index. The count includes the cards shown."
    by_tag: dict[float, list[int]] = {}
    for card in (*range(2, 11), 1):
        by_tag.setdefault(system.tags[card - 1], []).append(card)
    tags = "; ".join(f"{signed(tag)} for {card_names(cards)}" for tag, cards in by_tag.items())
    return f"Keep the {system.name} count: {tags}."


def setting_words(question: Question) -> str:
    """What there is to know, apart from the cards."""
    if isinstance(question, PlayQuestion):
        known = question.count is not None
        return f"The {question.goes_by} is {signed(question.count or 0)}." * known
    running = signed(question.before)
    if question.shuffled:
        return f"After a shuffle, the count starts at {running}."
    decks = f", with {question.decks:g} deck{'s' * (question.decks != 1)} left"
    return f"The running count is {running}{decks * (not question.cards)}."


def cards_words(question: Question) -> str:
    cards = card_names(question.cards)
    if isinstance(question, CountQuestion):
        return f"Then come {cards}." if cards else ""
    if question.decision == INSURANCE:
        return "The dealer shows A, and offers insurance."
    return f"You hold {cards}, and the dealer shows {card_names(question.dealer)}."


def asking_words(question: Question) -> str:
    if isinstance(question, CountQuestion):
        return "What is the running count now?" if question.cards else "What is the true count?"
    *others, last = question.costs
    return f"{', '.join(others)} or {last}?".capitalize()


def mark_words(question: Question, marked: Marked) -> str:
    if marked.right:
        return f"Right. {_reason(question)}"
    habit = f" As a habit, your answer would cost {amount(marked.hourly_cost)} an hour."
    return f"Wrong. {_reason(question)}{habit * (marked.hourly_cost > 0)}"


def _reason(question: Question) -> str:
    if isinstance(question, CountQuestion):
        if not question.cards:
            return f"{signed(question.before)} / {question.decks:g} is {question.best}."
        return f"The tags {' '.join(map(signed, question.tags))} make it {question.best}."
    name = question.decision[0].upper() + question.decision[1:]
    if len(question.cards) > 2:
        name += f", with {len(question.cards)} cards"
    if not question.turns:
        return f"{name}: {question.best}."
    lowest, *higher = question.plays
    turns = zip(higher, question.turns, strict=True)
    rising = ", ".join(f"{play} from {signed(round(at, 2))}" for play, at in turns)
    return f"{name}: {question.best}. The index says {rising}, and {lowest} below."


def amount(money: float) -> str:
    return "under 0.01" if 0 < money < 0.005 else f"{money:,.2f}"


def score_words(review: DrillReview) -> str:
    if not review.questions:
        return "No question was answered."
    share = review.right / review.questions
    return f"{review.right:,} of {plural(review.questions, 'answer')} right ({share:.0%})."


def cost_words(review: DrillReview) -> str:
    if not review.mistakes:
        return "With no mistakes, you lose nothing to them." * bool(review.questions)
    return f"Your mistakes would cost {amount(review.hourly_cost)} an hour."


def basis_words(review: DrillReview) -> str:
    bets = f"bets of {review.bet:,g}"
    if review.topic != "strategy":
        bets = f"a unit of {review.bet:,g} on the ramp {review.ramp} (true count = units)"
    return (
        f"Costs are for {review.hands_per_hour:,g} rounds an hour and {bets}, if you miss each "
        "decision as often as you did here. Those not asked count as right."
    )
