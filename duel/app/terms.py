"""Words the library's errors and notes for a screen, where an option is a control."""

from collections.abc import Collection, Mapping
from typing import Any

from duel.core.errors import DuelError, UnsupportedError
from duel.core.messages import Command, Hint, Message, Part, Setting, Terms, note, worded
from duel.core.options import Option, as_text
from duel.output.views.app import way_out
from duel.reading.rules import settings_named


class ScreenTerms(Terms):
    """The terms of a screen that has these controls, by name."""

    def __init__(self, controls: Mapping[str, Option]) -> None:
        self._controls = controls

    def offers(self, part: Setting | Command) -> bool:
        if isinstance(part, Command) or part.name not in self._controls:
            return False
        parser = self._controls[part.name].parse
        is_menu = parser.choices and not parser.several
        return not is_menu or part.value is None or as_text(part.value) in parser.choices

    def setting(self, name: str, value: object) -> str:
        control = self._controls.get(name)
        label = control.title if control else name.replace("_", " ")
        if value is None or value is True:
            return f"“{label}”" if control else label
        text = "no" if value is False else as_text(value) or "none"
        words = control.parse.choices.get(text, text) if control else text
        return f"“{label}: {words}”"

    def command(self, command: Command) -> str:
        return f"the {command.name} command"

    def result(self, value: Any) -> Any:
        """Return a result with its notes worded, less those that were only a hint left out."""
        if isinstance(value, Message):
            return worded(value, self)
        if type(value) is dict:
            return {key: self.result(each) for key, each in value.items()}
        if type(value) in (list, tuple):
            pairs = ((each, self.result(each)) for each in value)
            return [shown for each, shown in pairs if not isinstance(each, Message) or shown]
        return value

    def error(self, error: DuelError, changed: Collection[str]) -> dict[str, Any]:
        """Return an error's words, the control to show them beside, and any line at fault.

        Of the rules that it names, one that was changed is the likeliest cause. A refusal of the
        game that names no control is given one, so that it is no dead end.
        """
        named = [name for name in settings_named(error) if name in self._controls]
        suspects = [name for name in named if name in changed]
        is_settled = error.field and (error.where or error.field not in named)
        field = error.field if is_settled else next(iter(suspects), error.field)
        message = error.message
        if isinstance(error, UnsupportedError) and not any(map(self._points, message.parts)):
            causes = [name for name in changed if name in self._controls]
            message = note(message, way_out([field] if field in causes else causes))
        line = error.where and error.where.line
        return {"error": worded(message, self), "field": field, "line": line}

    def _points(self, part: Part) -> bool:
        """Return whether a part of a message is shown, and names a control."""
        if not isinstance(part, Hint):
            return isinstance(part, Setting) and part.name in self._controls
        named = [each for each in part.text.parts if isinstance(each, Setting | Command)]
        return bool(named) and all(map(self.offers, named))
