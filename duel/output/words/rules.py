"""The rules of a duel in sentences, and as the options that ask a command for them."""

import re
from dataclasses import fields

from duel.game.rules import Rules, differences
from duel.output.words.common import deck_words, plural, toml_value
from duel.reading.rules import presets, read_rules

RULES_FILE = "rules.toml"

_FLAGGED = {"decks", "target", "tie", "both_bust", "second_sees"}  # the rules that have an option
_SUGGESTED_COMMAND = re.compile(r"(?<=[Rr]un: )duel [a-z]+")
_SHOWN = {
    "bust": "whether they bust",
    "count": "how many cards they took",
    "total": "their total",
    "cards": "their cards",
}
_WINNERS = {
    "draw": "it is a draw",
    "first": "the first player wins",
    "second": "the second player wins",
    "closer": "the smaller total wins",
}


def has_face_cards(rules: Rules) -> bool:
    """Whether the deck is one of playing cards, whose extra tens are jacks, queens and kings."""
    return max(rules.cards) == 10 and rules.cards[10] > rules.cards.get(9, 0) > 0


def game_in_brief(rules: Rules) -> str:
    """What kind of game this is, for a reader who might take it for the casino's."""
    return (
        "This is blackjack without a dealer: of two players, the one closer to "
        f"{rules.target:,} without going over wins."
    )


def hard_and_soft(rules: Rules) -> str:
    """What the two words mean; empty for a game in which no hand is soft."""
    if not rules.soft_cards:
        return ""
    return f"A hand is soft while an ace in it counts {1 + rules.ace_bonus}. Any other is hard."


def game_words(rules: Rules) -> list[str]:
    """The rules, for a reader who has never met them."""
    decks = "" if rules.infinite else plural(int(rules.decks), "deck")
    source = (
        "Every card is put back after it is drawn, as with dice."
        if rules.infinite
        else f"They share {decks}, shuffled for every hand."
        if rules.shared
        else f"Each has {decks} of their own, shuffled for every hand."
    )
    shown = " and ".join(_SHOWN[sight] for sight in rules.second_sees)
    lines = [
        f"Two players start with {plural(rules.start_cards, 'card')} each. In turn, each hits "
        f"(takes a card) until they stand (stop) or go past {rules.target:,}, which is a bust. "
        "The higher unbusted total wins the stake.",
        f"{source} A deck holds {deck_words(rules.cards)}.",
        has_face_cards(rules) and "A jack, queen or king counts 10.",
        rules.soft_cards
        and f"An ace counts {1 + rules.ace_bonus} if that does not bust the hand, which is then "
        "soft. Otherwise it counts 1. A hand that is not soft is hard.",
        f"Once the first player has finished, the second sees {shown}."
        if shown
        else "Neither sees anything of the other's hand.",
        f"On equal totals, {_WINNERS[rules.tie]}. If both bust, {_WINNERS[rules.both_bust]}.",
        rules.max_cards and f"A player with {plural(rules.max_cards, 'card')} must stand.",
        rules.charlie and f"{rules.charlie} cards without a bust end the hand and beat any total.",
        rules.natural
        and f"{rules.target} on the deal beats everything else, and wins {rules.natural:g} times "
        "the stake.",
    ]
    return [line for line in lines if isinstance(line, str)]


def rules_options(rules: Rules) -> list[str]:
    """The fewest options that give a command these rules. Failing that, they name `RULES_FILE`."""
    starts: list[tuple[list[str], Rules]] = [([], Rules())]
    starts += [
        ([f"--rules {name}"], read_rules(Rules, "duel", path, {}))
        for name, path in presets("duel").items()
    ]
    keys, ways = [field.name for field in fields(Rules)], []
    for options, start in starts:
        changed = [key for key in keys if getattr(rules, key) != getattr(start, key)]
        if _FLAGGED.issuperset(changed):
            ways.append(options + [_option(key, getattr(rules, key)) for key in changed])
    return min(ways, key=len, default=[f"--rules {RULES_FILE}"])


def _option(key: str, value: object) -> str:
    text = (",".join(value) or "none") if isinstance(value, tuple) else value
    return f"--{key.replace('_', '-')} {text}"


def rules_file(rules: Rules) -> str:
    """The text of a file that holds these rules."""
    return "".join(f"{key} = {toml_value(value)}\n" for key, value in differences(rules).items())


def with_rules(note: str, options: list[str]) -> str:
    """A note in which each command after "run:" has these options, from `rules_options`."""
    return _SUGGESTED_COMMAND.sub(lambda command: " ".join([command[0], *options]), note)
