"""Numbers, names and rules as people read them."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from duel.game.cards import Points, as_points, points_of, spans
from duel.game.rules import Rules, differences
from duel.reading.rules import load_rules, presets

_FEW = 4
FIGURES = {
    "edge": "edge",
    "win": "chance of winning",
    "draw": "chance of a draw",
    "loss": "chance of losing",
}


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that a name cannot drive a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def points(share: Any, signed: bool = True) -> str:
    """Per cent in five characters, without the % sign: +65.4, -0.67, +.004, -4e-5."""
    number = float(share) * 100
    if abs(number) < 1e-11:
        return "0"
    if abs(number) < 0.00095:
        return f"{number:{'+' * signed}.0e}".replace("e-0", "e-")
    if abs(number) < 0.0095:
        return f"{number:{'+' * signed}.3f}".replace("0.", ".")
    decimals = 2 if abs(number) < 9.995 else 1 if abs(number) < 99.95 else 0
    return f"{number:{'+' * signed}.{decimals}f}"


def percent(share: Any, signed: bool = False) -> str:
    """Per cent for a sentence, with two digits that are not zero at least."""
    number = float(share) * 100
    if abs(number) < 1e-11:
        return "0%"
    decimals = max(2, 1 - math.floor(math.log10(abs(number))))
    return f"{number:{'+' * signed}.{decimals}f}%"


def decimals_for(stderr: float | None, most: int = 2) -> int:
    """How many decimals of a per cent a standard error supports: up to its own first digit."""
    if not stderr:
        return most
    return min(most, max(0, -math.floor(math.log10(float(f"{100 * stderr:.1g}")))))


def rounded(share: Any, stderr: float | None, signed: bool = True, most: int = 2) -> str:
    """Per cent with `most` decimals, or with fewer if the figure is simulated."""
    return f"{float(share):{'+' * signed}z.{decimals_for(stderr, most)}%}"


def estimate(share: Any, stderr: float | None, signed: bool = True, most: int = 2) -> str:
    """As `rounded`, with the standard error if there is one: -55.9% ± 0.1%."""
    if not stderr:
        return rounded(share, None, signed, most)
    shown = max(stderr, 10.0 ** -(most + 2))
    return f"{rounded(share, stderr, signed, most)} ± {rounded(shown, stderr, False, most)}"


def figure(share: Any, stderr: float | None, signed: bool = False) -> str:
    """For a sentence: an `estimate` if it has a standard error, and otherwise a `percent`."""
    return estimate(share, stderr, signed) if stderr else percent(share, signed)


def about(count: float) -> str:
    """A count to two digits: 72,000."""
    return f"{float(f'{count:.2g}'):,.0f}"


def how_often(chance: Any, game: str = "hand") -> str:
    """A chance as "4 hands of 100"."""
    hands = 100
    while chance * hands < 1:
        hands *= 10
    return f"{plural(round(chance * hands), game)} of {hands:,}"


def seat_words(rules: Rules, seat: str) -> str:
    """The clause " in the first seat"; empty where the seats are alike."""
    return "" if rules.symmetric else f" in the {seat} seat"


def game_word(rules: Rules) -> str:
    """What one stake is played for."""
    return "race" if rules.race_to else "hand"


def players_words(rules: Rules) -> str:
    """How many play, as "three players"."""
    return f"{('two', 'three', 'four', 'five', 'six')[rules.players - 2]} players"


def sentence(clause: str) -> str:
    """A clause with a capital letter and a full stop."""
    return f"{clause[0].upper()}{clause[1:]}."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def are_limits(names: Iterable[str]) -> bool:
    """Whether all of these strategies are plain limits, such as 17 or 5.5."""
    return all(as_points(name) is not None for name in names)


def listing(names: Iterable[str], most: int = 12) -> str:
    """Names in a sentence; limits are shortened to runs."""
    names = list(names)
    if are_limits(names):
        totals = [points_of(name) for name in names]
        return spans(totals, 0.5 if any(total % 1 for total in totals) else 1)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def toml_value(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, Mapping):
        keys = (f'"{key}"' if "." in str(key) else key for key in value)  # a bare dot nests tables
        return "{ " + ", ".join(map("{} = {}".format, keys, value.values())) + " }"
    return str(value) if isinstance(value, int | float) else f'"{value}"'


def deck_words(cards: Mapping[Points, int]) -> str:
    own = [value for value, copies in cards.items() if value == copies]  # as in Flip 7
    own = own if len(own) > _FEW else []
    by_copies: dict[int, list[Points]] = {}
    for value, copies in cards.items():
        if value not in own:
            by_copies.setdefault(copies, []).append(value)
    groups = [f"{copies} each of {spans(values)}" for copies, values in by_copies.items()]
    return " and ".join(groups + [f"n of each n in {spans(own)}"] * bool(own))


def die_words(rules: Rules) -> str:
    """Such as "one 6-sided die", if drawing a card is the same as rolling one; otherwise empty."""
    sides = len(rules.cards)
    is_die = rules.infinite and rules.cards == dict.fromkeys(range(1, sides + 1), 1)
    return f"one {sides}-sided die" if is_die else ""


def changes_words(changes: Mapping[str, Any], rules: Rules) -> str:
    """Some of these rules, much as a rules file has them."""
    words = {
        key: f"{key} = {deck_words(value) if key == 'cards' else toml_value(value)}"
        for key, value in changes.items()
    }
    if {"cards", "decks"} <= words.keys() and (die := die_words(rules)):
        words["cards"] = die
        del words["decks"]
    return "; ".join(words.values())


def rules_words(rules: Rules) -> str:
    """The rules, as their differences from the standard ones: for what is passed on to others."""
    changes = changes_words(differences(rules), rules)
    return f"Rules: {changes}." if changes else "Standard rules: one shared 52-card deck."


def rules_in_brief(rules: Rules) -> str:
    """As `rules_words`, but by the name of a preset, if they are one or nearly so."""
    own = differences(rules)
    if len(own) < 2:  # as short as any name, and no preset need be read
        return rules_words(rules)
    import tomllib

    near = {}
    for name, path in presets("duel").items():
        if (keys := tomllib.loads(path.read_text("utf-8")).keys()) and keys <= own.keys():
            preset = load_rules(path)
            near[name] = {key: x for key, x in own.items() if x != getattr(preset, key)}
    name, changes = min(near.items(), key=lambda each: len(each[1]), default=("", own))
    if "cards" in changes or 3 * len(changes) > len(own):
        return rules_words(rules)
    return f"Rules: {name}{f', with {changes_words(changes, rules)}' * bool(changes)}."


def ratio(number: Fraction) -> str:
    """A fraction as "p/q"."""
    from decimal import Decimal  # unlike int, it prints any number of digits

    return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}"


def share_words(share: Any) -> str:
    """A share in whole per cent, or with more digits where it is close to 0% or 100%."""
    return f"{float(share):.0%}" if 0.01 <= share <= 0.99 else percent(share)


def precision_words(precision: float | None, precise: bool | None, interrupted: bool) -> list[str]:
    """A sentence on whether a long run reached its precision; none, if none was asked for."""
    if precision is None:
        return []
    goal = f"The precision of {precision:g} ({100 * precision:g}%)"
    if precise:
        return [f"{goal} was reached."]
    return [f"{goal} was not reached{'' if interrupted else ': the cap was hit first'}."]
