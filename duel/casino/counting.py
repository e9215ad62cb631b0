"""Card-counting systems, true and running counts, and bet ramps."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from duel.casino.rules import Rules
from duel.core.arrays import Array, Floats
from duel.core.errors import DuelError, quoted, suggestion
from duel.core.messages import command, setting
from duel.core.numbers import plain_number
from duel.game.cards import STANDARD_DECK, standard_cards

ONE_DECK = np.array(list(STANDARD_DECK.values()))

# Tags for A, 2, … 10.
SYSTEMS: dict[str, tuple[float, ...]] = {
    "hi-lo": (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1),
    "ten-count": (4, 4, 4, 4, 4, 4, 4, 4, 4, -9),
    "ko": (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1),
    "hi-opt-ii": (0, 1, 1, 2, 2, 1, 1, 0, 0, -2),
    "hi-opt-i": (0, 0, 1, 1, 1, 1, 0, 0, 0, -1),
    "zen": (-1, 1, 1, 2, 2, 2, 1, 0, 0, -2),
    "omega-ii": (0, 1, 1, 2, 2, 2, 1, 0, -1, -2),
    "halves": (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1),
}
_ALIASES = {
    "highlow": "hilo",
    "thorp": "tencount",
    "knockout": "ko",
    "hiopt1": "hiopti",
    "hiopt2": "hioptii",
    "zencount": "zen",
    "omega2": "omegaii",
    "wonghalves": "halves",
}
MAX_TAG = 100
MAX_BET = 10_000
MAX_STEPS = 50
_TAGS_HINT = "Write tags of your own like 2..6=1,10=-1,A=-1."


@dataclass(frozen=True)
class System:
    """A way to count cards: each card that is seen adds its tag to the count."""

    name: str
    tags: tuple[float, ...]  # for A, 2, … 10

    def __str__(self) -> str:
        return self.name

    @property
    def mean(self) -> float:
        """The mean tag of a deck: 0 if the system is balanced."""
        return round(float(ONE_DECK @ self.tags) / 52, 14)

    @property
    def pivot(self) -> float:
        """The running count that means the same at every depth: the sum of a deck's tags."""
        return round(52 * self.mean, 9)

    @property
    def goes_by_running_count(self) -> bool:
        """Whether its users play it without a true count."""
        return self.name == "ko"

    def starting_count(self, decks: int) -> float:
        """Return the running count after a shuffle, from which a whole shoe ends at the pivot."""
        return self.pivot - self.pivot * decks

    def variance(self, shoe: Array = ONE_DECK) -> float:
        """Return the variance of the tag of one card from that shoe."""
        return float(np.cov(self.tags, fweights=shoe, ddof=0))

    def true_count(self, unseen: Array) -> Floats:
        """Return the count per 52 of these unseen cards, [..., card], kept since a full shoe.

        An unbalanced system's drift is taken out, so that 0 is always a neutral shoe. Indices and
        ramps go by this.
        """
        centred = np.array(self.tags) - self.mean
        count: Floats = -52 * (unseen @ centred) / unseen.sum(axis=-1)
        return count

    def typical_shoe(self, true_count: float, cards: float, shoe: Array = ONE_DECK) -> Floats:
        """Return the mean copies of each card among so many left of `shoe` at that count."""
        shares = shoe / shoe.sum()
        slopes = (np.array(self.tags) - shares @ self.tags) / (52 * self.variance(shoe))
        copies: Floats = cards * shares * (1 - (true_count - self.true_count(shoe)) * slopes)
        return copies


def check_finite(rules: Rules) -> None:
    """Refuse an infinite deck, where something depends on the count."""
    if rules.infinite:
        raise DuelError(
            "An infinite deck never changes, so there is nothing to count.",
            field="decks",
            hint="Give a number of decks, such as " + setting("decks", 6) + ".",
        )


def check_count_moves(penetration: float) -> None:
    """Refuse a shuffle after every round, where something depends on the count."""
    if not penetration:
        raise DuelError(
            "With a shuffle after every round, the count never moves.",
            field="penetration",
            hint="Raise " + setting("penetration") + " above 0.",
        )


def countable(rules: Rules) -> Rules:
    """Return the rules, if exact figures can follow the cards that leave their shoe."""
    check_finite(rules)
    if rules.jokers:
        raise DuelError(
            "Joker blackjack is exact for an infinite deck only, so it has no count.",
            field="variant",
        )
    return rules


def parse_system(given: object) -> System:
    """Return a system by its name, by tags such as "2..6=1,10=-1,A=-1", or by ten numbers."""
    if isinstance(given, System):
        return given
    if isinstance(given, Mapping):
        given = ",".join(f"{card}={tag}" for card, tag in given.items())
    text = str(given).strip().lower()
    squeezed = re.sub(r"[^a-z0-9]", "", text)
    for name, tags in SYSTEMS.items():
        if _ALIASES.get(squeezed, squeezed) == name.replace("-", ""):
            return System(name, tags)
    parts = re.split(r"[\s,;]+", re.sub(r"\s*([=:])\s*", "=", text))
    numbers = [tag for tag in map(plain_number, parts) if tag is not None]
    if len(numbers) == len(parts):
        if len(parts) != 10:
            raise DuelError(
                f"A system has ten tags, and {quoted(given)} has {len(parts)}.",
                hint="Give one for each of A, 2, … 10.",
            )
        return _own_system(numbers)
    if "=" not in text and ":" not in text:
        raise DuelError(
            f"Unknown system {quoted(given)}.", hint=[suggestion(text, SYSTEMS), _TAGS_HINT]
        )
    return _own_system(_tags_by_card(parts))


HI_LO = parse_system("hi-lo")


def _tags_by_card(parts: list[str]) -> list[float]:
    tags: dict[int, float] = {}
    for part in parts:
        cards, _, written = part.partition("=")
        tag = plain_number(written)
        ends = standard_cards(re.sub(r"\.\.|[-−–]", " ", cards))
        is_range = len(ends) == 2 and ends[0] < ends[1] and re.search(r"\.\.|[-−–]", cards)
        if tag is None or not (len(ends) == 1 or is_range):
            raise DuelError(f"Cannot read the tag {quoted(part)}.", hint=_TAGS_HINT)
        for card in range(ends[0], ends[-1] + 1):
            if tags.setdefault(card, tag) != tag:
                raise DuelError(f"{quoted(part)} gives a card a second, different tag.")
    return [tags.get(card, 0) for card in range(1, 11)]


def _own_system(tags: list[float]) -> System:
    if len(set(tags)) == 1:
        raise DuelError("Those tags are all the same, so they count nothing.")
    if max(map(abs, tags)) > MAX_TAG:
        raise DuelError(f"A tag must be between -{MAX_TAG} and {MAX_TAG}.")
    # The name reads back as the same tags.
    written = (
        f"{'A' if card == 1 else card}={np.format_float_positional(tag, trim='-')}"
        for card, tag in enumerate(tags, 1)
        if tag
    )
    return System(",".join(written), tuple(int(tag) if tag == int(tag) else tag for tag in tags))


@dataclass(frozen=True)
class Ramp:
    """`bets[i]` units from the count `counts[i]` up. The first bet also holds below that."""

    counts: tuple[float, ...] = (0,)
    bets: tuple[float, ...] = (1,)
    running: bool = False  # whether those are running counts, and not true counts

    @property
    def goes_by(self) -> str:
        return "running" if self.running else "true"

    def bet(self, true_count: Array) -> Array:
        """Return the units bet at each count, of the kind that the ramp goes by."""
        step = np.searchsorted(self.counts, true_count, side="right") - 1
        return np.take(self.bets, step.clip(0))

    def __str__(self) -> str:
        steps = (f"{c:g}={bet:g}" for c, bet in zip(self.counts, self.bets, strict=True))
        return "running:" * self.running + ",".join(steps)


def parse_ramp(given: object) -> Ramp:
    """Return a ramp, where it must go by the true count."""
    ramp = parse_any_ramp(given)
    if ramp.running:
        raise DuelError(
            "This needs a ramp by the true count, and that one goes by the running count.",
            hint="To play indices by the running count, use "
            + command("casino simulate", ramp=str(ramp), indices="all")
            + ".",
        )
    return ramp


def parse_any_ramp(given: object) -> Ramp:
    """Return a ramp from true count = units, such as "1=1,2=2,3=4". A bet of 0 sits out.

    After "running:", the counts are running counts.
    """
    if isinstance(given, Ramp):
        return given
    if isinstance(given, Mapping):
        given = ",".join(f"{count}={bet}" for count, bet in given.items())
    steps: dict[float, float] = {}
    text, running = re.subn(r"(?i)^running[\s:]*", "", str(given).strip())
    for part in re.split(r"[\s,;]+", re.sub(r"\s*[=:]\s*", "=", text)):
        count, bet = map(plain_number, part.partition("=")[::2])
        if re.search("[0-9][-−–]=", part):  # 1- may be -1, or 1 and below
            count = None
        if count is None or bet is None or not 0 <= bet <= MAX_BET or count in steps:
            raise DuelError(
                f"Cannot read {quoted(part)} in the ramp.",
                hint=f"Give each count once, with a bet from 0 to {MAX_BET:,} units, "
                "such as 1=1,2=2,3=4,4=8.",
            )
        steps[count] = bet
    if not any(steps.values()) or len(steps) > MAX_STEPS:
        raise DuelError(f"A ramp needs a bet above 0, and has {MAX_STEPS} steps at most.")
    counts, bets = zip(*sorted(steps.items()), strict=True)
    return Ramp(counts, bets, bool(running))


# Playing by the running count alone, as KO's users do, with no division by the decks left.

_DEPTHS = 200
_DEEPEST = 0.95


@dataclass(frozen=True)
class RunningScale:
    """What each whole running count says about the true count, over a shoe's rounds."""

    running: Array
    true: Floats  # the mean true count at each; it never falls

    @classmethod
    def of(cls, system: System, rules: Rules, penetration: float) -> "RunningScale":
        """Return the scale for a shoe dealt that far. At each depth, the count is normal."""
        shoe = np.array(list(rules.shoe.values()))
        size, start = shoe.sum(), system.pivot - shoe @ system.tags
        dealt = size * np.clip(penetration, 0.01, _DEEPEST) * (np.arange(_DEPTHS) + 0.5) / _DEPTHS
        mean = start + dealt * (shoe @ system.tags) / size
        spread = np.sqrt(system.variance(shoe) * dealt * (size - dealt) / max(size - 1, 1))
        spread = np.maximum(spread, 0.01)  # for a shoe whose cards all have one tag
        running = np.arange(
            math.floor((mean - 4 * spread).min()), math.ceil((mean + 4 * spread).max()) + 1
        )
        log_often = -0.5 * ((running[:, None] - mean) / spread) ** 2 - np.log(spread)
        often = np.exp(log_often - log_often.max(axis=1, keepdims=True))
        true = system.pivot + 52 * (running[:, None] - system.pivot) / (size - dealt)
        return cls(running, np.maximum.accumulate(np.average(true, axis=1, weights=often)))

    def running_count(self, true_count: float) -> int:
        """Return the lowest running count whose mean true count reaches this one."""
        return int(self.running[0] + np.searchsorted(self.true, true_count))

    def by_true_count(self, ramp: Ramp) -> Ramp:
        """Return the ramp by true counts that is most like one by running counts."""
        counts = np.interp(np.array(ramp.counts) - 0.5, self.running, self.true).round(2)
        steps = dict(zip(counts.tolist(), ramp.bets, strict=True))
        return Ramp(tuple(steps), tuple(steps.values()))
