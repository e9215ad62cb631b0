"""Whole indices and whole chips, against the simulator."""

import pytest

from duel import casino
from duel.output.dispatch import save_file

RULES = casino.Rules(decks=1, surrender="late")


def test_whole_indices_are_the_nearest_and_their_costs_add_up():
    exact, whole = (casino.indices(rules=RULES, indices=30, whole=each) for each in (False, True))
    assert all(index.true_count == round(index.best_true_count) for index in whole.indices)
    assert 0 < whole.cost < 0.01 * exact.worth
    assert whole.worth + whole.cost == pytest.approx(exact.worth)


def test_whole_indices_play_the_same_in_any_order_and_from_a_file(tmp_path):
    whole, path = casino.indices(rules=RULES, whole=True), tmp_path / "whole.csv"
    save_file(whole, path)
    header, *lines = path.read_text().splitlines()
    path.write_text("\n".join([header, *reversed(lines)]))
    assert casino.indices(rules=RULES, indices=path).cells == whole.cells


def test_the_simulator_finds_about_the_same_cost(tmp_path):
    """Insurance takes no card, so both runs deal the same hands, and little luck is left."""
    path = tmp_path / "mine.txt"
    computed = casino.indices(rules=RULES, indices=1).indices[0]
    assert computed.hand == "insurance"

    def gain(count):
        path.write_text(f"insurance: {count}\n")
        return casino.simulate(rules=RULES, indices=path, rounds=2e6, seed=1).gain

    path.write_text("insurance: 7.6\n")
    whole = casino.indices(rules=RULES, indices=path, whole=True)
    assert whole.indices[0].true_count == 8
    # The estimate takes the count as smooth, which is rough for one deck.
    assert gain(computed.true_count) - gain(8) == pytest.approx(whole.cost, rel=0.5)


def test_a_short_list_of_whole_indices_says_how_to_see_the_rest(cli):
    line = "casino indices --decks 1 --surrender late --whole --indices illustrious-18"
    assert "For all 18, add --top all." in cli(f"{line} --top 2").stdout
    shown = cli(line).stdout
    assert "--top" not in shown
    assert "from 0 " in shown
    assert "round your true count down" in shown


def test_a_ramp_in_whole_chips_earns_and_risks_what_is_said():
    table = {"rules": RULES, "bankroll": 5000, "rounds": 1e6}
    free, chips = (casino.ramp((1, 4), chip=chip, seed=1, **table) for chip in (None, 5))
    assert chips.bet == free.unit // 5 * 5
    assert chips.rounding.hourly_cost == pytest.approx(free.hourly - chips.hourly)
    assert chips.rounding.risk < 0.05
    assert 0 <= chips.rounding.score_lost < 0.03
    dealt = casino.money(ramp=chips.ramp, bet=chips.bet, seed=2, **table)
    assert abs(dealt.hourly - chips.hourly) < 4 * (dealt.hourly_stderr + chips.hourly_stderr)


def test_a_chip_above_the_unit_raises_the_risk(cli):
    line = "casino ramp --decks 1 --bankroll 2000 --chip 100 --rounds 2e5 --seed 1"
    found = cli(f"{line} --json").json
    assert found["bet"] == 100 > found["unit"]
    assert found["rounding"]["risk"] > 0.05
    assert "to 100.00, which adds" in " ".join(cli(line).stdout.split())
