"""Runs the examples in README.md and docs/, each page from top to bottom in an empty folder.

- A `pycon` block is a doctest. The blocks of a page share their names.
- In a `console` block, `$ duel ...` must print what is shown, whitespace aside; `...` stands for
  any text. It must succeed, unless what is shown is an `Error:` or is followed by `$ echo $?`.
  With nothing shown, it need only succeed.
- `$ cat NAME` makes that file from the text shown; if the file exists, it must match.
- Other blocks, such as `sh`, are not run.
"""

import doctest
import re
import shlex
import textwrap
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

import duel
from scripts import make_reference

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^( *)```(\w*)[^\n]*\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def check_shown(command, shown, actual):
    pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("..."))
    matches = re.fullmatch(".*".join(pieces), " ".join(actual.split()))
    assert matches, f"$ {command}\nThe page shows:\n{shown}\nbut it gives:\n{actual}"


def run_console(block, cli):
    before, *steps = re.split(r"^\$ ", block, flags=re.MULTILINE)
    assert not before.strip(), f"A console block starts with a command, not with:\n{before}"
    steps = [re.sub(r"\\\n", "", step).partition("\n")[::2] for step in steps]
    status = None
    for (command, shown), (following, _) in zip(steps, [*steps[1:], ("", "")], strict=True):
        match shlex.split(command, comments=True):
            case ["duel", *arguments]:
                status, stdout, stderr = cli("", *arguments)
                if following != "echo $?":
                    expected = 2 if shown.startswith("Error:") else 0
                    assert status == expected, f"$ {command}\nexits with {status}:\n{stderr}"
                if shown.strip():
                    check_shown(command, shown, stdout + stderr)
            case ["echo", "$?"]:
                check_shown(command, shown, str(status))
            case ["cat", name] if Path(name).exists():
                check_shown(command, shown, Path(name).read_text(encoding="utf-8"))
            case ["cat", name]:
                Path(name).write_text(shown.rstrip("\n") + "\n", encoding="utf-8")
            case _:
                pytest.fail(f"$ {command}\ncannot be run here; put it in an sh block.")


def run_page(text, name, cli):
    names = {}
    for found in BLOCK.finditer(text):
        language, block = found[2], textwrap.dedent(found[3])
        if language == "console":
            run_console(block, cli)
        elif language == "pycon":
            line = text.count("\n", 0, found.start(3))
            test = doctest.DocTestParser().get_doctest(block, names, name, name, line)
            report = []
            runner = doctest.DocTestRunner(verbose=False, optionflags=FLAGS)
            assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(
                report
            )
            names = test.globs


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_examples(page, cli):
    run_page(page.read_text(encoding="utf-8"), page.name, cli)


@each_page
def test_relative_links_resolve(page):
    text = re.sub(r"`[^`]*`|\$\$.*?\$\$", "", prose(page), flags=re.DOTALL)
    for link in re.findall(r'(?:\]\(|(?:src|href)="|^\[[^]^]+\]: )([^)"\s]+)', text, re.MULTILINE):
        parts = urlsplit(link)
        if parts.scheme:
            continue
        target = page.parent / unquote(parts.path) if parts.path else page
        assert target.exists(), f"{link} leads nowhere"
        if parts.fragment and target.suffix == ".md":
            assert parts.fragment in anchors(target), f"{link} names no heading"


def test_readme_lists_every_page():
    unlisted = [p.name for p in PAGES[1:] if p.relative_to(ROOT).as_posix() not in prose(PAGES[0])]
    assert not unlisted


def words_in_code(*names):
    text = "".join(prose(ROOT / "docs/reference" / name) for name in names)
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`]*)`", text))))


@pytest.mark.parametrize("page", make_reference.PAGES, ids=lambda page: page.name)
def test_the_tables_of_options_follow_their_declarations(page):
    text = page.read_text(encoding="utf-8")
    assert "make_reference.py -->\n| " in text
    assert make_reference.remade(text) == text, "Run scripts/make_reference.py"


def test_the_reference_has_every_public_name():
    assert not {*duel.__all__, *duel.casino.__all__} - words_in_code("library.md")


@pytest.mark.parametrize(
    "block",
    [
        "console\n$ duel equilibrium\n...\nStop at 16.\n...",
        "console\n$ duel matrix 17\nStandard rules: one shared 52-card deck.",
        "console\n$ duel matrix 22",
        "console\n$ duel matrix 22\n$ echo $?\n0",
        "console\n$ cat a.txt\none\n$ cat a.txt\ntwo",
        "pycon\n>>> 1 + 1\n3",
    ],
)
def test_a_wrong_example_is_caught(block, cli):
    with pytest.raises(AssertionError):
        run_page(f"```{block}\n```\n", "page", cli)
