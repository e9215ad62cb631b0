"""Whole runs of the shoe simulator, against the exact engine and against themselves."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from duel.casino import Rules, chart, edge, simulate
from duel.casino.charts import CasinoChart, dealer_chart
from duel.casino.counting import parse_system
from duel.casino.simulation.job import Shoes
from duel.core.errors import DuelError
from duel.output.dispatch import document

RAMP = "1=1,2=2,3=4,4=8"
ONE_DECK = Rules(decks=1)
RICH_IN_PAIRS = "2 2 2 3 3 3 4 4 4 5 5 5 7 7 7 9 9 9 " * 2 + "T " * 20


def all_but(kept):
    deck = [*"A23456789" * 4, *"T" * 16]
    for card in kept.split():
        deck.remove(card)
    return Rules(decks=1, removed=deck, split_hands="inf")


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"decks": 1, "h17": True, "das": False, "blackjack": "6:5"},
        {"decks": "inf", "peek": False, "surrender": "late", "double": "9-11"},
        {"decks": 2, "surrender": "early", "double": "10-11", "split_hands": 1},
        {"decks": 2, "removed": RICH_IN_PAIRS, "split_hands": 2, "hit_split_aces": True},
        {"decks": 2, "removed": RICH_IN_PAIRS, "resplit_aces": True, "peek": False},
        {"decks": "inf", "split_hands": "inf", "surrender": "late", "tied_blackjack": "loses"},
        {"decks": 1, "variant": "double-exposure", "tied_blackjack": "wins"},
        {"decks": "inf", "variant": "double-exposure", "h17": True, "surrender": "late"},
        {"decks": "inf", "variant": "joker"},
        {"decks": "inf", "variant": "joker", "blackjack": "1:2", "hit_split_aces": True},
    ],
    ids=lambda keys: "-".join(f"{key}={value}"[:24] for key, value in keys.items()),
)
def test_shuffling_every_round_gives_the_exact_edge(keys):
    rules = Rules(**keys)
    best = chart(rules=rules)
    dealt = simulate(rules=rules, play=best, rounds=8e6, penetration=0, seed=1, jobs=1)
    assert dealt.stderr < 0.0006
    assert abs(dealt.player_edge + best.house_edge) < 3.5 * dealt.stderr


def test_a_full_table_that_mimics_the_dealer_gets_the_exact_edge():
    dealt = simulate(play="dealer", players=7, rounds=1e6, penetration=0, seed=1)
    assert abs(dealt.player_edge + edge(play="dealer").house_edge) < 3.5 * dealt.stderr


def test_standard_errors_match_the_scatter_between_seeds():
    runs = [
        simulate(rules=ONE_DECK, rounds=2_000, players=4, ramp=RAMP, seed=seed)
        for seed in range(400)
    ]
    for figures in (
        [(run.player_edge, run.stderr) for run in runs],
        [(run.gain, run.gain_stderr) for run in runs],
        [(run.by_count[0].edge, run.by_count[0].stderr) for run in runs],
    ):
        values, errors = np.transpose(figures)
        assert values.std() / errors.mean() == pytest.approx(1, abs=0.12)
    as_if_independent = runs[0].sd / math.sqrt(8_000)
    assert runs[0].gain_stderr > 1.2 * as_if_independent


def test_a_cut_card_costs_the_player():
    # In half a deck the effect is large, so few rounds show it.
    rules = Rules(decks=1, split_hands=1, removed="A 2 3 4 5 6 7 8 9 10 J Q K " * 2)
    dealt = simulate(rules=rules, rounds=3e6, seed=1, penetration=0.25)
    assert dealt.player_edge + edge(rules=rules, play="chart").house_edge < -3 * dealt.stderr


def test_a_ramp_and_then_indices_each_gain():
    flat, ramped, indexed = (
        simulate(rules=ONE_DECK, rounds=3e6, seed=1, **options)
        for options in ({}, {"ramp": RAMP}, {"ramp": RAMP, "indices": "all"})
    )
    assert ramped.player_edge > flat.player_edge + 5 * ramped.stderr
    assert indexed.player_edge > ramped.player_edge + 5 * indexed.stderr
    assert flat.by_count[4].edge > 0 > flat.by_count[-4].edge
    assert simulate(rules=ONE_DECK, rounds=9, ramp=RAMP, indices=3).indices == 3


def test_the_cores_change_nothing():
    one, three = (simulate(rounds=600_001, ramp="0=0.1,2=0.7", seed=5, jobs=j) for j in (1, 3))
    assert document(one) == document(three)
    assert one.rounds == 600_001


@settings(max_examples=25)
@given(st.integers(1, 3_000), st.integers(1, 7), st.floats(0, 1), st.integers(0, 99))
def test_the_figures_fit_together(rounds, players, penetration, seed):
    run = simulate(
        rules=ONE_DECK,
        rounds=rounds,
        players=players,
        penetration=penetration,
        seed=seed,
        ramp="0=2.5",
    )
    net, often = np.transpose(list(run.results.items()))
    assert run.mean_bet == 2.5
    assert run.gain == pytest.approx(2.5 * run.player_edge)
    assert net @ often == pytest.approx(run.player_edge)
    assert 2.5**2 * (net**2 @ often) == pytest.approx(run.sd**2 + run.gain**2)
    assert sum(at.frequency for at in run.by_count.values()) == pytest.approx(1)
    assert sum(at.frequency * at.edge for at in run.by_count.values()) == pytest.approx(net @ often)


def test_bets_follow_the_ramp_and_a_bet_of_nothing_sits_out():
    run = simulate(rounds=50_000, ramp="0=0,1=2,3=5", seed=1)
    bets = [(at, 5 if count >= 3 else 2) for count, at in run.by_count.items() if count >= 1]
    assert run.mean_bet == pytest.approx(sum(at.frequency * bet for at, bet in bets))
    assert run.gain == pytest.approx(sum(at.frequency * at.edge * bet for at, bet in bets))
    assert sum(net * often for net, often in run.results.items()) == pytest.approx(
        sum(at.frequency * at.edge for at, _ in bets) / sum(at.frequency for at, _ in bets)
    )


@pytest.mark.parametrize(
    "rules", [ONE_DECK, Rules(decks=1, variant="joker"), all_but("8 8 8 8"), all_but("2")]
)
def test_a_round_ends_though_the_shoe_runs_out(rules):
    plain = dealer_chart(rules)
    always_split = CasinoChart(
        plain.columns, np.vstack([plain.codes[:-10], np.full((10, 10), "P")])
    )
    run = simulate(rules=rules, play=always_split, players=7, penetration=1, rounds=200, seed=1)
    assert run.rounds == 200
    assert any("ran out" in note for note in run.notes)


def test_an_interrupt_keeps_what_was_played():
    def interrupt(done, total):
        raise KeyboardInterrupt

    stopped = simulate(rounds=1e9, seed=1, jobs=1, progress=interrupt)
    assert stopped.interrupted
    assert stopped.player_edge == simulate(rounds=stopped.rounds, seed=1).player_edge


def test_a_job_pickles_small_and_its_tallies_keep_their_shape():
    job = Shoes(rules=Rules(), chart=dealer_chart(Rules()), system=parse_system("ko"))
    saved, seed = pickle.dumps(job), np.random.SeedSequence(1)
    assert len(saved) < 10_000
    assert (pickle.loads(saved).play(500, seed) == job.play(500, seed)).all()
    assert job.play(1, seed).shape == job.play(500, seed).shape


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rounds": 0}, "rounds"),
        ({"players": 8}, "players"),
        ({"penetration": 75}, "penetration"),
        ({"indices": -1}, "indices"),
        ({"indices": True}, "indices"),
        ({"play": "perfect"}, "by totals"),
        ({"rules": Rules(decks="inf"), "ramp": RAMP}, "nothing to count"),
        ({"rules": Rules(variant="joker"), "indices": 5}, "Joker"),
        ({"rules": all_but(""), "play": "dealer"}, "no cards"),
        ({"play": dealer_chart(Rules(variant="double-exposure"))}, "another variant"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(DuelError, match=message):
        simulate(**options)


def test_the_command_gives_the_library_s_figures_as_json(cli):
    found = cli(f"casino simulate --rounds 1e4 --seed 3 --players 2 --ramp {RAMP} --json").json
    run = simulate(rounds=1e4, seed=3, players=2, ramp=RAMP)
    assert [found[key] for key in ("rounds", "player_edge", "stderr")] == [
        10_000,
        run.player_edge,
        run.stderr,
    ]
    assert found["by_count"]["-1"]["edge"] == run.by_count[-1].edge
    assert cli("casino simulate --rounds 1 --json").json["stderr"] is None


def test_the_command_prints_and_plots(cli, tmp_path):
    run = cli("casino simulate --rounds 1e5 --seed 1 --play dealer --plot counts.svg")
    assert "a loss in the long run" in " ".join(run.stdout.split())
    assert max(map(len, run.stdout.splitlines())) <= 80
    assert "Share of rounds" in (tmp_path / "counts.svg").read_text()
    assert "never called for a bet" in cli("casino simulate --rounds 9 --ramp 0=0,90=1").stdout
    assert cli("casino simulate --decks inf --plot counts.svg").code == 2
