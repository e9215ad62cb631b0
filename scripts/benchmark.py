"""Time the project against its goals.

The unit, B, is the time that baseline_sim.c takes for a million hands on one core in the same run.
A case and its yardstick take turns, so that a slow spell does not fall on just one of them. Each
figure is the median of the turns; a slow case gets few. A first run, which loads and compiles the
code, is not counted. Unless a case says otherwise, nothing is remembered, in memory or on disk.
This needs a C compiler, and Linux or macOS. The cases are in benchmarks/.
"""

import argparse
import gc
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import _lru_cache_wrapper, partial
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

from benchmarks import Case, all_cases

T = TypeVar("T")

SCRIPT = Path(__file__).resolve()
BASELINE_HANDS = 20_000_000
MOST_RUNS = 21
SECONDS_OF_CALLS = 0.5  # in one turn of a case that is a function
SECONDS_OF_TURNS, FEWEST_TURNS = 5, 3
SLOW_SECONDS = 20  # once its turns have taken this long, a case gets no more
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Measure(NamedTuple):
    seconds: float
    megabytes: float


def repeated(run: Callable[[], T], seconds: float, fewest: int = 1) -> list[T]:
    """The results of as many runs as fill the seconds, and of `fewest` unless they are slow."""
    start, results = time.perf_counter(), [run()]
    while len(results) < MOST_RUNS:
        if time.perf_counter() - start > (seconds if len(results) >= fewest else SLOW_SECONDS):
            break
        results.append(run())
    return results


def baseline(folder: Path) -> Callable[[], float]:
    """Builds the C program, and returns what measures B in seconds."""
    program = folder / "baseline_sim"
    compiler = shlex.split(os.environ.get("CC", "cc"))
    source = SCRIPT.with_name("baseline_sim.c")
    try:
        subprocess.run([*compiler, "-O3", "-march=native", source, "-o", program], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Cannot build the baseline ({error}). Install a C compiler, or name one in CC.")

    def seconds() -> float:
        report = subprocess.check_output([program, "17", "18", str(BASELINE_HANDS)])
        return 1e6 / float(report.split()[-1])

    return seconds


def time_call(work: Callable[[], object], after: Callable[[], object] | None) -> float:
    """The time of one call, with all that the library had memoised forgotten, except by `after`."""
    for item in gc.get_objects():
        if type(item) is _lru_cache_wrapper and item.__module__.startswith("duel."):
            item.cache_clear()
    if after:
        after()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run_python(*arguments: str, **variables: str) -> tuple[Measure, bytes]:
    """What a Python process took, and what it printed."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        env=os.environ | variables,
    ) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Measure(seconds, peak_bytes / 1e6), printed


def measurer(name: str, case: Case, part: str) -> Callable[[], Measure]:
    """Returns what takes one turn of a case's `work` or `against`."""
    work, variables = getattr(case, part), {"DUEL_NO_CACHE": "0" if case.from_cache else "1"}

    def in_a_child() -> Measure:
        whole, printed = run_python(str(SCRIPT), "--child", name, part, **ONE_THREAD, **variables)
        return Measure(float(printed.split()[-1]), whole.megabytes)

    if callable(work):
        return in_a_child
    run_python(*work, **variables)
    return lambda: run_python(*work, **variables)[0]


def time_in_this_process(case: Case, part: str) -> float:
    once = partial(time_call, getattr(case, part), case.after if part == "work" else None)
    once()
    return median(repeated(once, SECONDS_OF_CALLS))


def show_row(name: str, time: str, figure: str, goal: str, verdict: str) -> None:
    print(f"{name:<44}{time:>12}{figure:>10}{goal:>10}  {verdict}".rstrip(), flush=True)


def report(name: str, case: Case, b: Callable[[], float]) -> None:
    work = measurer(name, case, "work")
    against = measurer(name, case, "against") if case.against else lambda: Measure(b(), 0)
    turns = repeated(lambda: (work(), against()), SECONDS_OF_TURNS, FEWEST_TURNS)
    taken = Measure(median(w.seconds for w, _ in turns), max(w.megabytes for w, _ in turns))
    ratio = median((w.seconds / a.seconds) ** (-1 if case.speedup else 1) for w, a in turns)
    unit = "x" if case.against else "B"
    met = ratio >= case.goal if case.speedup else ratio <= case.goal
    goal = f"{'>=' if case.speedup else '<='} {case.goal:g} {unit}"
    verdicts = {True: "met", False: "MISSED"}
    show_row(name, f"{taken.seconds * 1e3:,.1f} ms", f"{ratio:.2f} {unit}", goal, verdicts[met])
    if case.megabytes:
        used, most = f"{taken.megabytes:.0f} MB", f"{case.megabytes} MB"
        show_row("  peak memory", "", used, most, verdicts[taken.megabytes <= case.megabytes])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run the cases whose names hold any of these")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    cases = all_cases()
    if options.child:
        name, part = options.child
        print(time_in_this_process(cases[name], part))
        return 0
    words = [word.lower() for word in options.words] or [""]
    chosen = [name for name in cases if any(word in name.lower() for word in words)]
    if not chosen:
        parser.error("no case has such a name. They are:\n  " + "\n  ".join(cases))

    status = 0
    with tempfile.TemporaryDirectory() as folder:
        # An installed package is byte-compiled, so compiling must not count as starting up.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        os.environ["DUEL_CACHE_DIR"] = str(Path(folder, "solved"))
        b = baseline(Path(folder))
        print(f"B = {b() * 1e3:.1f} ms at the start, measured over {BASELINE_HANDS:,} hands.\n")
        show_row("case", "time", "measured", "goal", "")
        for name in chosen:
            try:
                report(name, cases[name], b)
            except subprocess.CalledProcessError:
                show_row(name, "", "", "", "FAILED")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
