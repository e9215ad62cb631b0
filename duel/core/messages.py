"""Errors and notes as data, so that each front end can word them in its own terms.

A `Message` is a string in the library's wording that remembers its parts. Build one by adding:

    "Name a limit with " + setting("against") + "."

The command then says `--against`, and the app the label of a control. Formatting a message into
another string forgets its parts, so add messages together instead.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, Self


class Setting(NamedTuple):
    """An option or a rule by its name in the library, perhaps with a value to give it."""

    name: str
    value: object = None


class Command(NamedTuple):
    """Another question to ask under the same rules, such as "equilibrium" or "casino edge"."""

    name: str
    arguments: tuple[str, ...]
    settings: tuple[Setting, ...]


class Hint(NamedTuple):
    """A sentence on what to do. A front end leaves it out if it lacks something that it names.

    One that starts with "Or" is another way, and joins the sentence of the hint before it.
    """

    text: "Message"


Part = str | Setting | Command | Hint


class Terms:
    """How a front end names options and questions. These are the library's terms."""

    def offers(self, part: Setting | Command) -> bool:
        return True

    def setting(self, name: str, value: object) -> str:
        return name if value is None else f"{name}={value!r}"

    def command(self, command: Command) -> str:
        given = [*command.arguments, *(self.setting(*each) for each in command.settings)]
        return f"duel.{command.name.replace(' ', '.')}({', '.join(given)})"


class Message(str):
    parts: tuple[Part, ...]

    def __new__(cls, *given: Part) -> Self:
        parts = tuple(
            p for each in given for p in (each.parts if isinstance(each, Message) else [each])
        )
        message = super().__new__(cls, _worded(parts, Terms()))
        message.parts = parts
        return message

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)


def setting(name: str, value: object = None) -> Message:
    return Message(Setting(name, value))


def command(name: str, *arguments: str, **settings: object) -> Message:
    return Message(Command(name, arguments, tuple(Setting(*each) for each in settings.items())))


def note(text: str, *hints: str) -> Message:
    """Return what is so, followed by each sentence on what to do about it."""
    return Message(text, *(Hint(Message(hint)) for hint in hints if hint))


def joined(texts: Iterable[str], separator: str = " ") -> Message:
    """Return `separator.join(texts)`, with the parts kept."""
    return Message(*[part for text in texts for part in (separator, text)][1:])


def worded(text: str, terms: Terms) -> str:
    """Return a message in these terms. Plain text stays as it is."""
    return _worded(Message(text).parts, terms)


def _worded(parts: Iterable[Part], terms: Terms) -> str:
    text = ""  # only ever added to, since the terms of a page give markup
    for are_hints, group in groupby(parts, lambda part: isinstance(part, Hint)):
        for part in _sentences(group, terms) if are_hints else group:
            if isinstance(part, Setting):
                text += terms.setting(*part)
            elif isinstance(part, Command):
                text += terms.command(part)
            elif isinstance(part, Hint):
                text += " " * bool(text) + _worded(part.text.parts, terms)
            else:
                text += part
    return text


def _sentences(hints: Iterable[Part], terms: Terms) -> Iterator[Hint]:
    """Yield the hints that are on offer, with the ways to one end as one sentence."""
    ends: list[list[Hint]] = []
    for hint in hints:
        assert isinstance(hint, Hint)
        if not (ends and hint.text.startswith("Or ")):
            ends.append([])
        if all(terms.offers(x) for x in hint.text.parts if isinstance(x, Setting | Command)):
            ends[-1].append(hint)
    yield from map(_either, filter(None, ends))


def _either(ways: Sequence[Hint]) -> Hint:
    """Return "Do this.", "Or that." and "Or the other." as "Do this, that, or the other."."""
    parts: list[Part] = []
    for at, way in enumerate(ways):
        lead, *rest = way.text.parts
        if at and isinstance(parts[-1], str):
            parts[-1] = parts[-1].removesuffix(".")
        if isinstance(lead, str) and lead.startswith("Or "):
            link = ", or " if at == len(ways) - 1 else ", "
            lead = link + lead[3:] if at else lead[3].upper() + lead[4:]
        parts += [lead, *rest]
    return Hint(Message(*parts))
