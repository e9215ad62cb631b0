"""Figures as people read them."""

import pytest

from duel.output.words.common import points


@pytest.mark.parametrize(
    ("share", "text"),
    [(4.3e-5, "+.004"), (-4e-7, "-4e-5"), (9.6e-6, "+.001"), (9.7e-5, "+0.01"), (1e-15, "0")],
)
def test_a_tiny_edge_keeps_a_digit(share, text):
    assert points(share) == text
