"""Whether dealt figures could have come from the exact ones."""

import math

import numpy as np
import pytest

from duel.simulation.dealing import FALSE_ALARMS, consistent


@pytest.mark.parametrize("plays", [1, 3, 30, 400])
@pytest.mark.parametrize("chance", [0, 1e-6, 1e-3, 0.05, 0.5, 1])
def test_false_alarms_are_rare_for_any_sample_and_chance(plays, chance):
    alarms = [
        math.comb(plays, hits) * chance**hits * (1 - chance) ** (plays - hits)
        for hits in range(plays + 1)
        if not consistent(plays, [(np.array([hits / plays]), np.array([chance]))])
    ]
    assert sum(alarms) < FALSE_ALARMS


def test_the_verdict_allows_for_the_number_of_cells():
    def passes(errors, cells):
        observed = np.full(cells, 0.5)
        observed[0] += errors * 0.0005
        return consistent(10**6, [(observed, np.full(cells, 0.5))])

    assert [passes(3.5, 1), passes(4.5, 1)] == [True, False]
    assert [passes(4.5, 400), passes(5.5, 400)] == [True, False]


def test_one_impossible_event_fails_the_verdict():
    assert not consistent(10**6, [(np.array([1e-6]), np.array([0.0]))])
