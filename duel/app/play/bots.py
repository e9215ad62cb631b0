"""The opponent of a game in the app: a named strategy, or the best play with enough slips."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from duel.analyses.bot import made_easier, make_bot
from duel.analyses.lineup import is_optimal
from duel.analyses.play import Match, opponents_to_play
from duel.app.request import field_errors, named_strategy
from duel.basics.status import announce
from duel.engines.interface import Opponents, Profile, everyone
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import FIRST, ORDINALS, Seat, other_seat
from duel.strategies.policy import Strategy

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
    if against and not is_optimal(against):
        with field_errors("against"):
            strategy = named_strategy(against, rules, other_seat(seat))
        opponents, words = opponents_to_play(strategy, rules, seat), f"plays {strategy.name}"
    else:
        best = opponents_to_play("optimal", rules, seat)
        with field_errors("level"):
            profile, words = _weakened(best, rules, seat, 0 if against else LEVELS[level])
        opponents = best._replace(profile=profile)
    match = Match(opponents, rules, ORDINALS[seat])
    who = "The bot" if rules.players == 2 else "Each bot"
    return Opponent(match, f"{who} {words}.", match.notes)


def _weakened(best: Opponents, rules: Rules, seat: Seat, loses: float) -> tuple[Profile, str]:
    """The play with slips, and words for it."""
    if not loses:
        return best.profile, "never slips" if best.notes else "plays as well as anyone can"
    announce("Setting the difficulty")
    if not best.notes:
        # This fails in a game with so few choices that no slips cost that much.
        with suppress(DuelError):
            bot, strategy = make_bot("optimal", rules, ORDINALS[other_seat(seat)], loses)
            # At a larger table the loss is measured in one seat, and the seats may differ.
            about = "about " * (rules.players > 2 and not rules.symmetric)
            cost = f"which costs it {about}{loses:.0%} of the stake a hand against best play"
            return everyone(strategy, rules), f"{_slip_words(strategy, bot.slips or 0)}, {cost}"
    # With no loss to measure by, it slips as often as a bot of its level in the standard game.
    chance = f"{make_bot('optimal', Rules(), ORDINALS[FIRST], loses)[0].slips:.3g}"
    profile = tuple(made_easier(each, rules, other_seat(seat), chance) for each in best.profile)
    return profile, _slip_words(profile[seat], float(chance))


def _slip_words(strategy: Strategy, chance: float) -> str:
    choices = "choices to stand" if strategy.name.startswith("rash:") else "choices"
    return f"slips in {chance:.1%} of its {choices}"
