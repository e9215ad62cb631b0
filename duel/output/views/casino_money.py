"""What play costs or earns in money."""

from collections.abc import Iterator

from duel.casino.analyses.money import Bankroll, Money
from duel.core.messages import note, setting
from duel.output.blocks import Blocks, Headline, Notes, Paragraph, Table
from duel.output.dispatch import describe
from duel.output.words.casino import score_words, table_words


@describe.register
def describe_money(result: Money) -> Blocks:
    bets = (
        f"of {result.bet:,.12g}"
        if result.mean_bet == result.bet
        else f"averaging {result.mean_bet:,.2f}"
    )
    error = result.hourly_stderr
    if offers := list(_offer_words(result)):
        yield Headline(*offers)
        yield Headline("For ordinary play, with no bonus:", _verdict(result))
    else:
        yield Headline(_verdict(result))
    yield Paragraph(
        f"The simulation's standard error is {error:,.2f} an hour." if error else "",
        f"The chance of being ahead after {_hours(result)} is {_chance(result.chance_ahead)}.",
    )
    yield Paragraph(
        f"Your edge is {result.player_edge:+z.3%}, {_source_words(result)}. One round's "
        f"standard deviation is {result.sd:.2f} units.",
        f"At {result.hands_per_hour:,.12g} rounds an hour, with bets {bets}:",
    )
    spans = {"an hour": (1.0, result.hourly_sd)}
    if result.hours != 1:
        spans[_hours(result)] = result.hours, result.total_sd
    comps = result.hourly_comps
    rows = [
        [name, f"{result.hourly * hours:+z,.2f}", f"{sd:,.2f}"]
        + [f"{comps * hours:,.2f}"] * bool(comps)
        for name, (hours, sd) in spans.items()
    ]
    yield Table(["", "expected", "standard deviation"] + ["comps"] * bool(comps), rows)
    if result.bankroll:
        yield Paragraph(*_bankroll_words(result, result.bankroll))
    yield Paragraph(score_words(result.score, result.score_stderr, result.n0))
    yield Notes(*result.notes, table_words(result.rules))


def _chance(chance: float) -> str:
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def _hours(result: Money) -> str:
    return f"{result.hours:,.12g} hour{'s' * (result.hours != 1)}"


def _verdict(result: Money) -> str:
    hourly, comps = result.hourly, result.hourly_comps
    if result.too_close_to_tell:
        return note(
            f"The estimate is a {'loss' if hourly < 0 else 'gain'} of {abs(hourly):,.2f} an hour, "
            "but the simulation cannot tell that from 0.",
            "Raise " + setting("rounds") + ".",
        )
    if hourly >= 0:
        return f"Expect to {f'gain {hourly:,.2f} an hour' if hourly else 'break even'}."
    net = hourly + comps
    after = f" With comps, a {'loss' if net < 0 else 'gain'} of {abs(net):,.2f}." * bool(comps)
    return f"The expectation is a loss: {-hourly:,.2f} an hour.{after}"


def _source_words(result: Money) -> str:
    source, depth = "as given" if result.source == "given" else result.source, result.penetration
    if depth is None:
        return source
    shuffle = f"after {100 * depth:.4g}% of the shoe" if depth else "before every round"
    return f"{source} with a shuffle {shuffle}"


def _bankroll_words(result: Money, bankroll: Bankroll) -> list[str]:
    ruin = (
        f"With a bankroll of {bankroll.amount:,.12g}, the risk of ruin within {_hours(result)} is "
        f"{_chance(bankroll.ruin_in_time)}."
    )
    if not bankroll.kelly_bet:
        return [f"{ruin} Play for ever, and ruin is certain.", "The Kelly bet is 0: do not bet."]
    return [
        f"{ruin} Playing for ever, it is {_chance(bankroll.ruin_ever)}.",
        f"The Kelly bet is a unit of {bankroll.kelly_bet:,.2f}.",
    ]


def _offer_words(result: Money) -> Iterator[str]:
    if bonus := result.bonus:
        left = f"keeps {bonus.kept:.1%} of it" if bonus.kept >= 0 else "loses more than the bonus"
        worth = "is worth" if bonus.value >= 0 else "is a loss of"
        yield f"On average, the offer {worth} {abs(bonus.value):,.2f}."
        yield (
            f"Wagering all {bonus.wagered:,.12g} for a bonus of {bonus.amount:,.12g} {left}, but "
            f"play stops if you go broke first. The chance of that is {_chance(bonus.broke_first)}."
        )
    if sticky := result.sticky:
        yield (
            f"A sticky bonus of {sticky.amount:,.12g} is worth {sticky.value:,.2f}, if staked "
            f"whole again and again at a winning chance of {sticky.win_chance:.2%}."
        )
