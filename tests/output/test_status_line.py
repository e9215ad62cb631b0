import io
import re
import sys
import threading

import pytest

from duel.core.status import announce
from duel.output.streams import remark, show_progress, status_line


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.changed = threading.Condition()

    def isatty(self):
        return True

    def flush(self):
        with self.changed:
            self.changed.notify_all()

    def shows(self, text):
        with self.changed:
            return self.changed.wait_for(lambda: text in self.getvalue(), timeout=30)


def watch(monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("TERM", "xterm")
    return terminal


def test_slow_work_shows_with_what_any_thread_announces(monkeypatch):
    terminal = watch(monkeypatch)
    with status_line():
        assert terminal.shows("Working")
        threading.Thread(target=announce, args=["[/gap] 1e-05" + "." * 99]).start()
        assert terminal.shows("[/gap] 1e-05")
        announce("Dealing hands")
        show_progress(1, 4)
        assert terminal.shows("Dealing hands")
        assert terminal.shows("25%")
        remark("Done.")
    frames = re.sub(r"\x1b\[[?0-9;]*[a-zA-Z]", "", terminal.getvalue()).splitlines()
    assert max(map(len, frames)) <= 60 - len("^C")
    assert terminal.getvalue().endswith("\x1b[2KDone.\n")  # the line is erased first


def test_quick_work_shows_nothing(monkeypatch):
    terminal = watch(monkeypatch)
    with status_line():
        announce("gap")
    assert terminal.getvalue() == ""


@pytest.mark.parametrize("on_terminal", [True, False])
def test_nothing_spins_after_a_question_or_into_a_log(monkeypatch, on_terminal):
    watch(monkeypatch).isatty = lambda: on_terminal
    before = set(threading.enumerate())
    with status_line():
        assert len(set(threading.enumerate()) - before) == on_terminal
        remark("Hit or stand?")
        assert not set(threading.enumerate()) - before
