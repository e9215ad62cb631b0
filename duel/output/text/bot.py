"""On the terminal: a bot that was exported."""

import duel
from duel.output.text.terminal import say
from duel.output.words.common import rules_words


def show_bot(bot: duel.Bot) -> None:
    say(rules_words(bot.rules), "")
    if bot.slips and bot.strategy.startswith("rash:"):
        say(f"Where it means to stand, it draws {bot.slips:.2%} of the time.")
    elif bot.slips:
        say(f"It makes the other choice {bot.slips:.2%} of the time.")
    if bot.edge is not None:
        figures = f"{bot.edge:+z.2%} against optimal: it gives up {bot.loses:z.2%}"
        say(f"In the {bot.seat} seat, {bot.strategy} has an edge of {figures}.", style="bold")
    say(*bot.notes, f"Wrote {bot.file}." if bot.file else "To write it, add --out bot.js.")
