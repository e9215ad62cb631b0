"""A drill, one answer at a time. Its settings, its seed and the answers so far fix all of it."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Annotated

from duel.casino.analyses.options import (
    STANDARD,
    USUAL_PENETRATION,
    Bet,
    CountingSystem,
    HandsPerHour,
    IndicesToPlay,
    Penetration,
    TableRules,
    TrueCountRamp,
)
from duel.casino.analyses.questions import (
    ChartSubject,
    CountSubject,
    IndexSubject,
    Question,
    Subject,
)
from duel.casino.counting import HI_LO, Ramp, RunningScale, System, countable, parse_ramp
from duel.casino.index_sets import IndexSet, IndicesLike, parse_indices, with_counts
from duel.casino.rules import Rules
from duel.casino.sweep import Sweep, swept
from duel.casino.table import exact_rules, table_of
from duel.core.errors import DuelError, quoted
from duel.core.messages import setting
from duel.core.options import Option, checked, one_of
from duel.core.results import Shown
from duel.core.status import Progress
from duel.simulation.runs.settings import Seed, seed_or_fresh

TOPICS = ("strategy", "count", "indices")
MAX_QUESTIONS = 2_000
USUAL_RAMP = "1=1,2=2,3=4,4=8"  # for Hi-Lo

_REVISION = 0.4  # the share of questions that go back to a miss, while there is one
_TO_CLEAR = 2  # right answers in a row, after which a miss is forgiven
_FADING = 4  # each right answer in a row makes a decision this many times rarer
_SUBJECTS_KEPT = 4


@dataclass(frozen=True, kw_only=True)
class Marked:
    decision: str
    cards: tuple[int, ...]
    given: str
    best: str
    right: bool
    hourly_cost: float  # of always answering so


@dataclass(frozen=True, kw_only=True)
class MissedDecision:
    decision: str
    asked: int
    missed: int
    given: str  # at the costliest miss
    best: str
    hourly_cost: float  # of missing it as often as in the drill


@dataclass(frozen=True, kw_only=True)
class DrillReview(Shown):
    """How a drill went. `mistakes` starts with the costliest."""

    rules: Rules
    topic: str
    seed: int
    ramp: str
    bet: float
    hands_per_hour: float
    questions: int
    right: int
    hourly_cost: float
    mistakes: tuple[MissedDecision, ...]
    answers: tuple[Marked, ...]
    notes: tuple[str, ...]


class Drill:
    """`question` is the one that is open; `answer` marks it and opens the next."""

    @checked
    def __init__(
        self,
        topic: Annotated[
            str | None,
            Option(
                one_of(*TOPICS),
                "What to practise: by default strategy, or indices if you give some.",
                argument=True,
            ),
        ] = None,
        *,
        rules: TableRules = STANDARD,
        seed: Seed = None,
        system: CountingSystem = HI_LO,
        indices: IndicesToPlay = None,
        ramp: TrueCountRamp = None,
        penetration: Penetration = USUAL_PENETRATION,
        bet: Bet = 10,
        hands_per_hour: HandsPerHour = 100,
        progress: Progress = None,
    ) -> None:
        self.topic = topic or ("strategy" if indices is None else "indices")
        self.rules, self.seed, self.system = rules, seed_or_fresh(seed), system
        self.bet, self.hands_per_hour = bet, hands_per_hour
        if indices is not None and self.topic != "indices":
            raise DuelError(
                f"The {self.topic} drill has no indices.",
                field="indices",
                hint=[
                    "Leave out " + setting("indices") + ".",
                    "To practise them, choose the indices drill.",
                ],
            )
        if self.topic == "strategy":
            if ramp is not None:
                raise DuelError(
                    "Basic strategy is drilled with flat bets.",
                    field="ramp",
                    hint="Leave out " + setting("ramp") + ".",
                )
            self.rules, notes = exact_rules(self.rules)
            self.subject = _chart_subject(self.rules, notes)
        else:
            bets = ramp or _usual_ramp(system)
            wanted = _wanted(indices, countable(self.rules)) if self.topic == "indices" else None
            sweep = swept(self.rules, system, penetration, progress)
            self.subject = _counting_subject(sweep, wanted, bets)
        if not self.subject.stakes:
            raise DuelError("There is nothing to ask: under these rules, no such choice comes up.")
        self.marked: list[Marked] = []
        self._chance = Random(self.seed)
        self._asked: dict[str, list[Question]] = {}
        self._streak = Counter[str]()
        self._missed: set[str] = set()
        # The root keeps a few common hands from crowding out all the others.
        self._weights = {name: math.sqrt(at) + 1e-9 for name, at in self.subject.stakes.items()}
        self.question = self._next()

    def _next(self) -> Question:
        pool = list(self._weights)
        if self.marked and len(pool) > 2:
            pool.remove(self.marked[-1].decision)
        missed = [decision for decision in pool if decision in self._missed]
        if missed and self._chance.random() < _REVISION:
            pool = missed
        weights = [self._weights[each] / _FADING ** min(self._streak[each], 3) for each in pool]
        (decision,) = self._chance.choices(pool, weights)
        earlier = self._asked.setdefault(decision, [])
        earlier.append(self.subject.question(decision, self._chance, earlier))
        return earlier[-1]

    def answer(self, typed: str) -> Marked:
        question, decision = self.question, self.question.decision
        if (given := question.read(typed)) is None:
            raise DuelError(f"{quoted(typed)} is not an answer to this question.")
        marked = Marked(
            decision=decision,
            cards=question.cards,
            given=given,
            best=question.best,
            right=question.accepts(given),
            hourly_cost=question.cost(given) * self.bet * self.hands_per_hour,
        )
        self.marked.append(marked)
        self._streak[decision] = self._streak[decision] + 1 if marked.right else 0
        if not marked.right:
            self._missed.add(decision)
        elif self._streak[decision] >= _TO_CLEAR:
            self._missed.discard(decision)
        self.question = self._next()
        return marked

    def review(self) -> DrillReview:
        by_decision: dict[str, list[Marked]] = {}
        for marked in self.marked:
            by_decision.setdefault(marked.decision, []).append(marked)
        mistakes = [
            _missed(each) for each in by_decision.values() if not all(m.right for m in each)
        ]
        return DrillReview(
            rules=self.rules,
            topic=self.topic,
            seed=self.seed,
            ramp=str(self.subject.ramp),
            bet=self.bet,
            hands_per_hour=self.hands_per_hour,
            questions=len(self.marked),
            right=sum(marked.right for marked in self.marked),
            hourly_cost=math.fsum(mistake.hourly_cost for mistake in mistakes),
            mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.hourly_cost)),
            answers=tuple(self.marked),
            notes=self.subject.notes,
        )


def _missed(answers: list[Marked]) -> MissedDecision:
    wrong = [marked for marked in answers if not marked.right]
    worst = max(wrong, key=lambda marked: marked.hourly_cost)
    return MissedDecision(
        decision=worst.decision,
        asked=len(answers),
        missed=len(wrong),
        given=worst.given,
        best=worst.best,
        hourly_cost=sum(marked.hourly_cost for marked in wrong) / len(answers),
    )


def _usual_ramp(system: System) -> Ramp:
    """Return the usual ramp, with its counts stretched for a system whose tags are larger."""
    stretch = math.sqrt(system.variance() / HI_LO.variance())
    usual, step = parse_ramp(USUAL_RAMP), max(0.25, round(4 * stretch) / 4)
    return Ramp(tuple(step * count for count in usual.counts), usual.bets)


def _wanted(indices: IndicesLike | None, rules: Rules) -> IndexSet:
    usual = "illustrious-18" + ",fab-4" * (rules.surrender != "none")
    if indices is None:
        indices = 18 if rules.exposed else usual
    if (wanted := parse_indices(indices, rules)).most == 0:
        raise DuelError("A drill of indices needs at least one index.", field="indices")
    return wanted


@lru_cache(_SUBJECTS_KEPT)
def _chart_subject(rules: Rules, notes: tuple[str, ...]) -> Subject:
    return ChartSubject(table_of(rules), Ramp(), notes)


@lru_cache(_SUBJECTS_KEPT)
def _counting_subject(sweep: Sweep, wanted: IndexSet | None, ramp: Ramp) -> Subject:
    if wanted is None:
        return CountSubject(sweep, ramp)
    rules, system, depth = sweep.rules, sweep.system, sweep.penetration
    indices, notes = with_counts(wanted, rules, system, depth, ramp)
    by_running = system.goes_by_running_count and not wanted.from_file
    scale = RunningScale.of(system, rules, depth) if by_running else None
    return IndexSubject(sweep, indices, ramp, scale, notes)
