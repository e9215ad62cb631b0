"""Joker blackjack uses the decks that are given, or refuses them."""

import pytest

from duel import DuelError, casino
from duel.app.request import RequestData
from duel.app.screens import casino as screen
from duel.casino import Rules

EXACT = ["edge", "chart", "chart --hit-stand-only", "hand 16 10", "drill --questions 1"]


@pytest.mark.parametrize("decks", [1, 6])
@pytest.mark.parametrize("command", EXACT)
def test_exact_figures_refuse_a_shoe(cli, command, decks):
    run = cli(f"casino {command} --rules joker --decks {decks}")
    assert run.code == 2
    assert "infinite deck only. Use --decks inf." in " ".join(run.stderr.split())


def test_the_library_and_the_app_refuse_a_shoe():
    with pytest.raises(DuelError, match="infinite deck only"):
        casino.check_chart(casino.chart(), rules=Rules(variant="joker", decks=6))
    with pytest.raises(DuelError, match="infinite deck only") as refusal:
        screen.chart(RequestData({"rules": {"variant": "joker", "decks": "1"}}))
    assert refusal.value.field == "decks"


@pytest.mark.parametrize("flags", ["--variant joker", "--rules joker", "--rules mine.toml"])
def test_with_no_decks_given_the_deck_is_infinite_and_says_so(cli, tmp_path, flags):
    (tmp_path / "mine.toml").write_text('variant = "joker"\n')
    found = cli(f"casino edge {flags} --json").json
    assert found["rules"]["decks"] == "inf"
    assert found["house_edge"] == pytest.approx(-0.0822, abs=5e-5)


def test_money_deals_the_decks_given():
    found = casino.money(rules=Rules(variant="joker", decks=1), penetration=0, rounds=4e6)
    # Literal dealing gives 8.80% ± 0.02%. The standard error here is 0.06%.
    assert found.player_edge == pytest.approx(0.088, abs=0.0025)
