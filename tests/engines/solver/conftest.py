import pytest

from duel.engines.hidden.solutions import solved


@pytest.fixture(autouse=True)
def _solve_afresh():
    """These tests watch the solver at work, so no game may have been solved already."""
    solved.cache_clear()
