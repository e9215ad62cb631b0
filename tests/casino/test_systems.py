"""The named counting systems, against what is published about them."""

import pytest

from duel import casino
from duel.casino.counting import parse_system


@pytest.fixture(scope="module")
def correlations():
    return casino.removal(rules=casino.Rules(decks=1)).correlations


# As usually quoted. They rest on other effects of removal, so they hold to about 0.015.
@pytest.mark.parametrize(
    ("name", "betting", "insurance"),
    [
        ("Zen", 0.96, 0.85),
        ("Omega II", 0.92, 0.85),
        ("Hi-Opt I", 0.88, 0.85),
        ("Wong Halves", 0.99, 0.72),
    ],
)
def test_published_correlations(correlations, name, betting, insurance):
    system = parse_system(name)
    assert system.mean == 0
    assert correlations[system.name].betting == pytest.approx(betting, abs=0.015)
    assert correlations[system.name].insurance == pytest.approx(insurance, abs=0.015)
