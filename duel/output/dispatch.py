"""The four things that can be made of a result. Each is chosen by the result's type.

A question registers its own in `views/` and `plots/`, in a module that has the name of the one
that defines its result. So a command loads no view but its own, and no table lists them.
"""

from collections.abc import Callable
from functools import singledispatch
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from duel.errors import DuelError
from duel.output.blocks import Blocks

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Made = TypeVar("Made")


class View(Generic[Made]):
    """`functools.singledispatch`, which first loads the module that serves the result."""

    def __init__(self, package: str, default: Callable[..., Made]) -> None:
        self._package, self._dispatch = package, singledispatch(default)
        self.register = self._dispatch.register

    def __call__(self, result: object, *arguments: Any, **options: Any) -> Made:
        *folders, question = type(result).__module__.split(".")
        module = f"duel.output.{self._package}.{'casino_' * ('casino' in folders)}{question}"
        if find_spec(module):
            import_module(module)
        return self._dispatch(result, *arguments, **options)


def _lacks(what: str) -> Callable[..., Any]:
    def refuse(result: object, *_: object, **__: object) -> None:
        raise DuelError(f"This result ({type(result).__name__}) has no {what}.")

    return refuse


def _old_text(result: object, *details: object) -> Blocks:
    from duel.output.text import show

    show(result, *details)
    return []


def _old_document(result: object) -> dict[str, Any]:
    from duel.output import documents

    return documents.document(result)


def _old_figure(result: object, *details: object) -> "Figure":
    from duel.output.plots import figure_of

    return figure_of(result, *details)


# Options that only a command has, such as `all_exceptions`, come as further arguments.
describe: View[Blocks] = View("views", _old_text)
document: View[dict[str, Any]] = View("views", _old_document)
file_text: View[str | None] = View("views", lambda *_: None)  # takes the file's extension first
figure: "View[Figure]" = View("plots", _old_figure)
