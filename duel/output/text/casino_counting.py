"""On the terminal: the count, effects of removal, and indices."""

from __future__ import annotations

from duel import casino
from duel.casino.index_plays import Index, decision_name
from duel.game.cards import card_names
from duel.output.text.terminal import say, show_grid, show_table
from duel.output.words.casino import table_words, turning_words
from duel.output.words.common import plural
from duel.output.words.indices import change, side, subject


def show_count(result: casino.Count) -> None:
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
    if kept := result.by_running_count:
        key = (
            "" if kept.key_count is None else f"Raise bets from the key count, {kept.key_count:+}. "
        )
        say(
            f"Started at {kept.start:+zg}, as KO is played, the running count is "
            f"{kept.count:+zg}. {key}The pivot is {kept.pivot:+g}."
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


def show_removal(result: casino.Removal) -> None:
    say(table_words(result.rules), "")
    say(
        f"Your edge is {result.player_edge:+.4%}. With one card gone, and the same play, it "
        "changes by:"
    )
    largest = max(map(abs, result.effects.values()))
    digits = 3 + (largest < 1e-3) + (largest < 1e-4) + (largest < 1e-5)  # they shrink with decks
    effects = [f"{100 * effect:+z.{digits}f}" for effect in result.effects.values()]
    show_grid("card", ["%"], list(result.effects), [effects])
    _show_correlations(result)
    say("", "With tens added or taken out, and perfect play:")
    rows = [[f"{p.tens:,}", f"{p.share:.1%}", f"{p.player_edge:+.3%}"] for p in result.tens]
    show_table(["tens", "share", "your edge"], rows, left=0)
    say("")
    say(turning_words(result), style="bold")


def _show_correlations(result: casino.Removal) -> None:
    insured = not result.rules.exposed
    kinds = ("betting", "insurance") if insured else ("betting",)
    also = ", and those on insurance" * insured
    say("", f"How well each system's tags follow those effects{also}:")
    rows = [
        [name, *(f"{getattr(found, kind):.4f}" for kind in kinds)]
        for name, found in result.correlations.items()
    ]
    show_table(["system", *(f"{kind} correlation" for kind in kinds)], rows)


def show_indices(result: casino.Indices, most: int) -> None:
    bets = "flat bets" if "," not in result.ramp else f"the ramp {result.ramp}"
    figures = "Worth is" if result.cost is None else "Worth and cost are"
    say(
        table_words(result.rules),
        f"{subject(result)}. {figures} in units for each 10,000 rounds, with {bets} and "
        f"{100 * result.penetration:.4g}% of the shoe dealt.",
        *result.notes,
        "",
    )
    rows = [_index_row(index) for index in result.indices[:most]]
    if result.cost is None:
        show_table(["decision", "play", "instead of", "true count", "worth"], rows, left=3)
    else:
        show_table(["decision", "play", "yours", "computed", "worth", "cost"], rows, left=2)
    if any("(*)" in row[1] for row in rows):
        say("(*) Only where you may not double or surrender; that still comes first.")
    worth = [index.worth for index in result.indices]
    if result.cost is not None:
        say(
            "",
            f"Your indices gain {1e4 * sum(worth):z.2f} over the chart. With the computed counts "
            f"they would gain {1e4 * result.cost:.2f} more.",
            style="bold",
        )
    elif len(worth) > most and any(worth):
        say(
            "",
            f"These {most} of {len(worth)} hold {sum(worth[:most]) / sum(worth):.0%} of the worth.",
        )
    say(
        "",
        "Method: an index is where two actions cross, on the typical shoe at each true count. That "
        "count includes your cards and the dealer's upcard.",
    )


def _index_row(index: Index) -> list[str]:
    name, (play, instead_of) = decision_name(index), change(index)
    count, worth = f"{side(index)} {index.true_count:+z.1f}", f"{1e4 * index.worth:z.2f}"
    if index.cost is None:
        return [name, play, instead_of, count, worth]
    best = "none" if index.best_true_count is None else f"{index.best_true_count:+z.1f}"
    return [name, play, count, best, worth, f"{1e4 * index.cost:.2f}"]
