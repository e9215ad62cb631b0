"""Writes files whole or not at all."""

import os
from pathlib import Path

from duel.errors import DuelError, quoted


def checked_path(key: str, name: object) -> Path:
    if not isinstance(name, str | os.PathLike) or "\0" in str(name):
        raise DuelError(f"{key} must be the name of a file, not {quoted(name)}.")
    return Path(name)


def check_writable(path: Path) -> None:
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
        draft.replace(real)
    except OSError as error:
        raise cannot_write(path, error.strerror) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def same_file(one: str | Path, other: Path) -> bool:
    """Whether two names lead to one file, which need not exist yet."""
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
