"""What only the app's screens say. The rest comes from the views of the questions they ask."""

from collections.abc import Sequence
from dataclasses import replace

from duel.analyses.bot import Bot
from duel.analyses.fit import PlayerFit
from duel.analyses.outlook import SimplePlay
from duel.analyses.play import Match
from duel.casino.analyses.cell import HandGroup
from duel.core.messages import joined, setting
from duel.engines.advice import Advice
from duel.game.policy import Strategy
from duel.game.rules import FIRST, Rules
from duel.output.blocks import Blocks, Folded, Heading, Headline, Notes, Paragraph, Verbatim
from duel.output.dispatch import describe
from duel.output.views import fit
from duel.output.views.bot import strength_words
from duel.output.views.report import best_limits_blocks
from duel.output.words.answers import game_bounds_words
from duel.output.words.common import figure, game_word
from duel.output.words.strategies import habit_words

SLOW_TO_SOLVE = (
    "Finding the best play can take minutes, and so can a report. You can cancel at any time."
)
_SHOWN_DIFFERENCE = 5e-4  # between gains that are given to a tenth of a per cent
_NAMES = (
    "A rule such as 17 is the lowest total to stand on; 17/19 gives one for hard hands and one for "
    "soft. Optimal is the best play against a perfect opponent."
)


def way_out(causes: Sequence[str]) -> str:
    """Return what to do about a game that is refused, given the rules that may be why."""
    if not causes:
        return "Choose another “Game” in the rules."
    return "Change " + joined(map(setting, causes), " or ") + " in the rules."


def simple_play_blocks(simple: SimplePlay) -> Blocks:
    if found := simple.among_limits:
        yield from best_limits_blocks(found)
        yield Paragraph(game_bounds_words(found))
        return
    yield Headline(f"A sound player {habit_words(simple.profile[FIRST], simple.rules)}.")
    yield Paragraph(
        "That is the best play of a simpler game, and is what the bots play here. It is not "
        "proved best for these rules."
    )


def unsolved_words(reason: str) -> str:
    return "There is no solved chart. " + reason


def download_words(bot: Bot, play: Strategy) -> str:
    """Return how strong a bot is; or, where that is not measured, how it plays."""
    usual = " That many slips give up the chosen edge in the standard game." * bool(bot.slips)
    return strength_words(bot) or f"This bot {habit_words(play, bot.rules)}.{usual}"


def best_edge_words(match: Match) -> str:
    """Return what a person's best play earns, which is what their score expects of each hand."""
    if match.best_edge is None:
        return ""
    edge, game = figure(match.best_edge, match.stderr, signed=True), game_word(match.rules)
    return f"With best play, your edge is {edge} of the stake a {game}."


def advice_blocks(advice: Advice, against: Strategy | None) -> Blocks:
    """Yield advice, and under its verdict whom it is `against`: None for best play."""
    unnamed = replace(advice, opponent="that play") if against else advice
    verdict, *rest = describe(unnamed, on_page=True)
    if against:
        who = "a player who" if advice.rules.players == 2 else "players, each of whom"
        whom = f"{who} {habit_words(against, advice.rules)}"
    else:
        whom = "perfect play" if advice.opponent == "optimal" else "the best play at hand"
    return [verdict, Paragraph(f"Against {whom}."), *rest]


def player_blocks(fitted: PlayerFit, model: Strategy, rules: Rules) -> Blocks:
    """Yield a fitted player in words. The model's name and figures are there on request."""
    habit = habit_words(model, rules)
    yield Heading(fit.player_words(fitted, rules))
    if fitted.hands < fit.FEWEST_FOR_TABLES:
        yield Paragraph(f"The best guess so far is a player who {habit}.")
    elif fitted.fits:
        yield Headline(f"This player {habit}.")
    else:
        yield Headline(f"No simple habit fits. The nearest is a player who {habit}.")
    details = list(fit.model_blocks(fitted))
    yield from (block for block in details if isinstance(block, Notes))
    yield Folded("The model's name and figures", [b for b in details if isinstance(b, Verbatim)])
    yield from (block for block in details if not isinstance(block, Notes | Verbatim))


def counterplay_blocks(fitted: PlayerFit, rules: Rules) -> Blocks:
    reply = list(fit.reply_blocks(fitted, rules, on_page=True))
    return [*reply, Paragraph(_NAMES * bool(reply))]


def group_words(group: HandGroup) -> str:
    if group.row.startswith("pair"):
        return group.row
    return f"{group.row}, {'3+' if group.drawn else '2'}\N{NO-BREAK SPACE}cards"


def cell_notes(groups: Sequence[HandGroup]) -> list[str]:
    """Return what must be said for the figures of a cell to be read rightly."""
    if not groups:
        return ["This shoe cannot deal such a hand."]
    notes = [
        f"With {group_words(each)}, it is a little better to {best}. The chart keeps to one play "
        "for the whole total."
        for each in groups
        for best in [max(each.gains, key=each.gains.__getitem__)]
        if each.gains[best] - each.gains[each.play] > _SHOWN_DIFFERENCE
    ]
    early = (
        "Early surrender is chosen before the dealer looks for blackjack, so the figures for two "
        "cards count those losses too."
    )
    return notes + [early] * any(each.before_peek for each in groups)
