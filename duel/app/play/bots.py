"""The opponent of a game in the app: a named strategy, or the best play with enough slips."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from duel.analyses.bots.bot import made_easier, make_bot
from duel.analyses.engines import engine_for
from duel.analyses.lineup import best_limits, is_optimal
from duel.analyses.playing.play import Match
from duel.analyses.rivals import Rival, rival_for
from duel.app.request import field_errors, named_strategy
from duel.basics.status import announce
from duel.errors import DuelError
from duel.exact.game import Game
from duel.game.rules import Rules
from duel.game.seats import FIRST, ORDINALS, Seat, other_seat
from duel.solver.charting import limit_in_turns
from duel.strategies.policy import Strategy
from duel.strategies.totals import Limit

# The share of the stake that a bot gives up each hand. The first level is the default.
LEVELS = {"medium": 0.05, "easy": 0.15, "hard": 0.02, "perfect": 0.0}


class Setup(NamedTuple):
    rules: Rules
    seat: Seat  # the person's
    level: str
    against: str  # a strategy's name, which stands in for the level; or empty


class Opponent(NamedTuple):
    match: Match
    words: str  # how it plays
    notes: tuple[str, ...]


@lru_cache(maxsize=8)
def opponent_for(setup: Setup) -> Opponent:
    """It may solve the game, so call it in a worker."""
    rules, seat, level, against = setup
    rival: Strategy | Rival
    notes: tuple[str, ...] = ()
    if against and not is_optimal(against):
        with field_errors("against"):
            rival = named_strategy(against, rules, other_seat(seat))
        words = f"plays {rival.name}"
    else:
        best = _best_rival(rules, seat)
        with field_errors("level"):
            strategy, words = _weakened(best, rules, seat, 0 if against else LEVELS[level])
        rival, notes = strategy if best.rules else best._replace(strategy=strategy), best.notes
    match = Match(rival, rules, ORDINALS[seat])
    who = "The bot" if rules.players == 2 else "Each bot"
    return Opponent(match, f"{who} {words}.", tuple(dict.fromkeys(notes + match.notes)))


def _best_rival(rules: Rules, seat: Seat) -> Rival:
    if rules.players > 2 or engine_for(rules).best_play():
        return rival_for("optimal", rules, seat)
    limit = best_limits(rules)[other_seat(seat)]
    note = (
        "This game is too large to solve, so your choices are not judged. The bot goes by the "
        f"best limit, {limit}, and draws on where your face-up cards are sure to beat it."
    )
    book = limit_in_turns(str(limit), Game(rules), other_seat(seat), Limit(limit, limit))
    return Rival(book, None, (note,))


def _weakened(best: Rival, rules: Rules, seat: Seat, loses: float) -> tuple[Strategy, str]:
    """The strategy with slips, and words for it."""
    if not loses:
        return best.strategy, "never slips" if best.notes else "plays as well as anyone can"
    announce("Setting the difficulty")
    if not best.notes:
        # This fails in a game with so few choices that no slips cost that much.
        with suppress(DuelError):
            bot, strategy = make_bot("optimal", rules, ORDINALS[other_seat(seat)], loses)
            # At a larger table the loss is measured in one seat, and the seats may differ.
            about = "about " * (rules.players > 2 and not rules.symmetric)
            cost = f"which costs it {about}{loses:.0%} of the stake a hand against best play"
            return strategy, f"{_slip_words(strategy, bot.slips or 0)}, {cost}"
    # With no loss to measure by, it slips as often as a bot of its level in the standard game.
    chance = f"{make_bot('optimal', Rules(), ORDINALS[FIRST], loses)[0].slips:.3g}"
    strategy = made_easier(best.strategy, rules, other_seat(seat), chance)
    return strategy, _slip_words(strategy, float(chance))


def _slip_words(strategy: Strategy, chance: float) -> str:
    choices = "choices to stand" if strategy.name.startswith("rash:") else "choices"
    return f"slips in {chance:.1%} of its {choices}"
