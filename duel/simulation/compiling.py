"""Turns Python functions into kernels: machine code that is kept on disk between runs."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from numbers import Number
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.extending import register_jitable

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def inner(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark a part of a kernel. It is compiled into each kernel that calls it."""
    jitable = register_jitable(forceinline=True, **_options())
    return cast(Callable[Arguments, Result], jitable(function))


def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Return the function as a kernel that Python can call, and that releases the GIL.

    A kernel cannot make arrays, so its caller passes in all that it needs. It must not raise: any
    error is taken for trouble with the kept code, and the call is made again. Kept code that is
    stale or damaged, or a folder that is full or read-only, costs a compilation and nothing more.
    """
    # numba names its files after the function, so it never opens those of another source.
    fingerprint = _fingerprint(function)
    function.__qualname__ = f"{fingerprint}.{function.__name__}"
    unkept = numba.njit(function, **_options())
    try:
        kept = numba.njit(function, cache=True, **_options())
    except RuntimeError:  # no folder can be written
        return cast(Callable[Arguments, Result], unkept)
    _delete_kept_code(kept, unless=fingerprint)

    @functools.wraps(function)
    def kernel(*arguments: Any) -> Any:
        for _ in range(2):
            try:
                return kept(*arguments)
            except Exception:  # unpickling a damaged file can raise anything
                _delete_kept_code(kept)
        return unkept(*arguments)

    return cast(Callable[Arguments, Result], kernel)


def _options() -> dict[str, object]:
    """Return numba's options for all kernels.

    `_nrt` is the one private part of numba in use. Without it numba counts references to each
    array at each call, and no public option turns that off. Dealing then takes about 5% longer,
    and 50% longer from a deck so large that it has few lanes.
    """
    return {"nogil": True, "error_model": "numpy", "_nrt": False}


def _fingerprint(function: Callable[..., Any]) -> str:
    """Return a digest of all that a kernel's machine code is made from.

    numba watches only the kernel's own file. This also follows the functions, classes and modules
    that the file imports from its package, and takes in the numbers that any of them import.
    """
    package = function.__module__.partition(".")[0]
    digest = hashlib.sha256(f"{numba.__version__} {_options()}".encode())
    modules: list[Any] = [inspect.getmodule(function)]
    for module in modules:  # the list grows as imports are found
        digest.update(Path(module.__file__).read_bytes())
        for name, value in vars(module).items():
            home = inspect.getmodule(value)
            if isinstance(value, Number):
                digest.update(f"{name}={value!r}".encode())
            elif home and home.__name__.startswith(f"{package}.") and home not in modules:
                modules.append(home)
    return digest.hexdigest()[:16]


def _delete_kept_code(kernel: Any, unless: str | None = None) -> None:
    """Delete a kernel's files, apart from those with the fingerprint `unless`."""
    module = Path(inspect.getfile(kernel.py_func)).stem
    for file in Path(kernel.stats.cache_path).glob(f"{module}.*.{kernel.__name__}-*.nb[ic]"):
        if not file.name.startswith(f"{module}.{unless}."):
            with suppress(OSError):
                file.unlink()
