"""The count after some cards, and what the rest of the shoe is worth."""

from collections.abc import Iterator

from duel.casino.analyses.count import Count
from duel.game.cards import card_names
from duel.output.blocks import Blocks, CellGrid, Figures, Headline, Notes, Paragraph
from duel.output.dispatch import describe, figures
from duel.output.words.casino import table_words
from duel.output.words.common import plural


@describe.register
def describe_count(result: Count) -> Blocks:
    if result.true_count is None or result.adjusted_true_count is None:
        yield Headline("No cards are left, so there is no true count.")
    else:
        count, *details = _count_words(result, result.true_count, result.adjusted_true_count)
        yield Headline(count)
        yield Paragraph(*details, _edge_words(result))
    if result.cards:
        running = [f"{count:+g}" if count else "0" for count in result.running]
        caption = f"Counting {result.system}, from 0:"
        yield CellGrid(["count"], card_names(result.cards).split(), [running], "card", caption)
    yield Notes(*result.notes, table_words(result.rules))


def _edge_words(result: Count) -> str:
    if (edge := result.player_edge) is None:
        return ""
    ahead = "you are" if edge > 0 else "the house is"
    return f"With perfect play, your edge on the next round is {edge:+.3%}: {ahead} ahead."


def _count_words(result: Count, true_count: float, adjusted: float) -> Iterator[str]:
    yield f"The true count is {true_count:+z.2f}, with {plural(result.unseen, 'card')} unseen."
    if round(adjusted, 2) != round(true_count, 2):
        yield (
            f"For indices and ramps use {adjusted:+z.2f}, which allows for an unbalanced system "
            "and for removed cards."
        )
    if kept := result.by_running_count:
        key = (
            "" if kept.key_count is None else f"Raise bets from the key count, {kept.key_count:+}. "
        )
        yield (
            f"Started at {kept.start:+zg}, as KO is played, the running count is "
            f"{kept.count:+zg}. {key}The pivot is {kept.pivot:+g}."
        )
    tens = f"Tens are {result.tens:.1%} of the unseen cards"
    if result.insurance is None:
        yield f"{tens}. This game has no insurance."
    else:
        pays = "pays" if result.insurance_pays else "does not pay"
        yield f"{tens}, so insurance {pays}: {result.insurance:+z.1%} of its bet."


@figures.register
def _figures(result: Count) -> Figures:
    columns = {"card": card_names(result.cards).split(), "running": result.running}
    return Figures.of_columns(columns, f"The {result.system} count after each card.")
