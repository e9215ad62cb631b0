"""Errors and notes as data, so that each front end can word them in its own terms.

A `Message` is a string in the library's wording that remembers its parts. Build one by adding:

    "Name a limit with " + setting("against") + "."

The command then says `--against`, and the app the label of a control. Formatting a message into
another string forgets its parts, so add messages together instead.
"""

from collections.abc import Iterable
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
    """A sentence on what to do. A front end leaves it out if it lacks something that it names."""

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
    text = ""
    for part in parts:
        if isinstance(part, Setting):
            text += terms.setting(*part)
        elif isinstance(part, Command):
            text += terms.command(part)
        elif not isinstance(part, Hint):
            text += part
        elif all(
            terms.offers(each) for each in part.text.parts if isinstance(each, Setting | Command)
        ):
            text += " " * bool(text) + _worded(part.text.parts, terms)
    return text
