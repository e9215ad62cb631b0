"""Colour on the terminal."""


def test_colour_is_for_terminals_and_no_color_turns_it_off(cli, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    plain = cli("matrix").stdout
    assert "\x1b" not in plain
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in cli("matrix").stdout
    monkeypatch.setenv("NO_COLOR", "1")
    assert cli("matrix").stdout == plain


def test_an_old_windows_console_gets_no_escapes(cli, monkeypatch):
    plain = cli("equilibrium 16..18").stdout
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in cli("equilibrium 16..18").stdout
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    assert cli("equilibrium 16..18").stdout.split() == plain.split()
