"""Blocks as HTML and as Markdown: whatever a user wrote stays text."""

from xml.etree import ElementTree

import pytest

from duel.core.messages import Terms, command
from duel.output import blocks
from duel.output.markdown import to_markdown
from duel.output.web.blocks import to_html

NAME = "<b>\"a\"|'b'&</b>"


def parsed(*given):
    return ElementTree.fromstring(f"<div>{to_html(given, Terms())}</div>")


@pytest.mark.parametrize(
    "block",
    [
        blocks.Heading(NAME),
        blocks.Headline(NAME),
        blocks.Paragraph(NAME),
        blocks.Notes(NAME + " Run: " + command("respond", NAME)),
        blocks.Verbatim(NAME),
        blocks.Table([NAME], [[blocks.Tinted(NAME, "gain")]], caption=NAME, key=NAME, bars=[-1]),
        blocks.CellGrid([NAME], [NAME], [[NAME]], margins={NAME: [NAME]}),
        blocks.Folded(NAME, [blocks.Paragraph(NAME)]),
        blocks.SideBySide([[blocks.Paragraph(NAME)]], caption=NAME),
    ],
    ids=lambda block: type(block).__name__,
)
def test_a_name_stays_text(block):
    page = parsed(block)
    assert NAME in "".join(page.itertext())
    assert '<b>"' not in to_html([block], Terms())
    assert isinstance(block, blocks.Verbatim) or "<b>" not in to_markdown([block])


def test_a_long_chart_has_a_tile_for_each_run_of_totals():
    plays = {
        total: blocks.ChartCell("hit" if total < 58 else "stand", False) for total in range(1, 101)
    }
    tiles = parsed(blocks.StandChart({"": plays})).iter("li")
    assert ["".join(tile.itertext()) for tile in tiles] == ["1–57 hit", "58–100 stand"]


def test_a_grid_in_markdown():
    grid = blocks.CellGrid(["a|b"], ["17"], [["+1.0"]], caption="Edges", margins={"mean": ["+2.0"]})
    assert to_markdown([grid]).splitlines() == [
        "Edges",
        "",
        "|  | 17 | mean |",
        "| --- | ---: | ---: |",
        r"| a\|b | +1.0 | +2.0 |",
    ]


def test_a_list_keeps_names_as_text_and_goes_with_its_lead():
    given = [blocks.Items(NAME, "", NAME, lead=NAME), blocks.Items("", lead="Nothing:")]
    lead, items = parsed(*given)
    assert [lead.text, *(item.text for item in items)] == [NAME] * 3
    written = to_markdown(given)
    assert written.count("\n- ") == 2
    assert "<b>" not in written
    assert "Nothing" not in written
