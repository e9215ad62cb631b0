"""The list of commands in the help."""

import pytest
from typer.main import get_command

from duel.cli import make_app


@pytest.mark.parametrize("group", ["", "casino"])
def test_the_help_lists_every_command_once_under_who_needs_it(cli, group):
    commands = get_command(make_app()).commands
    commands = commands[group].commands if group else commands
    listed = cli(f"{group} --help").stdout.partition("For players:")[2]
    names = [line.split()[0] for line in listed.splitlines() if line[:2] == "  " and line[2] != " "]
    assert sorted(names) == sorted(commands)
