"""The five things that can be made of a result. Each is chosen by the result's type.

A question registers its own in `views/` and `plots/`, in a module that has the name of the one
that defines its result. So a command loads no view but its own, and no table lists them.
"""

from collections.abc import Callable
from functools import singledispatch
from importlib import import_module
from importlib.util import find_spec
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from duel.core.errors import DuelError
from duel.core.writing import write_file
from duel.output.blocks import Blocks, Figures
from duel.output.documents import Document, fields_of, json_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Made = TypeVar("Made")

TABLE_FILES = (".csv", ".json", ".md", ".tex", ".xlsx")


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


def _one_row(result: object) -> Figures:
    """The table of a result that holds none: its single figures and names."""
    plain = {k: [v] for k, v in document(result).items() if isinstance(v, str | Real)}
    return Figures.of_columns(plain)


# Options that only a command has, such as `all_exceptions`, come as further arguments.
describe: View[Blocks] = View("views", _lacks("description"))
document: View[Document] = View("views", fields_of)
file_text: View[str] = View("views", _lacks("file"))  # takes the file's extension first
figures: View[Figures] = View("views", _one_row)
figure: "View[Figure]" = View("plots", _lacks("picture"))


def save_file(result: object, path: Path, *details: object) -> None:
    """Write a file in a result's own format. `details` are the further arguments of its view."""
    write_file(path, file_text(result, path.suffix.lower(), *details))


def table_as(result: object, extension: str, *details: object) -> str | bytes:
    """Return a result's table as a file to pass on, which names no folder of the user's."""
    from duel.output import tables
    from duel.output.publishing import without_folders

    result = without_folders(result)
    if extension == ".json":
        return json_text(document(result))
    writers: dict[str, Callable[[Figures], str | bytes]] = {
        ".csv": tables.spreadsheet_csv,
        ".md": tables.markdown,
        ".tex": tables.latex,
        ".xlsx": tables.workbook,
    }
    return writers[extension](figures(result, *details))
