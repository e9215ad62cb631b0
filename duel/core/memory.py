"""How much memory this process may still take, and the signs that it has run out."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

OUT_OF_MEMORY = "duel ran out of memory. Try a smaller game, or give it more memory."

# Under `ulimit -v`, loading a library or starting a thread may be what finds no room.
_SIGNS_UNDER_A_LIMIT = ("failed to map segment", "cannot map zero-fill", "can't start new thread")

# A line's controllers in /proc/self/cgroup → its files for the limit and the use, and what starts
# the keys of its memory.stat. The first is cgroup v2, and the second v1.
_CGROUP_FILES = {
    "": ("memory.max", "memory.current", ""),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


def free_memory(root: Path = Path("/")) -> int:
    """Return the bytes that the machine, a container and the process's own limits all leave free.

    `root` is the folder that holds proc and sys.
    """
    import psutil

    used = psutil.Process().memory_info()
    own = [limit - getattr(used, kind) for kind, limit in _own_limits().items()]
    return max(0, min([psutil.virtual_memory().available, *own, *_free_in_cgroups(root)]))


def ran_out_of_memory(error: BaseException | None) -> bool:
    """Return whether this error, or one that led to it, came from a lack of memory."""
    if error is None:
        return False
    return (
        isinstance(error, MemoryError)
        or (isinstance(error, OSError) and error.errno == errno.ENOMEM)
        or (any(sign in str(error) for sign in _SIGNS_UNDER_A_LIMIT) and bool(_own_limits()))
        or ran_out_of_memory(error.__cause__ or error.__context__)
    )


@contextmanager
def exit_if_out_of_memory() -> Iterator[None]:
    """If the block runs out of memory, end the process with a plain message and status 2."""
    try:
        yield
    except Exception as error:
        if not ran_out_of_memory(error):
            raise
        print(f"Error: {OUT_OF_MEMORY}", file=sys.stderr)  # `output` may be what failed to load
        sys.exit(2)


if sys.platform == "linux":
    import resource

    def _own_limits() -> dict[str, int]:
        """Return the limits that `ulimit` has set, by psutil's name for what each one limits."""
        kinds = {"vms": resource.RLIMIT_AS, "data": resource.RLIMIT_DATA}
        limits = {name: resource.getrlimit(kind)[0] for name, kind in kinds.items()}
        return {name: most for name, most in limits.items() if most != resource.RLIM_INFINITY}

else:

    def _own_limits() -> dict[str, int]:
        return {}


def _free_in_cgroups(root: Path) -> Iterator[int]:
    """Yield the bytes free in the process's control group, and in each around it, if limited."""
    try:
        lines = (root / "proc/self/cgroup").read_bytes().decode(errors="replace").splitlines()
    except OSError:  # only Linux has them
        return
    for _, controllers, path in (line.split(":", 2) for line in lines):
        if controllers not in _CGROUP_FILES:
            continue
        limit, use, prefix = _CGROUP_FILES[controllers]
        group = PurePosixPath(path.lstrip("/"))
        # A container may see its own group at the top, and nothing under the path that is listed.
        for each in (group, *group.parents):
            folder = root / "sys/fs/cgroup" / controllers / each
            with suppress(OSError, ValueError):  # no such group, or a limit of "max"
                free = int((folder / limit).read_text()) - int((folder / use).read_text())
                yield free + _file_cache(folder, prefix)


def _file_cache(group: Path, prefix: str) -> int:
    """Return the bytes of files that count as used, but that the system drops to make room."""
    with suppress(OSError):
        figures = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
        return sum(int(figures.get(f"{prefix}{kind}_file", 0)) for kind in ("active", "inactive"))
    return 0
