"""A wrong computation is withheld: none of these checks passes whatever it is given."""

import pytest

import duel
from duel.engines.accuracy import never_negative
from duel.engines.exact import replies
from duel.engines.exact.game import Game
from duel.engines.hidden import engine as hidden_engine
from duel.engines.solver import double_oracle
from duel.game.rules import FIRST, SECOND

RULES = duel.Rules(decks="inf")


def off_by(error, find_reply=replies.best_reply):
    """A way to find replies whose value is wrong by this much."""

    def wrong_reply(*arguments):
        reply = find_reply(*arguments)
        return reply._replace(value=reply.value + error)

    return wrong_reply


def test_only_rounding_is_taken_off():
    assert [never_negative("it", figure) for figure in (-1e-15, 0.25)] == [0, 0.25]
    for figure in (-1e-6, float("nan")):
        with pytest.raises(duel.ProofError):
            never_negative("it", figure)


@pytest.mark.parametrize("question", [duel.equilibrium, duel.rank, duel.exploitability])
def test_a_negative_exploitability_is_a_failed_proof(monkeypatch, question):
    monkeypatch.setattr(hidden_engine, "best_reply", off_by(-0.01))
    with pytest.raises(duel.ProofError, match="never be below 0"):
        question("17", rules=RULES)


def test_the_value_of_a_symmetric_game_is_computed(monkeypatch):
    playbooks = double_oracle.solve_outright(RULES).playbooks
    assert double_oracle.proved(Game(RULES), playbooks).value == pytest.approx(0, abs=1e-14)
    monkeypatch.setattr(double_oracle, "reply_to", off_by(0.25, replies.reply_to))
    monkeypatch.setattr(double_oracle, "best_reply", off_by(-0.25))
    assert double_oracle.proved(Game(RULES), playbooks).value == pytest.approx(0.25)


def test_a_playbook_that_can_be_exploited_is_refused():
    optimal = double_oracle.solve_outright(RULES).playbooks
    greedy = duel.respond("12", rules=RULES).strategy
    with pytest.raises(duel.ProofError, match="can be exploited"):
        double_oracle.proved(Game(RULES), {FIRST: greedy, SECOND: optimal[SECOND]})


def test_charts_that_cannot_follow_the_adviser_come_with_a_warning(caplog):
    double_oracle.solve_outright(RULES)
    assert not caplog.records
    # Each game has many equilibria, and only some of them part from the advice.
    keys = {"cards": {1: 4, 2: 3, 4: 3, 7: 4}, "ace_bonus": 0, "start_cards": 1}
    for target in (9, 10, 11):
        rules = duel.Rules(**keys, target=target, second_sees="count")
        assert double_oracle.solve_outright(rules).exploitability < 1e-9
    assert "may differ from the advice" in caplog.text
