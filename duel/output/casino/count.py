"""The count as text and JSON."""

from typing import Any

from duel.analyses.casino.count import Count
from duel.game.cards import card_names
from duel.output.casino.words import table_words
from duel.output.terminal import say, show_grid
from duel.output.words import plural


def document(result: Count) -> dict[str, Any]:
    return vars(result)


def show(result: Count) -> None:
    say(table_words(result.rules), f"Counting {result.system}, from 0:", "")
    if result.cards:
        running = [f"{count:+g}" if count else "0" for count in result.running]
        show_grid("card", ["count"], card_names(result.cards).split(), [running])
        say("")
    if result.true_count is None or result.adjusted_true_count is None:
        say("No cards are left, so there is no true count.")
        return
    say(
        f"The true count is {result.true_count:+z.2f}, with {plural(result.unseen, 'card')} unseen."
    )
    if round(result.adjusted_true_count, 2) != round(result.true_count, 2):
        say(
            f"For indices and ramps use {result.adjusted_true_count:+z.2f}, which allows for an "
            "unbalanced system and for removed cards."
        )
    tens = f"Tens are {result.tens:.1%} of the unseen cards"
    if result.insurance is None:
        say(f"{tens}. This game has no insurance.")
    else:
        pays = "pays" if result.insurance_pays else "does not pay"
        say(f"{tens}, so insurance {pays}: {result.insurance:+z.1%} of its bet.")
    if result.player_edge is not None:
        ahead = "you are" if result.player_edge > 0 else "the house is"
        say(
            f"With perfect play, your edge on the next round is {result.player_edge:+.3%}: "
            f"{ahead} ahead.",
            style="bold",
        )
    say(*result.notes)
