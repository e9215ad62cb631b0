"""On the terminal: the dialogue of a drill, and its review."""

from duel.analyses.casino.drill.questions import KEYS, CountQuestion, Question
from duel.analyses.casino.drill.session import Drill, DrillReview, Marked
from duel.output.text.terminal import say, show_table
from duel.output.words import drill as words
from duel.output.words.casino import table_words
from duel.output.words.common import plural

MOST_LISTED = 12


def show_opening(drill: Drill) -> None:
    say(table_words(drill.rules), *drill.subject.notes, words.task_words(drill))
    say("Press Enter after each answer. Type q to stop and see what your mistakes would cost.")


def show_question(question: Question, number: int, questions: int | None) -> None:
    say("")
    say(f"Question {number:,}" + (f" of {questions:,}" if questions else ""), style="bold")
    say(f"{words.setting_words(question)} {words.cards_words(question)}".strip())


def prompt(question: Question) -> str:
    keys = ["number"] if isinstance(question, CountQuestion) else map(KEYS.get, question.costs)
    return f"{words.asking_words(question)} [{'/'.join(map(str, keys))}/q] "


def help_words(question: Question) -> str:
    if isinstance(question, CountQuestion):
        return "Type a number, such as -2, or q to quit, then press Enter."
    keys = ", ".join(f"{KEYS[choice]} to {choice}" for choice in question.costs)
    return f"Here you can type {keys} or q to quit, then press Enter."


def show_mark(question: Question, marked: Marked) -> None:
    say(words.mark_words(question, marked), style="" if marked.right else "bold")


def show_review(review: DrillReview) -> None:
    say("", f"{words.score_words(review)} --seed {review.seed} repeats this drill.")
    if review.mistakes:
        rows = [
            [m.decision, m.given, m.best, f"{m.missed} of {m.asked}", words.amount(m.hourly_cost)]
            for m in review.mistakes[:MOST_LISTED]
        ]
        say("")
        show_table(["decision", "you said", "right", "missed", "an hour"], rows, left=3)
        if more := len(review.mistakes) - len(rows):
            say(f"The total includes {plural(more, 'cheaper decision')}.")
        say("", words.basis_words(review))
    if review.questions:
        say(words.cost_words(review), style="bold")
