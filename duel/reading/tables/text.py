"""Loads a file, and decodes it whatever its encoding and line ends."""

import io
import os
import re
from itertools import filterfalse
from typing import NamedTuple, TypeAlias

from duel.core.errors import DuelError, Place, quoted
from duel.core.writing import declare_input

FilePath: TypeAlias = "str | os.PathLike[str]"

MAX_BYTES = 250_000_000
ZIP = b"PK\x03\x04"

_SAVE_AS = "Save it as CSV or .xlsx"
_NOT_TEXT = {
    ZIP: "it is a workbook or a zip archive, not text",
    b"\xd0\xcf\x11\xe0": f"it is an old (.xls) or password-protected Office file. {_SAVE_AS}",
    b"%PDF-": f"it is a PDF. {_SAVE_AS}",
    b"{\\rtf": "it is rich text (RTF). Save it as plain text",
    b"\x1f\x8b": "it is compressed. Unpack it first",
    b"\x89PNG": "it is a picture",
    b"\xff\xd8\xff": "it is a picture",
}
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Tried only if some word has no Latin letters, or chardet would take Núñez for Russian.
_OTHER_SCRIPTS = ("cp1251", "gb18030")  # the second includes GBK
_NOT_LATIN = re.compile(
    rb"(?<![A-Za-z\x80-\xff])[\xa8\xaa\xaf-\xff][\xa1-\xff]++(?![A-Za-z])"  # a word of its own
    rb"|[\xb0-\xff][\x80-\xff]{3}"  # a long run
    rb"|[\x81\x8d\x8f\x90\x9d]"  # not in Windows-1252
)
_BETWEEN_WORDS = bytes.maketrans(bytes(range(64)), b" " * 64)
_WHOLE_WORDS = re.compile(rb".{1,1000000}[^ ]*")
# A terminal's colours and the like are part of a pasted log, but chardet takes them for binary.
_CONTROLS = bytes([*range(1, 9), *range(14, 32)])
_WITHOUT_CONTROLS = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_FENCE = re.compile(rb"(?:\xef\xbb\xbf)?```\w*")
_CHUNK = 1 << 20


class Text(NamedTuple):
    """A text file. It stays as bytes, which take the least room, and is decoded as it is read."""

    source: str  # its name in messages
    data: bytes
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
    if max(size, len(data)) > most_bytes:
        raise refusal(source, f"it is over {most_bytes / 1e6:g} MB, the most for such a file")
    if is_input:
        declare_input(os.fspath(path))
    return data


def decoded(source: str, data: bytes, *, may_be_blank: bool = False) -> Text:
    """Return these bytes as text, or refuse them if they are empty or some other kind of file."""
    import chardet

    for start, cause in _NOT_TEXT.items():
        if data.startswith(start):
            raise refusal(source, cause)
    if fence := _FENCE.match(data):  # copied from a chat or a Markdown page
        data = data[fence.end() :].rstrip().removesuffix(b"```")
    sample = _sample(data)
    other_script = b"\0" not in sample and _NOT_LATIN.search(sample)
    encoding = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,  # the only accent may be on the last line
        include_encodings=_ENCODINGS + _OTHER_SCRIPTS if other_script else _ENCODINGS,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise refusal(source, "it is not text")
    # Programs for DOS end a file with Ctrl-Z.
    text = Text(source, data if "-16" in encoding else data.removesuffix(b"\x1a"), encoding)
    _check(text, may_be_blank)
    return text


def _sample(data: bytes) -> bytes:
    """Return each word that is not ASCII, once: among digits and headings, a name goes unseen.

    Given a whole Windows-1252 log, chardet often takes a name such as María for Russian.
    """
    if b"\0" in data:  # UTF-16, UTF-32 or not text
        return data.translate(_WITHOUT_CONTROLS)
    words: dict[bytes, None] = {}
    for part in _WHOLE_WORDS.finditer(b"" if data.isascii() else data.translate(_BETWEEN_WORDS)):
        words.update(dict.fromkeys(filterfalse(bytes.isascii, part[0].split())))
    return b"".join(word + b" " for word in words)


def _check(text: Text, may_be_blank: bool) -> None:
    """Refuse text that is blank, or that would fail or be garbled when it is read."""
    lines, blank = text.lines(), True
    try:
        while chunk := lines.read(_CHUNK):
            if "\0" in chunk:
                raise refusal(text.source, "it is not text")
            if chunk.startswith("ï»¿"):  # the mark of UTF-8, on a file that is not all UTF-8
                raise refusal(text.source, "it mixes UTF-8 with another encoding")
            blank = blank and chunk.isspace()
    except UnicodeError:
        raise refusal(text.source, "it is not text in a known encoding. Save it as UTF-8") from None
    if blank and not may_be_blank:
        raise refusal(text.source, "it is empty")
