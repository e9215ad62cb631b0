from dataclasses import replace

import numba
import numpy as np
import pytest

import duel
from duel.core.status import listening
from duel.engines.exact.game import Game
from duel.engines.hidden import solutions
from duel.engines.hidden.solutions import solved
from duel.game.rules import FIRST, SECOND
from duel.simulation import kernel
from duel.simulation.compiling import compiled
from duel.simulation.runs import cache
from tests.engines.turns.test_known import spoil_entry

pytestmark = pytest.mark.usefixtures("cache_folder")
SMALL = duel.Rules(cards={1: 3, 2: 3, 3: 3, 4: 3}, target=8, ace_bonus=4, tie="second")


@pytest.fixture
def solves():
    """One item for each game solved afresh: a search clears its status at its end."""
    ended = []
    with listening(lambda status: status or ended.append(True)):
        yield ended


@pytest.mark.parametrize(
    "changes",
    [{}, {"second_sees": ["cards"]}, {"second_sees": ["count", "bust"], "decks": "inf"}],
    ids=str,
)
def test_a_game_is_solved_once_and_comes_back_the_same(solves, changes):
    rules = replace(SMALL, **changes)
    fresh, kept = (solutions.recall_or_solve(rules) for _ in range(2))
    assert len(solves) == 1
    assert kept.playbooks == fresh.playbooks
    assert kept[:2] == pytest.approx(fresh[:2], abs=1e-15)


def test_other_rules_solve_again(solves):
    solutions.recall_or_solve(SMALL)
    solutions.recall_or_solve(replace(SMALL, cards={1: 3, 2: 3, 3: 3, 4: 2}))
    assert len(solves) == 2


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace(b", 1.0, [", b", 0.5, ["),
        lambda text: text.replace(b", 0.0, [", b", NaN, ["),
        lambda text: text[:-9],
        lambda _: b'["optimal", false, [], []]',
        lambda _: b"[1, 2, 3, 4]",
    ],
    ids=["exploitable", "not a number", "cut", "no rows", "foreign"],
)
def test_an_entry_that_fails_its_proof_is_solved_again_and_replaced(solves, cache_folder, spoil):
    right = solutions.recall_or_solve(SMALL)
    (entry,) = cache_folder.iterdir()
    for seat in ("first", "second"):
        spoil_entry(entry, seat, lambda text: np.frombuffer(spoil(bytes(text)), "u1"))
    for _ in range(2):
        assert solutions.recall_or_solve(SMALL).playbooks == right.playbooks
    assert len(solves) == 2


def test_commands_share_one_solution(cli, solves):
    answers = []
    for line in ("equilibrium --over all", "advise 4 2", "equilibrium --over all"):
        solved.cache_clear()
        answers.append(cli(f"{line} --target 9 --tie second --json").json)
    assert len(solves) == 1
    assert answers[0] == answers[2]


@pytest.mark.parametrize("seen", ["", "--seen 'no bust, 3 cards'", "--seen 'bust, 3 cards'"])
def test_cached_advice_is_that_against_the_solved_strategy(cli, cache_folder, seen):
    line = f"advise 4 2 --target 9 --second-sees bust,count {seen} --json"
    rules, sight = duel.Rules(target=9, second_sees="bust,count"), seen[8:-1] or None
    rival = solved(rules).playbooks[FIRST if seen else SECOND]
    direct = duel.advise("4 2", against=rival, rules=rules, seen=sight)
    for _ in range(2):
        solved.cache_clear()
        answer = cli(line).json
        assert (answer["stand"], answer["hit"]) == pytest.approx((direct.stand, direct.hit))


def test_the_command_shows_the_cache_and_clears_only_its_own_files(cli, cache_folder, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", "numba")  # which spares the other tests' code
    assert cli("cache --json").json["entries"] == 0
    assert not cache_folder.exists()
    cache.keep({}, {"some": np.ones(3)})
    (entry,) = cache_folder.iterdir()
    others = {cache_folder / name for name in ("notes.txt", "mine.npz", "duel-mine.npz")}
    for other in others:
        other.touch()
    shown = cli("cache --json").json
    assert (shown["folder"], shown["enabled"]) == (str(cache_folder), True)
    assert (shown["entries"], shown["bytes"]) == (1, entry.stat().st_size)
    monkeypatch.setenv("DUEL_NO_CACHE", "1")
    assert "The cache is off" in cli("cache").stdout
    assert "Removed 1 entry" in cli("cache --clear").stdout
    assert set(cache_folder.iterdir()) == others


def test_the_command_counts_and_clears_compiled_code(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "numba"))
    names = {"__name__": kernel.__name__}  # a kernel of that module, but quick to compile
    exec(compile("def add(x): return x + 1", kernel.__file__, "exec"), names)
    assert compiled(names["add"])(1) == 2
    sizes = [file.stat().st_size for file in tmp_path.rglob("*.nb?")]
    shown = cli("cache --json").json
    assert (shown["compiled_files"], shown["compiled_bytes"]) == (3, sum(sizes))
    assert "kB of compiled code" in cli("cache --clear").stdout
    assert not any(tmp_path.rglob("*.nb?"))


def test_a_second_hand_is_advised_from_the_figures_of_the_first(monkeypatch):
    rules = duel.Rules(target=9, second_sees=("count", "bust"))
    afresh = duel.advise("2 4", solved(rules).playbooks[SECOND], rules=rules)
    duel.advise("2 3", rules=rules)
    monkeypatch.setattr(Game, "values_for_first", lambda *_: pytest.fail("It was summed again."))
    again = duel.advise("2 4", rules=rules)
    assert (again.stand, again.hit) == (afresh.stand, afresh.hit)
