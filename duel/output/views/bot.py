"""A bot that was exported: how strong it is, and where it was written."""

from duel.analyses.bot import Bot
from duel.core.messages import note, setting
from duel.output.blocks import Blocks, Headline, Notes, Paragraph
from duel.output.dispatch import describe
from duel.output.words.common import game_word, percent, rules_in_brief, seat_words

_ROUNDING = 1e-12


@describe.register
def _describe(bot: Bot) -> Blocks:
    yield Headline(strength_words(bot))
    yield Paragraph(
        f"The bot plays {bot.strategy}{seat_words(bot.rules, bot.seat)}.",
        _shortening_words(bot),
        _slip_words(bot),
    )
    unwritten = note("", "To write it, add " + setting("out", "bot.js") + ".")
    yield Notes(*bot.notes, rules_in_brief(bot.rules))
    yield Notes(f"Wrote {bot.file}." if bot.file else unwritten)


def _shortening_words(bot: Bot) -> str:
    if bot.shortening_cost is None:
        return ""
    cost, game = percent(max(bot.shortening_cost, 0.0)), game_word(bot.rules)
    share = "is why it is not perfect" if bot.strategy == "optimal" else f"costs {cost} a {game}"
    return (
        f"It is shortened to be small enough to ship, which {share}. "
        f"{'Without slips, it' if bot.slips else 'It'} gives up {percent(bot.exploitability)} a "
        f"{game} against an opponent who knows it."
    )


def _slip_words(bot: Bot) -> str:
    if not bot.slips:
        return ""
    if bot.rash:
        return f"Where it means to stand, it draws {bot.slips:.2%} of the time."
    return f"It makes the other choice {bot.slips:.2%} of the time."


def strength_words(bot: Bot) -> str:
    """Return what the bot's own play costs it, and then what its seat does; "" if unknown."""
    if bot.loses is None or bot.seat_edge is None:
        return ""
    # Another may give up nothing here, and yet be exploitable.
    perfect = bot.strategy == "optimal" and bot.shortening_cost is None
    loss = f"{percent(bot.loses)} a {game_word(bot.rules)}" if bot.loses > _ROUNDING else "nothing"
    play = "plays perfectly" if perfect else f"gives up {loss} against perfect play"
    if abs(bot.seat_edge) < _ROUNDING:
        return f"This bot {play}."
    effect = "gains" if bot.seat_edge > 0 else "costs"
    seat = f"Moving {bot.seat} {effect} it {percent(abs(bot.seat_edge))} a {game_word(bot.rules)}"
    in_all = "" if perfect else f", so its edge is {percent(bot.edge, signed=True)}"
    return f"This bot {play}. {seat}{in_all}."
