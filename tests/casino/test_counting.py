"""The count, effects of removal and indices."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from duel import DuelError, casino
from duel.casino import Rules
from duel.casino.counting import ONE_DECK, SYSTEMS, parse_ramp, parse_system
from duel.output.dispatch import describe
from duel.output.terminal import show

DECK = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"] * 4
SINGLE = Rules(decks=1)
# Each of the two rules moves cells that the other leaves alone, so one set of indices serves both.
LATE_H17 = {"surrender": "late", "h17": True, "split_hands": 1}

# Per cent of the bet, A to 10, for one deck, from Eric Farmer's analyser
# (github.com/possibly-wrong/blackjack). The betting correlations below are with these.
EFFECTS = [-0.5805, 0.3804, 0.4317, 0.5626, 0.7191, 0.4127, 0.2760, -0.0070, -0.1715, -0.5059]

# Don Schlesinger's "Illustrious 18" for Hi-Lo, six decks, S17. Printings differ by 1.
ILLUSTRIOUS_18 = [
    ("insurance", "A", "decline", "insure", 3),
    ("hard 16", "10", "H", "S", 0),
    ("hard 15", "10", "H", "S", 4),
    ("hard 16", "9", "H", "S", 5),
    ("hard 13", "2", "H", "S", -1),
    ("hard 13", "3", "H", "S", -2),
    ("hard 12", "2", "H", "S", 3),
    ("hard 12", "3", "H", "S", 2),
    ("hard 12", "4", "H", "S", 0),
    ("hard 12", "5", "H", "S", -2),
    ("hard 12", "6", "H", "S", -1),
    ("hard 11", "A", "H", "D", 1),
    ("hard 10", "10", "H", "D", 4),
    ("hard 10", "A", "H", "D", 4),
    ("hard 9", "2", "H", "D", 1),
    ("hard 9", "7", "H", "D", 3),
    ("pair 10", "5", "S", "P", 5),
    ("pair 10", "6", "S", "P", 4),
]


@cache
def indices(system="hi-lo", **rules):
    return casino.indices(rules=Rules(**rules), system=system).indices


def cell(found, hand, dealer):
    return [index for index in found if (index.hand, index.dealer) == (hand, dealer)]


@pytest.fixture(scope="module")
def removal():
    return casino.removal(rules=SINGLE, system="5=1")


def test_hi_lo_running_count(cli):
    result = cli('casino count "4 9 10 5 J A 8 10 Q 2 6 K J 7" --json').json
    assert result["running"] == [1, 1, 0, 1, 0, -1, -1, -2, -3, -2, -1, -2, -3, -3]
    assert result["true_count"] == pytest.approx(-3 * 52 / 298, abs=1e-12)


@pytest.mark.parametrize(
    ("system", "running"),
    [
        ("Thorp", (4, 8, 12, 16, 7)),
        ("KO", (-1, 0, 1, 2, 1)),
        ("Hi-Opt II", (0, 1, 3, 4, 2)),
        ("2..6 = 0.5, K = −1", (0, 0.5, 1, 1, 0)),
        ("-1 1 1 1 1 1 0 0 0 -1", (-1, 0, 1, 1, 0)),
        ({"A": -1, 5: 1}, (-1, -1, 0, 0, 0)),
    ],
)
def test_systems(system, running):
    assert casino.count("A 2 5 7 K", system=system, rules=SINGLE).running == running


def test_the_true_count_is_not_off_by_one_card():
    assert casino.count("2 3 4 5", rules=SINGLE).true_count == pytest.approx(4 * 52 / 48)


def test_the_last_card_divides_by_nothing(cli):
    one_left = cli("casino count --decks 1 --json", " ".join(DECK[:-1])).json
    assert (one_left["true_count"], one_left["tens"], one_left["player_edge"]) == (52, 1, None)
    none_left = cli("casino count --decks 1 --json", " ".join(DECK)).json
    assert (none_left["running"][-1], none_left["true_count"]) == (0, None)
    assert "No cards are left" in cli("casino count --decks 1", " ".join(DECK)).stdout


@pytest.mark.parametrize(("seen", "pays"), [("2 3 4 5", False), ("2 3 4 5 6", True)])
def test_insurance_pays_only_above_a_third(seen, pays):
    result = casino.count(seen, rules=SINGLE)
    assert result.insurance_pays is pays
    assert result.insurance == pytest.approx(2 * result.tens - (1 - result.tens))


def test_double_exposure_has_no_insurance(cli):
    shown = cli("casino count 2 3 4 5 6 --decks 1 --split-hands 1 --variant double-exposure").stdout
    assert "no insurance" in shown
    # With one ace and one five, these tags reach few counts, so there are few shoes to value.
    table = {"decks": 1, "split_hands": 1, "removed": "A A A 5 5 5 K"}
    assert cell(indices("A=-9,5=9,10=-1", **table), "insurance", "A")
    assert not cell(indices("A=-9,5=9,10=-1", variant="double-exposure", **table), "insurance", "A")


def test_double_exposure_has_no_insurance_correlations(capsys):
    rules = Rules(decks=1, split_hands=1, variant="double-exposure", removed="A A 2 2 3 3 4 4")
    result = casino.removal(rules=rules)
    assert {each.insurance for each in result.correlations.values()} == {None}
    show(describe(result))
    shown = capsys.readouterr().out
    assert "betting correlation" in shown
    assert "insurance" not in shown


def test_the_edge_is_that_of_the_cards_left():
    result = casino.count("5 6", rules=Rules(decks=1, removed="5"))
    left = casino.edge(rules=Rules(decks=1, removed="5 5 6"))
    assert result.player_edge == pytest.approx(-left.house_edge, abs=1e-12)
    assert result.true_count == pytest.approx(2 * 52 / 49)
    assert result.adjusted_true_count == pytest.approx(3 * 52 / 49)


def test_half_a_deck_in_proportion_is_neutral_for_an_unbalanced_system():
    result = casino.count(DECK[:26], system="ko", rules=SINGLE)
    assert (result.true_count, result.adjusted_true_count) == (4, 0)


@settings(max_examples=40)
@given(st.sampled_from(list(SYSTEMS)), st.floats(-8, 8), st.integers(45, 400))
def test_a_typical_shoe_has_its_count_and_size(name, true_count, cards):
    system = parse_system(name)
    shoe = system.typical_shoe(true_count, cards, np.array([4, 4, 3, 4, 0, 4, 4, 4, 4, 12]))
    assert (shoe.sum(), system.true_count(shoe)) == pytest.approx((cards, true_count), abs=1e-9)


def test_own_tags_read_back_from_their_name():
    system = parse_system("A=-12.345678,5=0.000001")
    assert parse_system(system.name) == system


def test_a_ramp_steps_up_at_each_count():
    bets = parse_ramp("4:8, 1=1, 2=2").bet(np.array([-9, 1.99, 2, 3.99, 4, 30]))
    assert bets.tolist() == [1, 1, 2, 2, 8, 8]


def test_effects_of_removal(removal):
    assert [100 * e for e in removal.effects.values()] == pytest.approx(EFFECTS, abs=5.1e-5)
    assert list(removal.effects) == DECK[:10]


def test_effects_average_to_zero(removal):
    assert ONE_DECK @ list(removal.effects.values()) == pytest.approx(0, abs=1e-12)


def test_effects_average_to_zero_in_a_shoe_without_fives():
    rules = Rules(decks=1, h17=True, peek=False, surrender="early", removed="5 5 5 5 K")
    result = casino.removal(rules=rules, system="5=1")
    copies = [n for n in rules.shoe.values() if n]
    effects = np.repeat(list(result.effects.values()), copies)
    assert effects.mean() == pytest.approx(0, abs=1e-12)
    tags = np.repeat([-1, 1, 1, 1, 1, 0, 0, 0, -1], copies)
    assert result.correlations["hi-lo"].betting == pytest.approx(np.corrcoef(tags, effects)[0, 1])
    assert result.correlations["5=1"].betting == 0


def test_correlations(removal):
    assert removal.correlations["hi-lo"].betting == pytest.approx(0.9656, abs=5e-5)
    assert removal.correlations["ten-count"].betting == pytest.approx(0.7265, abs=5e-5)
    assert removal.correlations["ten-count"].insurance == pytest.approx(1)


def test_the_edge_turns_between_fifteen_and_sixteen_tens(removal):
    short = -casino.edge(rules=Rules(decks=1, removed="K")).house_edge
    edges = {point.tens: point.player_edge for point in removal.tens}
    assert edges[15] == pytest.approx(short, abs=1e-12)
    assert short < 0 < edges[16]
    assert 15 / 51 < removal.turning_share < 16 / 52


def test_removal_command(cli, tmp_path):
    shown = cli("casino removal --decks 1 --split-hands 1 --plot removal.svg").stdout
    assert "turns to the player" in shown
    assert max(map(len, shown.splitlines())) <= 80
    assert "<svg" in (tmp_path / "removal.svg").read_text(encoding="utf-8")


def test_illustrious_18():
    for hand, dealer, low, high, published in ILLUSTRIOUS_18:
        found = cell(indices(), hand, dealer)
        [index] = [i for i in found if {i.play, i.instead_of} == {low, high}]
        assert index.play == (high if index.above else low), index
        assert abs(index.true_count - published) <= 1, index


def test_indices_are_ranked_by_worth():
    worth = [index.worth for index in indices()]
    assert worth == sorted(worth, reverse=True)
    assert {index.hand for index in indices()[:2]} == {"insurance", "hard 16"}


def test_16_v_10_does_not_override_surrender():
    upwards = [i for i in cell(indices(**LATE_H17), "hard 16", "10") if i.true_count > -1]
    assert [(index.instead_of, index.play) for index in upwards] == [("R", "RS")]


@pytest.mark.parametrize(
    ("hand", "dealer", "h17_play"), [("hard 11", "A", "D"), ("soft 19", "6", "DS")]
)
def test_an_s17_game_gets_no_h17_advice(hand, dealer, h17_play):
    [s17] = cell(indices(), hand, dealer)
    assert (s17.play, s17.above) == (h17_play, True)
    [h17] = cell(indices(**LATE_H17), hand, dealer)
    assert (h17.instead_of, h17.above) == (h17_play, False)
    assert h17.true_count < 0 < s17.true_count


def test_the_ten_count_insures_at_a_third():
    # With a share s of tens, its true count is 52 (9 s − 4 (1 − s)).
    [index] = cell(indices("ten-count", decks=2, split_hands=1), "insurance", "A")
    assert index.true_count == pytest.approx(52 / 3, abs=0.1)


def test_indices_follow_a_shoe_that_lacks_cards():
    # With only aces tagged, the other cards keep their proportions: 24 tens among 64 of them.
    found = indices("A=-1", decks=2, split_hands=1, removed="5 6 7 K " * 8)
    [index] = cell(found, "insurance", "A")
    aces = 1 - (1 / 3) / (24 / 64)  # their share, where tens are a third
    assert not index.above
    assert index.true_count == pytest.approx(52 * aces - 4, abs=0.1)
    assert not [index for index in found if index.dealer in {"5", "6", "7"}]


def test_indices_command(cli):
    shown = cli("casino indices --decks 1 --split-hands 1 --top 3 --ramp 1=1,3=4").stdout
    assert all(words in shown for words in ("insurance", "These 3 of", "method, add --proof"))
    assert max(map(len, shown.splitlines())) <= 80


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("count '5 x'", "Cannot read"),
        ("count 'A A A A A' --decks 1", "5 aces"),
        ("count 5 --decks inf", "infinite deck"),
        ("count 5 --variant joker", "Joker"),
        ("count 5 --system hilow", "Did you mean hi-lo"),
        ("count 5 --system '1 2 3'", "ten tags"),
        ("count 5 --system 10=1,K=2", "second, different tag"),
        ("count 5 --system 6..2=1", "Cannot read the tag"),
        ("count 5 --system 5=0", "count nothing"),
        ("count 5 --system 5=101", "between"),
        ("removal --decks inf", "infinite deck"),
        ("indices --penetration 0", "never moves"),
        ("indices --penetration 75", "from 0% to 100%"),
        ("indices --ramp 1=1,1=2", "once"),
        ("indices --ramp 1=0", "above 0"),
        ("indices --decks 1 --removed '5 5 5 5' --system 5=1", "same tag"),
        ("indices --top 0", "--top"),
        ("indices --top many", "--top must be a whole number"),
        ("indices --penetration 0%", "never moves"),
    ],
)
def test_bad_input(cli, line, cause):
    run = cli(f"casino {line}")
    assert run.code == 2
    assert cause in run.stderr


def test_the_library_refuses_a_system_that_is_no_text():
    with pytest.raises(DuelError, match="Unknown system"):
        casino.count("5", system=object())
