"""No preset, with any number of players, leads to a dead end on any screen."""

import pytest

from duel.app.screens import SCREENS
from duel.reading.rules import presets

# Each preset keeps its kind of play, but is small enough to answer at once.
SMALL = {"cards": "1..3 = 12", "target": "4", "ace_bonus": "0", "start_cards": "1"}
SMALLER = {
    "pig": {"race_to": "8"},
    "flip-seven": {"race_to": "8", "cards": "1..4 = 3", "charlie": "3"},
}
LABELS = [f"“{option.title}" for option in SCREENS["explore"].all_controls().values()]


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize("preset", presets("duel"))
def test_each_screen_has_an_answer_or_points_to_a_control(ask, preset, players):
    rules = {"preset": preset, "players": players} | SMALLER.get(preset, SMALL)
    rules["separate_decks"] = players > 4  # one deck for so many is simulated, and takes seconds
    first = ask("explore/limits", rules=rules)
    if "error" in first:  # the rules themselves, as on every screen
        assert preset in SMALLER
        assert "“Players" in first["error"]
        return
    found = first["result"]
    while "next" in found:
        found = ask(f"explore/{found['next']}", rules=rules)["result"]
    assert 'class="lead' in found["answer"]
    assert ask("explore/bot", rules=rules, loses="2%", seat="second")["result"]["text"]
    assert len(ask("play/start", rules=rules)["result"]["seats"]) == players
    advice = ask("advise/answer", rules=rules, mine="2", theirs="1" * (preset == "open-twenty"))
    if "error" in advice:
        assert players > 2
        assert any(label in advice["error"] for label in LABELS)
    else:
        assert "Against " in advice["result"]["answer"]
