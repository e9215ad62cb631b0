"""Hit or stand, at a table of three to six players."""

from contextlib import suppress
from dataclasses import replace

from duel.analyses.advisers.advice import Advice
from duel.analyses.advisers.many import ManyAdviser, TooRareError
from duel.analyses.lineup import StrategyLike
from duel.analyses.many_opponents import opponents_of
from duel.analyses.many_tables import simulation_note
from duel.game.cards import Cards
from duel.game.holding import Total
from duel.game.rules import Rules
from duel.game.seats import Seat
from duel.game.seen import Seen


def advise_at_table(
    rules: Rules, seat: Seat, against: StrategyLike, held: Cards | Total, seen: Seen
) -> Advice:
    others, name, notes = opponents_of(against, rules, seat)
    adviser = ManyAdviser(rules, seat, others, name, only=seen)
    advice = adviser.advise(held, seen)
    if len(columns := adviser.columns(seen)) > 1:
        tie = "This supposes that just one earlier seat holds that total."
        for holders in range(2, len(columns) + 1):
            with suppress(TooRareError):  # the deck may not have the cards for so many
                tied = adviser.advise(held, seen, holders)
                if tied.action != advice.action and not tied.too_close:
                    tie += f" If {holders} hold it, {tied.action}."
        notes = (*notes, tie)
    if not advice.exact:
        notes = (*notes, simulation_note(adviser.table))
    return replace(advice, notes=(*advice.notes, *notes))
