"""Writes files whole or not at all."""

import errno
import os
import time
from contextlib import suppress
from pathlib import Path

from duel.errors import DuelError, quoted

# Seconds between tries at replacing a file. A virus scanner or a backup soon lets go of it.
PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6)


class FileHeldError(DuelError):
    """A file cannot be replaced for now. Windows forbids it while another program has it open."""


def checked_path(key: str, name: object) -> Path:
    """Return the name as a path. `key` is what to call the argument if it is no file's name."""
    if not isinstance(name, str | os.PathLike) or "\0" in str(name):
        raise DuelError(f"{key} must be the name of a file, not {quoted(name)}.")
    return Path(name)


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


def same_file(one: str | Path, other: Path) -> bool:
    """Return whether two names lead to one file, which need not exist yet."""
    try:
        return os.path.samefile(one, other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)
    except ValueError:  # no file can have that name
        return False


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name[:50]}.{os.getpid()}.part")


def cannot_write(path: Path, cause: str | None) -> DuelError:
    return DuelError(f"Cannot write {quoted(path, 200)}: {cause}.")
