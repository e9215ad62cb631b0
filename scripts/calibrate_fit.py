"""Check that `duel fit` is as sure as it says, on simulated players whose true strategy is known.

Each log has a new player, of the four kinds in turn. Their parameters are drawn from flat ranges,
not from the prior that the fit uses. Real edges are exact, against the true strategy.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import simulated_logs as logs

import duel
from duel.opponents.belief import Estimate
from duel.opponents.models import FEEL, MIXTURE, SLIPS, SOFT_FEEL

SIZES = (20, 100, 1_000)
ROUNDING = 1e-9

Figures = dict[str, list[float]]


class Truth(NamedTuple):
    family: str
    strategy: str
    player: logs.Player
    parameters: dict[str, float]


def slipping(dice: random.Random) -> Truth:
    limit, slips = dice.randint(15, 19), round(dice.uniform(0.02, 0.15), 3)
    player = logs.limit(limit, slips=slips)
    return Truth(SLIPS, f"slip:{limit},{slips}", player, {"slips": slips})


def mixing(dice: random.Random) -> Truth:
    limits = sorted(dice.sample(range(14, 20), dice.randint(2, 3)))
    odds = {limit: dice.randint(1, 4) for limit in limits}
    shares = {f"share of {limit}": n / sum(odds.values()) for limit, n in odds.items()}
    name = "mix:" + ",".join(f"{limit}={n}" for limit, n in odds.items())
    return Truth(MIXTURE, name, logs.mixture(odds), shares)


def feeling(dice: random.Random) -> Truth:
    centre, spread = round(dice.uniform(14.5, 19), 2), round(dice.uniform(0.4, 2), 2)
    parameters = {"centre": centre, "spread": spread}
    return Truth(FEEL, f"feel:{centre},{spread}", logs.feel(centre, spread), parameters)


def feeling_softly(dice: random.Random) -> Truth:
    centre, spread = feeling(dice).parameters.values()
    soft = round(centre + dice.uniform(0.5, 2), 2)
    parameters = {"centre": centre, "soft centre": soft, "spread": spread}
    player = logs.feel(centre, spread, soft)
    return Truth(SOFT_FEEL, f"feel:{centre}/{soft},{spread}", player, parameters)


KINDS: list[Callable[[random.Random], Truth]] = [slipping, mixing, feeling, feeling_softly]


def covers(estimate: Estimate | None, truth: float) -> bool:
    """A parameter that was given no interval counts as a miss."""
    return estimate is not None and estimate.low - ROUNDING <= truth <= estimate.high + ROUNDING


def trial(truth: Truth, log: Path) -> Figures:
    (fitted,) = duel.fit(log).players.values()
    reply = fitted.reply
    if reply is None:
        return {"Logs: reply recommended": [False], "Logs: warned of a misfit": [not fitted.fits]}
    edges = duel.matrix([reply.strategy, "optimal"], [truth.strategy]).edge
    real, optimal = edges.array[:, 0].tolist()
    (found,) = (model.parameters for model in fitted.models if model.family == truth.family)
    held: list[float] = [covers(found.get(name), value) for name, value in truth.parameters.items()]
    advised = reply.recommended == "reply"
    return {
        f"Covers: {truth.family}": held,
        "Covers: the reply's edge": [covers(reply.edge, real)],
        "Covers: the reply's gain": [covers(reply.gain, real - optimal)],
        "Edge: promised": [reply.edge.value],
        "Edge: real": [real],
        "Edge: optimal": [optimal],
        "Edge: as recommended": [real if advised else optimal],
        "Edge: best possible": [duel.respond(truth.strategy).edge],
        "Gain: promised": [reply.gain.value],
        "Gain: real": [real - optimal],
        "Logs: reply recommended": [advised],
        "Logs: ... and worse than optimal": [advised and real < optimal],
        "Logs: warned of a misfit": [not fitted.fits],
    }


def column(hands: int, count: int, totals_only: bool, seed: int, folder: Path) -> Figures:
    dice = random.Random(f"{seed} {hands} {totals_only}")
    figures: Figures = defaultdict(list)
    for number in range(count):
        truth = KINDS[number % len(KINDS)](dice)
        log = folder / "log.csv"
        logs.write_log(log, truth.player, hands, dice.getrandbits(64), totals_only)
        for name, values in trial(truth, log).items():
            figures[name] += values
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=int, default=200, help="for each number of hands (200)")
    parser.add_argument("--totals", action="store_true", help="log final totals only")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.logs < len(KINDS):
        parser.error(f"--logs must be at least {len(KINDS)}, one for each kind of player.")
    with tempfile.TemporaryDirectory() as folder:
        columns = [
            column(hands, options.logs, options.totals, options.seed, Path(folder))
            for hands in SIZES
        ]
    print("| Hands in the log | " + " | ".join(f"{hands:,}" for hands in SIZES) + " |")
    print("| --- |" + " ---: |" * len(SIZES))
    intervals = sorted(name for name in columns[0] if name.startswith("Covers"))
    for name in dict.fromkeys([*intervals, *columns[0]]):
        style = "+.2%" if name.startswith(("Edge", "Gain")) else ".1%"
        print(f"| {name} | " + " | ".join(f"{fmean(c[name]):{style}}" for c in columns) + " |")


if __name__ == "__main__":
    main()
