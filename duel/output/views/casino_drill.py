"""A drill's questions, marks and review, alike in the terminal and in the app."""

from duel.casino.analyses.drill import Drill, DrillReview, Marked
from duel.casino.analyses.questions import KEYS, CountQuestion, PlayQuestion, Question, signed
from duel.casino.index_plays import INSURANCE
from duel.core.messages import note, setting
from duel.game.cards import card_names
from duel.output.blocks import Blocks, Figures, Headline, Paragraph, Table
from duel.output.dispatch import describe, figures
from duel.output.words.casino import table_words
from duel.output.words.common import plural

_MOST_LISTED = 12


@describe.register
def describe_review(review: DrillReview) -> Blocks:
    repeat = setting("seed", review.seed) + " repeats this drill."
    yield Paragraph(note(_score_words(review), repeat))
    if rows := mistake_rows(review):
        more = len(rows) - _MOST_LISTED
        yield Table(
            ["decision", "you said", "right", "missed", "an hour"],
            rows[:_MOST_LISTED],
            left=3,
            key=f"The total includes {plural(more, 'cheaper decision')}." * (more > 0),
        )
        yield Paragraph(basis_words(review))
    yield Headline(_cost_words(review))


def mistake_rows(review: DrillReview) -> list[list[str]]:
    return [
        [m.decision, m.given, m.best, f"{m.missed} of {m.asked}", amount(m.hourly_cost)]
        for m in review.mistakes
    ]


def opening(drill: Drill) -> Paragraph:
    return Paragraph(
        table_words(drill.rules),
        *drill.subject.notes,
        task_words(drill),
        "Press Enter after each answer. Type q to stop and see what your mistakes would cost.",
    )


def prompt(question: Question) -> str:
    keys = ["number"] if isinstance(question, CountQuestion) else map(KEYS.get, question.costs)
    return f"{asking_words(question)} [{'/'.join(map(str, keys))}/q] "


def help_words(question: Question) -> str:
    if isinstance(question, CountQuestion):
        return "Type a number, such as -2, or q to quit, then press Enter."
    keys = ", ".join(f"{KEYS[choice]} to {choice}" for choice in question.costs)
    return f"Here you can type {keys} or q to quit, then press Enter."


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


def _score_words(review: DrillReview) -> str:
    if not review.questions:
        return "No question was answered."
    share = review.right / review.questions
    return f"{review.right:,} of {plural(review.questions, 'answer')} right ({share:.0%})."


def _cost_words(review: DrillReview) -> str:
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


@figures.register
def _figures(review: DrillReview) -> Figures:
    keys = ["decision", "given", "best", "missed", "asked", "hourly_cost"]
    return Figures.of_records(review.mistakes, keys, _score_words(review), hourly_cost=",.2f")
