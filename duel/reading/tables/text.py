"""Loads a file, and decodes it whatever its encoding and line ends."""

import io
import os
import re
from functools import cache
from typing import NamedTuple, TypeAlias

from duel.core.errors import DuelError, Place, quoted
from duel.core.writing import declare_input

FilePath: TypeAlias = "str | os.PathLike[str]"

MAX_BYTES = 250_000_000
ZIP = b"PK\x03\x04"

_SAVE_AS = "Save it as CSV or .xlsx"
_OTHER_FORMATS = {
    ZIP: "it is a workbook or a zip archive, not text",
    b"\xd0\xcf\x11\xe0": f"it is an old (.xls) or password-protected Office file. {_SAVE_AS}",
    b"%PDF-": f"it is a PDF. {_SAVE_AS}",
    b"{\\rtf": "it is rich text (RTF). Save it as plain text",
    b"\x1f\x8b": "it is compressed. Unpack it first",
    b"\x89PNG": "it is a picture",
    b"\xff\xd8\xff": "it is a picture",
    b"\xff\xfe\0\0": "it is in UTF-32. Save it as UTF-8",
}
_FENCE = re.compile(rb"```\w*")
_CHUNK = 1 << 20


class Text(NamedTuple):
    """A text file. It stays as bytes, which take the least room, and is decoded as it is read."""

    source: str  # its name in messages
    data: bytes  # without a byte order mark
    encoding: str

    def lines(self) -> io.TextIOWrapper:
        """Return the lines from the top. Every kind of line end comes as a newline."""
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding)


class NamedFile(NamedTuple):
    """A file that messages call by another name than its path, such as an upload."""

    path: str
    name: str

    def __fspath__(self) -> str:
        return self.path


def source_name(path: FilePath) -> str:
    """Return the file's name as messages show it."""
    if not isinstance(path, str | os.PathLike):
        raise DuelError(f"Name a file to read, not {quoted(path)}.")
    name = path.name if isinstance(path, NamedFile) else os.fspath(path)
    return name if name.isprintable() and 0 < len(name) <= 200 else quoted(name, 200)


def refusal(source: str, cause: str) -> DuelError:
    """Return the error for a file that cannot be read at all."""
    return DuelError(cause + ".", where=Place(source))


def at_line(source: str, line: int | None, fault: str | DuelError) -> DuelError:
    """Return the error for a fault on one line of a file, or with None, in all of it."""
    error = fault if isinstance(fault, DuelError) else DuelError(fault)
    return error.located(where=Place(source, line))


def read_bytes(path: FilePath, most_bytes: int = MAX_BYTES, *, is_input: bool = True) -> bytes:
    """Return all of a file, or refuse it if it is missing, unreadable or too large.

    No output of the command may replace it, unless it is no input but an output that is added to.
    """
    source = source_name(path)
    if os.path.isdir(path):
        raise refusal(source, "it is a folder")
    try:
        with open(path, "rb") as file:
            # A pipe has no size until it is read.
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > most_bytes else file.read(-1 if size else most_bytes + 1)
    except FileNotFoundError:
        raise refusal(source, "there is no such file") from None
    except OSError as error:
        raise refusal(source, str(error.strerror).lower()) from None
    except ValueError:
        raise refusal(source, "no file can have that name") from None
    check_bytes(source, max(size, len(data)), most_bytes)
    if is_input:
        declare_input(os.fspath(path))
    return data


def check_bytes(source: str, size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise refusal(source, f"it is over {most_bytes / 1e6:g} MB, the most for such a file")


def decoded(
    source: str, data: bytes, *, may_be_blank: bool = False, notes: list[str] | None = None
) -> Text:
    """Return these bytes as text, or refuse them if they are empty or some other kind of file.

    A guessed encoding is told of in `notes`, or where the reader keeps none, in a warning.
    """
    from disarm import detect_encoding  # Firefox's detector (chardetng), and UTF-16

    for start, cause in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise refusal(source, cause)
    encoding, _ = detect_encoding(data)
    try:
        text = _unwrapped(Text(source, data, encoding))
        _check(text, may_be_blank)
    except (UnicodeError, LookupError):
        cause = "it is not text in one known encoding. Save it as UTF-8"
        raise refusal(source, cause) from None
    if not encoding.startswith("UTF"):
        tell = _warn_once if notes is None else notes.append
        tell(
            f"The encoding of {source} was guessed: {encoding}. If that garbles a name or a sign, "
            "save the file as UTF-8."
        )
    return text


@cache  # a chart is read again for each seat
def _warn_once(text: str) -> None:
    import logging

    logging.getLogger("duel").warning(text)


def _unwrapped(text: Text) -> Text:
    """Drop a byte order mark, the Ctrl-Z that ends a DOS file, and a Markdown code fence."""
    mark, end = (each.encode(text.encoding, "ignore") for each in "\ufeff\x1a")
    data = text.data.removeprefix(mark).removesuffix(end)
    if fence := _FENCE.match(data):
        data = data[fence.end() :].rstrip().removesuffix(b"```")
    return text._replace(data=data)


def _check(text: Text, may_be_blank: bool) -> None:
    """Refuse text that is binary or blank. All of it is decoded, so that no reader fails later."""
    lines, blank = text.lines(), True
    while chunk := lines.read(_CHUNK):
        if "\0" in chunk:
            raise refusal(text.source, "it is not text")
        blank = blank and chunk.isspace()
    if blank and not may_be_blank:
        raise refusal(text.source, "it is empty")
