"""Money, against worked examples and a plain random walk with blackjack's own results."""

import numpy as np
import pytest

from duel import casino

GIVEN = {"house_edge": 0.005, "sd": 1.15}
FLAGS = "casino money --house-edge 0.5% --sd 1.15"
WALKERS = 20_000  # a chance has a standard error of 0.0035 at most


class Game:
    """The results of a round, as dealt, and their moments as `money` takes them."""

    def __init__(self, rules):
        dealt = casino.simulate(rules=rules, rounds=1e6, seed=1, jobs=1).results
        self.results, self.chances = np.array(list(dealt)), np.array(list(dealt.values()))
        self.rounds = np.repeat(self.results, np.rint(1e6 * self.chances).astype(int))
        mean = self.chances @ self.results
        self.figures = {
            "bet": 1,
            "house_edge": -mean,
            "sd": np.sqrt(self.chances @ (self.results - mean) ** 2),
        }

    def walk(self, funds, rounds, walkers=WALKERS, enough=np.inf):
        """The funds at the end. A walker who cannot cover a bet stops."""
        rng, funds = np.random.default_rng(2), np.full(walkers, float(funds))
        for _ in range(rounds):
            playing = np.flatnonzero((funds >= 1) & (funds < enough))
            funds[playing] += self.rounds[rng.integers(len(self.rounds), size=len(playing))]
        return funds


@pytest.fixture(scope="module")
def usual():
    return Game(casino.Rules())


@pytest.fixture(scope="module")
def generous():
    return Game(casino.Rules(blackjack="2:1"))


def test_100_hands_of_10_at_half_a_per_cent_lose_5(cli):
    result = cli(f"{FLAGS} --hours 4 --comps 30% --json").json
    assert (result["hourly"], result["hourly_sd"]) == pytest.approx((-5, 115))
    assert result["hourly_comps"] == pytest.approx(1.5)
    assert (result["total"], result["total_sd"]) == pytest.approx((-14, 230))


def test_20_times_at_half_a_per_cent_keeps_90_per_cent():
    assert casino.money(bonus=100, wagering=20, **GIVEN).bonus.kept == pytest.approx(0.9)
    safe = casino.money(bonus=100, wagering=20, deposit=1e6, **GIVEN).bonus
    assert (safe.value, safe.broke_first) == pytest.approx((90, 0), abs=1e-6)


@pytest.mark.parametrize("chance", [0, 18 / 37, 0.5, 0.9])
def test_a_sticky_bonus_pays_once_for_each_win_before_the_first_loss(chance):
    value = casino.money(sticky=100, win_chance=chance, **GIVEN).sticky.value
    assert value == pytest.approx(sum(100 * n * chance**n * (1 - chance) for n in range(999)))


@pytest.mark.parametrize(
    ("decks", "edge", "error"), [(1, 0.00016, 0.00012), (6, -0.00427, 0.00002)]
)
def test_flat_bets_pay_for_the_cut_card(decks, edge, error):
    # One deck is from literal dealing, and six are from Hugues Hoppe's simulation.
    result = casino.money(rules=casino.Rules(decks=decks), comps=1, sticky=100)
    stderr = result.hourly_stderr / 1000
    assert 0 < stderr < 0.00006
    assert result.player_edge == pytest.approx(edge, abs=3 * np.hypot(error, stderr))
    assert result.hourly_comps == pytest.approx(max(0, -result.hourly))
    assert result.sticky.win_chance == pytest.approx((1 + result.player_edge) / 2)


@pytest.mark.parametrize("penetration", [0.25, 1])
def test_the_cut_card_costs_what_plain_dealing_finds(penetration):
    # So small a shoe has a large effect, and runs out if it is dealt to the end.
    rules = casino.Rules(decks=1, split_hands=1, removed="A 2 3 4 5 6 7 8 9 10 J Q K " * 2)
    table = {"rules": rules, "penetration": penetration, "seed": 1}
    result, plain = casino.money(rounds=1e6, **table), casino.simulate(rounds=4e6, jobs=1, **table)
    error = np.hypot(result.hourly_stderr / 1000, plain.stderr)
    assert result.player_edge == pytest.approx(plain.player_edge, abs=3.5 * error)
    assert result.sd == pytest.approx(plain.sd, abs=0.006)


def test_the_standard_error_of_flat_bets_is_their_scatter():
    rules = casino.Rules(decks=1)
    runs = [casino.money(rules=rules, rounds=10_000, seed=seed) for seed in range(100)]
    stated = np.mean([run.hourly_stderr for run in runs])
    assert np.std([run.hourly for run in runs]) == pytest.approx(stated, rel=0.25)


def test_a_counter_gets_the_comps_of_a_flat_bettor_at_the_same_table():
    table = {"rules": casino.Rules(decks=1, h17=True), "rounds": 100_000, "comps": 0.5}
    flat, counter = casino.money(**table), casino.money(ramp="1=1,2=4", **table)
    assert counter.hourly_comps == pytest.approx(-flat.hourly / 2 * counter.mean_bet / 10)


def test_with_a_shuffle_every_round_the_edge_is_exact():
    result = casino.money(rounds=200_000, penetration=0)
    # Eric Farmer's and MGP's analysers both give 0.405922417699%.
    assert result.hourly == pytest.approx(-4.05922417699)
    assert (result.source, result.hourly_stderr) == ("exact", 0)
    assert result.sd == pytest.approx(1.15, abs=0.015)


def test_a_ramp_uses_the_simulation():
    play = {"ramp": "1=1,2=4", "rounds": 200_000, "seed": 3, "penetration": 0.8}
    run, result = casino.simulate(**play), casino.money(bet=5, hands_per_hour=80, **play)
    assert result.hourly == pytest.approx(400 * run.gain)
    assert result.hourly_stderr == pytest.approx(400 * run.gain_stderr)
    assert (result.player_edge, result.sd) == pytest.approx((run.player_edge, run.sd))


@pytest.mark.parametrize(("bets", "rounds"), [(10, 30), (10, 100), (10, 1000), (30, 500)])
def test_ruin_within_some_hours(usual, bets, rounds):
    result = casino.money(bankroll=bets, hands_per_hour=rounds, **usual.figures)
    walked = np.mean(usual.walk(bets, rounds) < 1)
    assert result.bankroll.ruin_in_time == pytest.approx(walked, abs=0.015)


def test_ruin_for_ever(generous):
    # From 200 bets, ruin is rarer than 1 in 100, and nearly every walker gets there or goes broke.
    walked = np.mean(generous.walk(10, 12_000, walkers=5000, enough=200) < 1)
    ruin = casino.money(bankroll=10, **generous.figures).bankroll.ruin_ever
    assert ruin == pytest.approx(walked, abs=0.025)


@pytest.mark.parametrize(("deposit", "times"), [(0, 20), (10, 60)])
def test_a_bonus_against_the_walk(deposit, times):
    game = Game(casino.Rules(blackjack="1:1"))  # a large edge, so that stopping early matters
    bonus = casino.money(bonus=10, deposit=deposit, wagering=times, **game.figures).bonus
    funds = game.walk(10 + deposit, 10 * times)
    error = 3 * funds.std() / WALKERS**0.5
    assert bonus.broke_first == pytest.approx(np.mean(funds < 1), abs=0.015)
    assert bonus.value == pytest.approx(funds.mean() - deposit, abs=error)
    assert bonus.value > 10 * bonus.kept + 2 * error


def test_the_chance_of_being_ahead(usual):
    ahead = np.mean(usual.walk(1e6, 400) > 1e6)
    assert casino.money(hours=4, **usual.figures).chance_ahead == pytest.approx(ahead, abs=0.02)


def test_the_kelly_bet_grows_a_bankroll_fastest(generous):
    shares = np.linspace(0, 0.05, 5001)
    growth = np.log1p(shares[:, None] * generous.results) @ generous.chances
    kelly = casino.money(bankroll=1000, **generous.figures).bankroll.kelly_bet
    assert kelly == pytest.approx(1000 * shares[growth.argmax()], rel=0.02)


def test_a_loss_is_called_a_loss(cli):
    run = cli(f"{FLAGS} --bankroll 1234567 --bonus 100 --wagering 900 --deposit 5000 --comps 1")
    shown = " ".join(run.stdout.split())
    assert "The expectation is a loss: 5.00 an hour" in shown
    assert "bankroll of 1,234,567" in shown
    assert "ruin is certain. The Kelly bet is 0" in shown
    assert shown.startswith("On average, the offer is a loss of")
    assert max(map(len, run.stdout.splitlines())) <= 80


def test_a_gain_is_claimed_only_when_it_is_clear(cli):
    assert "Expect to gain 10.00" in cli("casino money --house-edge -1% --sd 1").stdout
    unsure = cli("casino money --ramp 1=1,2=4 --rounds 2000").stdout
    assert "cannot tell that from 0" in " ".join(unsure.split())


def test_small_funds_get_a_caution():
    assert "rough" in casino.money(bankroll=50, **GIVEN).notes[0]
    assert not casino.money(bankroll=100, **GIVEN).notes


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--bet nan", "bet must be"),
        ("--hours 0", "hours must be"),
        ("--comps lots", "--comps must be a share"),
        ("--comps 30", "from 0% to 100%"),
        ("--bankroll 5", "does not cover one bet"),
        ("--bonus 100", "wagering requirement"),
        ("--win-chance 49%", "sticky bonus"),
        ("--sticky 100 --win-chance 1", "--win-chance must be"),
        ("--ramp 1=1,2=2", "flat bets"),
        ("--penetration 7", "penetration"),
        ("--play dealer", "nothing for --play to change"),
        ("--system zz", "Unknown system"),
        ("--rounds 5", "from 1,000 to"),
    ],
)
def test_bad_input(cli, flags, cause):
    run = cli(f"{FLAGS} {flags}")
    assert run.code == 2
    assert cause in run.stderr
