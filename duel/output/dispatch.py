"""The four things that can be made of a result. Each is chosen by the result's type.

A question registers its own in `views/` and `plots/`, in a module that has the name of the one
that defines its result. So a command loads no view but its own, and no table lists them.
"""

from collections.abc import Callable
from functools import singledispatch
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from duel.core.errors import DuelError
from duel.core.writing import write_file
from duel.output.blocks import Blocks
from duel.output.documents import Document, fields_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Made = TypeVar("Made")

_FOR_READERS = (".md", ".nfg")  # in the other formats a program looks a name up as it was given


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


# Options that only a command has, such as `all_exceptions`, come as further arguments.
describe: View[Blocks] = View("views", _lacks("description"))
document: View[Document] = View("views", fields_of)
file_text: View[str] = View("views", _lacks("file"))  # takes the file's extension first
figure: "View[Figure]" = View("plots", _lacks("picture"))


def save_file(result: object, path: Path, *details: object) -> None:
    """Write a result's table or chart. `details` are the further arguments of its view."""
    if path.suffix.lower() in _FOR_READERS:
        from duel.output.publishing import without_folders

        result = without_folders(result)
    write_file(path, file_text(result, path.suffix.lower(), *details))
