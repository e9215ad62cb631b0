"""Writes files whole or not at all, and never over another file of the same command."""

import errno
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from duel.core.errors import DuelError, quoted

# Seconds between tries at replacing a file. A virus scanner or a backup soon lets go of it.
PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6)


class FileHeldError(DuelError):
    """A file cannot be replaced for now. Windows forbids it while another program has it open."""


class _Files(NamedTuple):
    """The files of one command, so far."""

    inputs: set[str | int]  # by name, or by descriptor
    outputs: dict[str, Path]  # by the option that names it


_files: ContextVar[_Files | None] = ContextVar("files", default=None)
_names_read: set[str] = set()


@contextmanager
def one_command() -> Iterator[None]:
    """Within this, no output may be an input or another output. An inner block joins the outer."""
    token = _files.set(_files_so_far())
    try:
        yield
    finally:
        _files.reset(token)


def declare_input(file: str | int) -> None:
    """Note a file that is being read, by name or descriptor. Refuse it if it is to be replaced."""
    files = _files_so_far()
    for output in files.outputs.values():
        _check_apart(output, [file])
    files.inputs.add(file)
    if isinstance(file, str):
        _names_read.add(file)


def declare_output(option: str, path: Path, extensions: Sequence[str] = ()) -> None:
    """Note, before the work, the file that an option names for writing. Refuse it if that would
    fail, if it has another use, or if it has none of the `extensions` that may be given."""
    if extensions and path.suffix.lower() not in extensions:
        kind = f"the extension {quoted(path.suffix)} is unknown" if path.suffix else "no extension"
        raise cannot_write(path, f"{kind}. Use {', '.join(extensions)}")
    check_writable(path)
    files = _files_so_far()
    files.outputs.pop(option, None)
    _check_apart(path, [*files.inputs, *files.outputs.values()])
    files.outputs[option] = path


def names_read() -> set[str]:
    """Return the name, as it was given, of each file that this process has read as input."""
    return _names_read.copy()


def _files_so_far() -> _Files:
    return _files.get() or _Files(set(), {})


def _check_apart(output: Path, others: Iterable[str | int | Path]) -> None:
    if any(_same_file(other, output) for other in others):
        raise cannot_write(output, "this command also uses that file. Name another")


def _same_file(one: str | int | Path, other: Path) -> bool:
    """Return whether both lead to one file, through any links. It need not exist yet."""
    try:
        return os.path.samefile(one, other)
    except OSError:
        return not isinstance(one, int) and os.path.realpath(one) == os.path.realpath(other)


def check_writable(path: Path) -> None:
    """Refuse a file that could not be written, before any work is spent on its content."""
    try:
        real = Path(os.path.realpath(path))
        if real.is_dir():
            raise cannot_write(path, "it is a folder")
        if not real.parent.is_dir():
            raise cannot_write(path, f"there is no folder {quoted(path.parent, 200)}")
        if real.exists() and not (real.is_file() and os.access(real, os.W_OK)):
            raise cannot_write(path, "it is read-only")
        _draft_of(real).touch()  # a killed run with the same process number may have left one
        _draft_of(real).unlink()
    except OSError as error:
        raise cannot_write(path, error.strerror) from None


def write_file(path: Path, content: str | bytes) -> None:
    """Write beside the file, then swap: a failure leaves what was there before."""
    files = _files_so_far()
    others = (other for other in files.outputs.values() if other != path)
    _check_apart(path, [*files.inputs, *others])
    real = Path(os.path.realpath(path))
    draft = _draft_of(real)
    try:
        with draft.open("wb") as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if real.exists():
            draft.chmod(real.stat().st_mode)
        if not _replace(draft, real):
            raise FileHeldError(
                f"Cannot write {quoted(path, 200)}: access is denied, as when another program "
                "has it open."
            )
    except OSError as error:
        raise cannot_write(path, error.strerror) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(draft: Path, path: Path) -> bool:
    """Move the draft over the file. Return False if another program will not let go of it."""
    for pause in (0, *PAUSES):
        time.sleep(pause)
        try:
            os.replace(draft, path)
        except PermissionError as error:
            if error.errno == errno.EPERM:  # another user's file, which no waiting will change
                raise
        else:
            return True
    return False


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name[:50]}.{os.getpid()}.part")


def cannot_write(path: Path, cause: str | None) -> DuelError:
    return DuelError(f"Cannot write {quoted(path, 200)}: {cause}.")
