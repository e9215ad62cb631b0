"""Accounts for each line of a chat or of a program's output: as steps, as no play, or as a fault.

`grammar` says what a line can mean by itself. This adds what takes other lines: who is meant.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, islice

from duel.core.errors import quoted
from duel.game.cards import as_points
from duel.game.rules import Rules
from duel.reading.logs.cells import NUMBERED, Memo, card_count, without_hidden
from duel.reading.logs.columns import SHOWS_ONE_CARD
from duel.reading.logs.grammar import Clause, Line, parsed, unmarked
from duel.reading.logs.steps import ASKED, BARE, TOLD, UNREADABLE, Remarks, Step, whole_step

_LONGEST_LINE = 1_000
_LOOK_AHEAD = 300  # lines
_WORDLESS = re.compile(r"(?:[^a-z:]|[a-z]{1,2}(?![a-z]))*", re.IGNORECASE)
_HEADING = re.compile(r"\b(?:hand|cards|score|total|value)(?: is| are)? ?:?$", re.IGNORECASE)
# Most lines of a long chat differ only in their time and cards, so the rest is parsed once.
_TIME = r"(?:[\[(]?(?:[0-9/.-]++,?[ T])?[0-9]++:[0-9]{2}[0-9:.,]*+(?: [AP]M)?[\])]? )?"
_USUAL = re.compile(
    rf"{_TIME}(?:(.*?(?::\**+|has|dealt) )"
    r"((?:(?:10|[2-9AJQK])[♠♥♦♣SHDC]?\ufe0f?(?:[ ,]++|$)){2,}))?(.*)"
)
_ANY_CARDS = "2S 2H"
_LISTED = re.compile("(?!WN?$)[CcNQzZ?,]*W?[CcNQzZ?,]*")  # cards, of which one may be garbled
_ARTICLE = re.compile(rf"^the (?=(?:{'|'.join(SHOWS_ONE_CARD)}|player)$)", re.IGNORECASE)
# Numbers that stand apart from each other and from any label, as in "Week 12".
_TITLE = re.compile("(?!.*(?:[ZQz?]|[CcN],?[CcN]|(?:[HUDGT].{0,2}|[:=-])[CcN])|[CN].?$).*")
_COMMENT = re.compile("# |//")
_TALLY = re.compile(r"(?<!hand)(?<!cards): [0-9]+-[0-9]+$")  # of games won, perhaps
# All that a player says, where it may be a hand: "Ann: nineteen", "Ann: over", "Ann: won 19".
_MAY_BE_A_TOTAL = re.compile(
    r": (?:over|twelve|[a-z]{3,5}teen|twenty(?:[ -]?one)?"
    r"|(?:w[io]ns?|los[et]s?|push|tie)\W+(?:1[2-9]|2[0-9]))\W*$",
    re.IGNORECASE,
)
_HALF = re.compile(r"(\b(?:on|at) [0-9]+),5\b")


class LineReader:
    def __init__(self, top: Iterable[str], rules: Rules) -> None:
        """Learn from the top of the log who plays, and whether hands come with a label."""
        self.rules, self.parsed = rules, Memo(parsed)
        self.unmarked, self.usual = Memo(self._unmarked), Memo(self._usual)
        self.headings = Memo(_HEADING.search)
        self.players: dict[str, str] = {}  # each name, by its lower case
        self.latest = self.chooser = ""  # meant by a line with no name; the second is no dealer
        self.round, self.markers = "", dict[str, str]()
        self.labelled = False  # as in "Ann's hand: 10 7", unlike "Ann: 10 7"
        self.begun = False
        self.tellers: set[str] = set()  # the first word of each line of play, such as a bot's name
        self.verbs = {"receives", "received", "dealt"}  # and others that bring a card in this log
        self.deals_whole = False  # rather than a card at a time
        self.has_hands: bool | None = None
        lines = iter(top)
        while self.has_hands is None and (
            some := list(islice(dropwhile(_WORDLESS.fullmatch, lines), _LOOK_AHEAD))
        ):
            self.has_hands = self._survey(some)

    def _survey(self, lines: list[str]) -> bool | None:
        """Return whether these lines tell of hands or are a bare list; None if they are neither."""
        holders, told, listed = [], 0.0, 0
        for at, text, _ in self._texts(enumerate(lines)):
            for clause in [] if _COMMENT.match(text) else self.parsed[text].clauses:
                given = [s for s in clause.steps if s.has_values]
                if given and re.search("[CcNQ]", clause.shape):
                    self.tellers.add(clause.words[0].casefold())
                    self.verbs.update(
                        clause.words[verb.start()].lower()
                        for verb in re.finditer("G:?[CcN]", clause.shape)
                    )
                if given and not clause.name and clause.said[0] in "CcNzQBJ":
                    listed += 1
                elif given:  # one heading, such as "cards", may be the header of a list
                    told += 0.5 if _HEADING.search(self.unmarked[lines[at]]) else 1
                    if card_count(given[0].cards or given[0].drew) > 1:
                        holders += [_ARTICLE.sub("", clause.name)] * bool(clause.name)
                        self.deals_whole |= not _deals(clause.name)
                        self.labelled |= given[0].form == TOLD and not _deals(clause.name)
        for name in sorted(holders, key=len):
            if not self._has_a_verb(name):
                self.players.setdefault(name.casefold(), name)
        return told >= max(1, listed) if told or listed else None

    def steps(self, lines: Iterable[str], remarks: Remarks) -> Iterator[Step]:
        for number, text, cards in self._texts(enumerate(lines, start=1)):
            if cards and (hand := self.usual[text]) and hand[0] in self.players:
                name, total, form = self.players[hand[0]], hand[1], hand[2]
                if name != self.latest or not self.begun:
                    self._turn_to(name)
                yield whole_step((number, name, cards, total, "", "", "", "", self.round, form, ""))
            else:
                yield from self._line(number, _with_cards(text, cards), remarks)

    def mentions_play(self, line: str) -> bool:
        """Whether a line has a card or a total."""
        return any(map(self._has_values, self.parsed[unmarked(line)].clauses))

    def is_a_title(self, line: str) -> bool:
        """Whether a line above the first hand cannot be one, though it may have a number."""
        return all(_is_a_title(c) and not c.steps for c in self.parsed[unmarked(line)].clauses)

    def _unmarked(self, line: str) -> str:
        text = unmarked(line)
        return _HALF.sub(r"\1.5", text) if self.rules.step < 1 else text

    def _texts(self, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str, str]]:
        """Yield each unmarked line, and any cards that `_ANY_CARDS` stands for in it.

        A heading such as "Your hand:" is one line with the cards that are listed below it.
        """
        start, heading, below = 0, "", list[str]()
        for number, line in lines:
            usual = _USUAL.match(line, 0, _LONGEST_LINE + 1)
            assert usual  # all its parts are optional
            before, cards, rest = usual.groups("")
            rest += UNREADABLE * (usual.end() > _LONGEST_LINE)
            text = self.unmarked[f"{before}{_ANY_CARDS} {rest}" if cards else rest]
            if heading and (text or below):
                clauses = self.parsed[text].clauses
                listed = len(clauses) == 1 and _LISTED.fullmatch(clauses[0].shape)
                if listed and not (cards or (below and max(map(card_count, (below[0], text))) > 1)):
                    below.append(text)
                    continue
                yield start, _headed(heading, below), ""
                heading, below = "", []
            if not cards and self.headings[text]:
                start, heading = number, text
            elif text:
                yield number, text, cards
        if heading:
            yield start, _headed(heading, below), ""

    def _usual(self, text: str) -> tuple[str, str, str] | None:
        """Return the name in lower case, the total and the form, if the line is just a hand."""
        line = self.parsed[text]
        if line != Line(line.clauses) or len(line.clauses) != 1:
            return None
        clause = line.clauses[0]
        if len(steps := clause.steps) != 1 or steps[0].cards != _ANY_CARDS or steps[0].action:
            return None
        return clause.name.casefold(), steps[0].total, steps[0].form

    def _line(self, number: int, text: str, remarks: Remarks) -> Iterator[Step]:
        line = self.parsed[text]
        talk = any(not c.steps and re.match("W+:.*W", c.shape) for c in line.clauses)
        if line.round is not None and not talk:
            word, _, count = line.round.partition(" ")
            self.markers[word] = count or f"line {number}"
            self.round = " ".join(self.markers.values())
        if _COMMENT.match(text):
            if any(map(self._has_values, line.clauses)):
                remarks.count("Passed over as comments, though with a card or total", number)
            return
        tally = self.labelled and _TALLY.search(text)
        for clause in line.clauses:
            name = self._player(clause) if clause.steps and not tally else None
            if name is not None and self._is_a_rule(name, clause):
                continue
            if name is not None:
                for step in clause.steps:
                    yield self._step(number, name, step)
            elif not self.begun and self._has_values(clause) and _is_a_title(clause):
                remarks.notes.append(f"Line {number}, {quoted(text)}, is taken for a title.")
            elif self._is_play(clause, text):
                yield self._fault(number, text, clause)
            elif not self.labelled and re.match("W+N?:", clause.shape) and self._named(clause):
                remarks.count("Passed over as talk, with no card or total", number)
        if line.answer:
            yield Step(number, self.chooser, action=line.answer, round=self.round, form=ASKED)

    def _player(self, clause: Clause) -> str | None:
        """Return whose steps these are, or None if they cannot be taken as anyone's."""
        name, shape, steps = clause.name, clause.shape, clause.steps
        name = _ARTICLE.sub("", name)
        alias = {"you": "player", "player": "you"}.get(name.casefold(), f"the {name.casefold()}")
        if known := self.players.get(name.casefold()) or self.players.get(alias):
            return known
        first = steps[0]
        several = card_count(first.cards or first.drew) > 1
        if not name:
            # Nobody is meant by "10 7", "Blackjack!" or "Result: bust".
            if re.match("[CcNzQ?J]|R[^CN]*$", clause.said):
                return None
            return self.chooser if first.form == ASKED or several else self.latest
        if self._has_a_verb(name) or not any(s.has_values for s in steps):
            return None
        if not (several or _deals(name)):
            if self._named(clause) and not self.labelled:  # a player's own line, garbled
                return None
            if clause.spoken and self.labelled and not first.cards:  # "Bot: total 17"
                return self.latest if first.form == TOLD and "M" not in shape else None
            # Without cards to show, a new name must be more than the start of "nice blackjack".
            owns = (
                "P" in shape
                or "busts" in clause.words
                or ("busted" in clause.words and not (self.labelled or "," in shape))
            )
            plain = clause.spoken or re.search("[CcNQ]", shape)
            in_style = first.cards or not (self.deals_whole if first.drew else self.labelled)
            if not (owns or (plain and in_style)):
                return None
        self.players[name.casefold()] = name
        return name

    def _is_a_rule(self, name: str, clause: Clause) -> bool:
        """Whether this is a line such as "Dealer stands on 17", before any card is dealt."""
        return self.deals_whole and not self.begun and _deals(name) and clause.said[0] in "DS"

    def _has_a_verb(self, name: str) -> bool:
        """Whether this is a player's name with more words, as in "Ann risks it: 8"."""
        words = name.split()
        return any(
            " ".join(words[start:end]).casefold() in self.players
            and any(word.islower() for word in words[:start] + words[end:])
            for start in range(len(words))
            for end in range(start + 1, len(words) + 1)
        )

    def _turn_to(self, name: str) -> None:
        self.latest, self.begun = name, True
        self.chooser = self.chooser if _deals(name) else name

    def _step(self, number: int, name: str, step: Step) -> Step:
        """Place a step, and tell a card from a total where both are a lone number."""
        cards, drew, total = step.cards, step.drew, step.total
        if (as_points(cards or drew) or 0) > max(*self.rules.cards, *NUMBERED):
            cards, drew, total = "", "", f"{cards or drew} {total}".strip()
        if _deals(name) and cards:
            cards = without_hidden(cards).strip() or UNREADABLE * (not total)
        # Showing one card, or its value, is no turn to play.
        if not _deals(name) or drew or step.action or card_count(cards) > 1:
            self._turn_to(name)
        return whole_step(
            (number, name, cards, total, "", "", drew, step.action, self.round, step.form, "")
        )

    def _has_values(self, clause: Clause) -> bool:
        """Whether a clause has a sure card, or a number that could be a card or a total."""
        shape, words = clause.shape, clause.words
        speaker = re.match("W+N(?=:)", shape)
        named = {at for start, end in self._names_in(clause) for at in range(start, end)}
        return any(
            kind in "CZQ" or (kind == "N" and (as_points(words[at]) or 0) <= 2 * self.rules.highest)
            for at, kind in enumerate(shape)
            if at not in named and not (speaker and at < speaker.end())
        ) or bool(re.search("[Cc]z", shape))

    def _is_play(self, clause: Clause, text: str) -> bool:
        """Whether a clause that gave no step tells of play all the same."""
        if self._has_values(clause):
            return True
        shape, words = clause.shape, clause.words
        if shape.endswith(":") and not _MAY_BE_A_TOTAL.search(text):
            # A heading, or a label whose amount was taken out.
            return bool(re.search("[HT]:$", shape) and text.endswith(":") and self._named(clause))
        # A label that promises cards or a total, as in "Ann hits: ??".
        if re.match("(?:.*P|.*Y|F?)[HTGD]+:", shape):
            return True
        for start, end in self._names_in(clause):
            rest = shape[end:]
            if rest.startswith((":", "-")):  # said by a player, as hands are where none has a label
                if not self.labelled and _may_be_a_hand(rest, words[end:], text):
                    return True
            elif not start or (shape[start - 1] == ":" and words[0].casefold() in self.tellers):
                # Said of a player, with a move, what may be a card, or a word in a card's place.
                verb = re.search("GWz?$", rest)
                if re.match("[^:]*[HTGD]:|.*([DSXBN]|c$)", rest) or (
                    verb and words[end + verb.start()].lower() in self.verbs
                ):
                    return True
        return False

    def _names_in(self, clause: Clause) -> Iterator[tuple[int, int]]:
        """Yield where each player's name starts and ends."""
        words = [
            "you" if k == "Y" else w.casefold()
            for w, k in zip(clause.words, clause.shape, strict=True)
        ]
        for start in range(len(words)):
            for end in range(min(start + 3, len(words)), start, -1):
                if " ".join(words[start:end]).lstrip("@") in self.players:
                    yield start, end
                    break

    def _named(self, clause: Clause) -> str:
        """Return the last player who is named before any card, or ""."""
        name = ""
        for start, end in self._names_in(clause):
            if not (name and re.search("[CN]", clause.shape[:start])):
                words = "you" if clause.shape[start] == "Y" else " ".join(clause.words[start:end])
                name = self.players[words.casefold().lstrip("@")]
        return name

    def _fault(self, number: int, text: str, clause: Clause) -> Step:
        """Return a step for a line that cannot be read, with enough of it to find its hand."""
        shape, name = clause.shape, self._named(clause)
        # What follows the last label, up to any total, is what can be made out of the cards.
        label = re.match("[^TQ]*H|[^CTQ]*?:(?=[CcNZ?])|[^CN]*", shape)
        start = label.end() if label else 0
        after = zip(clause.words[start:], re.split("[TQ=]", shape[start:])[0], strict=False)
        cards = [word for word, kind in after if kind in "CcN"]
        told = shape[:start]
        bare = not self.labelled and re.fullmatch("[^HUGDXT]*:", told)
        shows = len(cards) > 1 or bare or (told.endswith("H") and shape[start : start + 1] != "T")
        shows = bool(shows and not re.search("[DT][^H]*$", told))
        # Where hands have no label, "Ann: bust, sadly" is a hand and not the score of the last.
        bare_total = not (shows or self.labelled) and re.match("W+N?:[^T]*B[^T]*$", shape)
        if shows and not name and re.match("W[PH:]", shape):
            name = clause.words[0]
        if shows and name:
            self._turn_to(name)
        return Step(
            number,
            name or self.latest,
            cards=" ".join([*cards, UNREADABLE]) * shows,
            total=UNREADABLE * (not shows and bool(re.search("[TB]", shape))),
            round=self.round,
            form=BARE if bare_total else TOLD,
            fault=cannot_read(text),
        )


def cannot_read(text: str) -> str:
    """Return the message for a line that has cards or a total, in no form that is known."""
    return (
        f"Cannot read {quoted(text)}, which looks like a hand or a move. Write it like "
        '"Ann\'s hand: 10 4", "Ann hits: 5" or "Ann stands", or remove it.'
    )


def _may_be_a_hand(shape: str, words: list[str], text: str) -> bool:
    """Whether what follows a player's name may be a hand, unlike "ah well" or "two more"."""
    if re.fullmatch(".cW", shape):
        return words[2] != "more" and not len(words[1]) < 3 <= len(words[2])
    return bool(re.match(".(?:.*B|c[^W]|N)", shape) or _MAY_BE_A_TOTAL.search(text))


def _is_a_title(clause: Clause) -> bool:
    suited = any(
        k == "C" and (len(w) == 2 or not w.isalpha())
        for w, k in zip(clause.words, clause.shape, strict=True)
    )
    return bool(_TITLE.fullmatch(clause.shape)) and not suited


def _headed(heading: str, below: list[str]) -> str:
    return f"{heading.rstrip(': ')}: {', '.join(below)}" if below else heading


def _with_cards(text: str, cards: str) -> str:
    return text.replace(_ANY_CARDS, cards.replace("\ufe0f", "").rstrip(), 1) if cards else text


def _deals(name: str) -> bool:
    return _ARTICLE.sub("", name).casefold() in SHOWS_ONE_CARD
