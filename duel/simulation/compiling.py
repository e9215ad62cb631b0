"""Turns Python functions into kernels: machine code that is kept on disk between runs."""

import functools
import hashlib
import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from numbers import Number
from pathlib import Path
from types import FunctionType
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

import duel
from duel.core.arrays import Array
from duel.core.errors import DuelError
from duel.core.memory import ran_out_of_memory
from duel.core.status import announce_aside
from duel.core.writing import write_file

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_KEPT = "*.nb[ics]"  # numba's indexes and code, and our seals on them
_CACHE_LINES = 128  # bytes: processors fetch lines in pairs
_kernels: set[Callable[..., Any]] = set()


def inner(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark a part of a kernel. It is compiled into each kernel that calls it."""
    jitable = register_jitable(forceinline=True, **_options())
    return cast(Callable[Arguments, Result], jitable(function))


def seldom(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """As `inner`, for a long part that seldom runs: its many callers may share one copy."""
    jitable = register_jitable(forceinline=False, **_options())
    return cast(Callable[Arguments, Result], jitable(function))


def pasted(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """As `inner`, for a part with one caller. It is not first compiled alone, with all it calls.

    That saves time only if its arguments are small: not named tuples of many arrays.
    """
    return cast(Callable[Arguments, Result], numba.njit(function, inline="always", **_options()))


def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Return the function as a kernel that Python can call, and that releases the GIL.

    A kernel cannot make arrays, so its caller passes in all that it needs. It must not raise: any
    error is taken for trouble with the kept code, and the call is made again. Kept code that is
    stale or damaged, or a folder that is full or read-only, costs a compilation and nothing more.
    """
    # numba names its files after the function, so it never opens those of another source.
    fingerprint = _fingerprint(function)
    function.__qualname__ = f"{fingerprint}.{function.__name__}"
    _kernels.add(function)
    unkept = numba.njit(function, **_options())
    try:
        kept = _KeptKernel(numba.njit(function, cache=True, **_options()), fingerprint)
    except RuntimeError:  # no folder can be written
        return cast(Callable[Arguments, Result], unkept)

    @functools.wraps(function)
    def kernel(*arguments: Any) -> Any:
        for _ in range(2):
            try:
                return kept(*arguments)
            except Exception as error:  # such as a full disk, or files that changed under us
                if ran_out_of_memory(error):
                    raise
                kept.delete()
        return unkept(*arguments)

    return cast(Callable[Arguments, Result], kernel)


def unshared(array: Array) -> Array:
    """Return a copy that shares no cache line with other data, for a kernel to write on often.

    Small arrays lie side by side in memory, so two cores would keep taking a line from each other.
    """
    margin = -(-_CACHE_LINES // array.itemsize)
    inside = np.empty(array.size + 2 * margin, array.dtype)[margin:-margin].reshape(array.shape)
    inside[...] = array
    return inside


def kept_code() -> list[Path]:
    """Return the files of compiled code that this copy of duel has, wherever numba put them."""
    files: set[Path] = set()
    for source in Path(duel.__file__).parent.rglob("[!.]*.py"):
        if b"\n@compiled" in source.read_bytes():
            # numba picks the folder by a function's file, so any function of that file will tell.
            probe = FunctionType(_options.__code__.replace(co_filename=str(source)), {})
            with suppress(RuntimeError):  # no folder can be written
                files.update(Path(numba.njit(probe, cache=True).stats.cache_path).glob(_KEPT))
    return sorted(files)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Says when a kernel is compiled. numba tells it of every function, but not of kept code."""

    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func in _kernels:
            announce_aside("Compiling, which is needed only the first time")

    def on_end(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func in _kernels:
            announce_aside(None)


event.register("numba:compile", _Announcer())


class _KeptKernel:
    """A kernel whose code numba keeps on disk, with a seal: a checksum of those files.

    numba runs whatever it finds, so one wrong byte could crash the process or change an answer.
    """

    def __init__(self, kernel: Any, fingerprint: str) -> None:
        self._kernel, self._folder = kernel, Path(kernel.stats.cache_path)
        module = Path(inspect.getfile(kernel.py_func)).stem
        self._every_version = f"{module}.*.{kernel.__name__}-{_KEPT}"
        self._seal = self._folder / f"{module}.{fingerprint}.{kernel.__name__}-seal.nbs"
        self._lock = threading.Lock()
        self._checked = False
        self._compilations = 0

    def __call__(self, *arguments: Any) -> Any:
        with self._lock:
            if not self._checked:
                self._delete_unless_sealed()
                self._checked = True
        result = self._kernel(*arguments)
        with self._lock:
            if (count := len(self._kernel.stats.cache_misses)) > self._compilations:
                self._compilations = count
                with suppress(OSError, DuelError):  # with no seal, the next run compiles again
                    if checksum := self._checksum():
                        write_file(self._seal, checksum)
        return result

    def delete(self) -> None:
        for file in self._folder.glob(self._every_version):
            with suppress(OSError):
                file.unlink()

    def _delete_unless_sealed(self) -> None:
        """Leave no file but those that were sealed for this source, or else raise `OSError`."""
        with suppress(OSError):
            if self._seal.read_bytes() == self._checksum():
                return
        for file in self._folder.glob(self._every_version):
            file.unlink(missing_ok=True)

    def _checksum(self) -> bytes:
        files = sorted(set(self._folder.glob(self._every_version)) - {self._seal})
        return b"".join(hashlib.sha256(file.read_bytes()).digest() for file in files)


def _options() -> dict[str, object]:
    """Return numba's options for all kernels.

    `_nrt` is the one private part of numba in use. Without it numba counts references to each
    array at each call, and no public option turns that off. Dealing then takes about 5% longer,
    and 50% longer from a deck so large that it has few lanes. No kernel is called from C,
    so none needs the wrapper for that.
    """
    return {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def _fingerprint(function: Callable[..., Any]) -> str:
    """Return a digest of all that a kernel's machine code is made from.

    numba watches only the kernel's own file. This also follows the functions, classes and modules
    that the file imports from its package, and takes in the constants that any of them import.
    """
    package = function.__module__.partition(".")[0]
    digest = hashlib.sha256(f"{numba.__version__} {_options()}".encode())
    modules: list[Any] = [inspect.getmodule(function)]
    for module in modules:  # the list grows as imports are found
        digest.update(Path(module.__file__).read_bytes())
        for name, value in vars(module).items():
            home = inspect.getmodule(value)
            if not name.startswith("__") and (constant := _as_constant(value)):
                digest.update(f"{name}={constant}".encode())
            if home and home.__name__.startswith(f"{package}.") and home not in modules:
                modules.append(home)
    return digest.hexdigest()[:16]


def _as_constant(value: object) -> str:
    """Return a value in full if numba can build it into machine code, or else ""."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    if isinstance(value, tuple):
        return f"({','.join(map(_as_constant, value))})"
    return repr(value) if isinstance(value, Number | str | bytes | Enum | np.dtype) else ""
