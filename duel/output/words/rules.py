"""The rules of a duel in sentences, and as a file."""

from typing import Any

from duel.core.options import options_of
from duel.game.cards import Points, faces_are_halves, spans
from duel.game.rules import Rules
from duel.output.words.common import deck_words, die_words, players_words, plural, toml_value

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
_WINNERS_AMONG_MORE = {
    "draw": "they share the pot",
    "first": "the earliest seat among them wins",
    "second": "the latest seat among them wins",
    "closer": "the smallest total wins",
}


def face_value(rules: Rules) -> Points | None:
    """What a jack, queen or king counts, if the deck looks like one of playing cards."""
    cards = rules.cards
    if faces_are_halves(cards):
        return 0.5 if cards[0.5] == 3 * cards.get(1, 0) else None
    return 10 if max(cards) == 10 and cards[10] > cards.get(9, 0) > 0 else None


def game_title(rules: Rules) -> str:
    if rules.race_to:
        return f"A race to {rules.race_to}"
    return "A duel" if rules.target == "none" else f"A duel to {rules.target}"


def game_in_brief(rules: Rules) -> str:
    """What kind of game this is, for a reader who might take it for the casino's."""
    if rules.race_to:
        return (
            f"Two players race to {rules.race_to:,} points. In turn, each draws until they stand "
            "and bank their total, or bust and bank nothing."
        )
    if rules.target == "none":
        return "Two players each draw until they stand or bust, and the higher total wins."
    return (
        f"This is blackjack without a dealer: of {players_words(rules)}, the one "
        f"{'closer' if rules.players == 2 else 'closest'} to {rules.highest:,} without going over "
        "wins."
    )


def hard_and_soft(rules: Rules) -> str:
    """What the two words mean; empty for a game in which no hand is soft."""
    if not rules.soft_cards:
        return ""
    return f"A hand is soft while an ace in it counts {1 + rules.ace_bonus}. Any other is hard."


def game_words(rules: Rules) -> list[str]:
    """The rules, for a reader who has never met them."""
    if rules.race_to:
        return _race_words(rules)
    decks = "" if rules.infinite else plural(int(rules.decks), "deck")
    source = (
        "Every card is put back after it is drawn, as with dice."
        if rules.infinite
        else f"They share {decks}, shuffled for every hand."
        if rules.shared
        else f"Each has {decks} of their own, shuffled for every hand."
    )
    two = rules.players == 2
    prize = (
        "The higher unbusted total wins the stake."
        if two
        else "Each stakes the same, and the highest unbusted total wins the pot."
    )
    lines = [
        f"{players_words(rules).capitalize()} start with {plural(rules.start_cards, 'card')} each. "
        f"{_turn_words(rules)} {prize}",
        *_card_words(rules, source),
        _sight_words(rules),
        rules.bust_ends
        and f"A bust is declared at once, and loses.{'' if two else ' The last one left wins.'}",
        f"On equal totals, {_WINNERS[rules.tie]}.{_both_bust_words(rules)}"
        if two
        else f"If several have the best total, {_WINNERS_AMONG_MORE[rules.tie]}."
        f"{_both_bust_words(rules)}",
        rules.max_cards and f"A player with {plural(rules.max_cards, 'card')} must stand.",
        rules.charlie and f"{rules.charlie} cards without a bust end the hand and beat any total.",
        rules.natural
        and f"{rules.highest} on the deal beats everything else, and wins {rules.natural:g} times "
        f"the stake{'' if two else ' from each player, if no one else has it'}.",
    ]
    return [line for line in lines if line and isinstance(line, str)]


def _card_words(rules: Rules, source: str) -> list[str]:
    lines = [
        f"A card here is a roll of {die}."
        if (die := die_words(rules))
        else f"{source} A deck holds {deck_words(rules.cards)}.",
        rules.removed and f"{_everyone(rules)} know that these cards are gone: {rules.removed}.",
        face_value(rules) and f"A jack, queen or king counts {face_value(rules)}.",
        rules.soft_cards
        and f"An ace counts {1 + rules.ace_bonus} if that does not bust the hand, which is then "
        "soft. Otherwise it counts 1. A hand that is not soft is hard.",
    ]
    return [line for line in lines if line and isinstance(line, str)]


def _race_words(rules: Rules) -> list[str]:
    source = "Every card is put back after it is drawn, as with dice."
    if not rules.infinite:
        source = f"Each hand is dealt from {plural(int(rules.decks), 'deck')}, freshly shuffled."
    ending = f"The first to bank {rules.race_to:,} wins."
    if rules.race_ends == "round":
        ending = (
            f"Once either has {rules.race_to:,}, the race ends after the second player's turn, and "
            f"the higher score wins. On equal scores, {_WINNERS[rules.tie]}."
        )
    bonus = f", and add {rules.charlie_bonus:,} points" * bool(rules.charlie_bonus)
    enough = rules.target == "none" and rules.draws_up_to < rules.highest - rules.step
    lines = [
        f"Two players take turns, and both know the scores. A turn starts with "
        f"{plural(rules.start_cards, 'card')}. {_turn_words(rules)}",
        f"A stand banks the hand's total, and a bust banks nothing. {ending}",
        *_card_words(rules, source),
        rules.max_cards and f"A player with {plural(rules.max_cards, 'card')} must stand.",
        rules.charlie and f"{rules.charlie} cards without a bust end the hand{bonus}.",
        enough and f"A hand worth {rules.points(rules.steps(rules.draws_up_to) + 1):,} must stand.",
    ]
    return [line for line in lines if line and isinstance(line, str)]


def bust_words(rules: Rules) -> str:
    """What a player does to bust, such as "go past 21 or draw 1"; empty if nothing busts."""
    ways = [] if rules.target == "none" else [f"go past {rules.highest:,}"]
    if rules.bust_on == "repeat":
        ways.append("draw a value that they already hold")
    elif rules.bust_on:
        ways.append(f"draw {'any of ' if rules.bust_cards[1:] else 'a '}{spans(rules.bust_cards)}")
    return " or ".join(ways)


def _everyone(rules: Rules) -> str:
    return "Both" if rules.players == 2 else "All"


def _turn_words(rules: Rules) -> str:
    bust = f"{bust_words(rules)}, which is a bust."
    if not bust_words(rules):
        return "In turn, each hits (takes a card) until they stand (stop)."
    if rules.turns == "whole":
        return f"In turn, each hits (takes a card) until they stand (stop) or {bust}"
    rest, ending = (
        ("the other player goes on alone", "on two stands in a row")
        if rules.players == 2
        else ("the others go on", "when all have stood in a row")
    )
    stand = (
        f"A stand is final, and {rest}."
        if rules.stand_is_final
        else f"A stand is only a pass: the hand ends {ending}."
    )
    return f"They take turns to hit (take one card) or stand, and try not to {bust} {stand}"


def _sight_words(rules: Rules) -> str:
    if shown := " and ".join(_SHOWN[sight] for sight in rules.second_sees):
        if rules.players > 2:
            return f"Of each player before them, a player sees {shown}."
        return f"Once the first player has finished, the second sees {shown}."
    if not rules.in_turns:
        if rules.players > 2:
            return "No one sees anything of another's hand."
        return "Neither sees anything of the other's hand."
    down = {
        "all": "All cards are face down.",
        0: "All cards are face up.",
        1: "Each player's first card is face down, and the rest are face up.",
    }.get(
        rules.face_down,
        f"Each player's first {rules.face_down} cards are face down, and the rest are face up.",
    )
    forced = "on the target" if rules.bust_ends else "on the target, or bust,"
    watching = f"{_everyone(rules)} see every hit and stand."
    return f"{down} {watching} A player who is {forced} must stand."


def _both_bust_words(rules: Rules) -> str:
    winners = _WINNERS if rules.players == 2 else _WINNERS_AMONG_MORE
    condition, result = f" If {_everyone(rules).lower()} bust", winners[rules.both_bust]
    if not rules.bust_ends:
        return f"{condition}, {result}."
    can_happen = rules.bust_on or rules.start_cards * max(rules.cards) > rules.highest
    return f"{condition} on the deal, {result}." if can_happen else ""


def rules_file(rules: Any, preset: str = "") -> str:
    """The text of a file with every key of these rules, of either game, and what each means.

    The text of their `preset`, if there is one, comes first in place of the keys that it has.
    """
    import textwrap
    import tomllib

    parts, written = [preset] if preset else [], tomllib.loads(preset)
    for key, (option, _) in options_of(type(rules)).items():
        if key not in written:
            value, choices = getattr(rules, key), ", ".join(option.parse.choices)
            listed = choices and not option.parse.metavar.startswith("N")
            about = f"{option.help} Values: {choices}." if listed else option.help
            line = f"# {key} =" if value is None else f"{key} = {toml_value(value)}"
            comment = textwrap.fill(about, 79, initial_indent="# ", subsequent_indent="# ")
            parts.append(f"{comment}\n{line}\n")
    return "\n".join(parts)
