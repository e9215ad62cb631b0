"""What to call a joker: set-up for the kernels, from the exact values of the chart in use."""

import numpy as np

from duel.casino.charts import CasinoChart, chart_play
from duel.casino.rules import Rules
from duel.casino.simulation import layout
from duel.casino.table import CARDS, STAND, table_of
from duel.casino.values import evaluate
from duel.core.arrays import Array
from duel.engines.exact.listing import GONE


def joker_names(rules: Rules, chart: CasinoChart) -> dict[str, Array]:
    """The card with the best value in each case, by field of the record. The deck is infinite."""
    table = table_of(rules)
    values, hands = evaluate(table, chart_play(table, chart)), table.hands
    play, stand = values.play, values.stand
    two = hands.child[hands.child[0]] - table.two.start  # [card − 1, card − 1]
    dealt = np.take_along_axis(values.first, play.first[None], 0)[0][two]
    split = np.take_along_axis(values.first, play.after_split[None], 0)[0]
    split = np.where(play.after_split == STAND, stand[table.two], split)[two]  # 21 is no blackjack
    if not rules.hit_split_aces:
        split[0] = stand[table.two][two[0]]

    drawing = np.flatnonzero((hands.size >= 2) & (hands.score < 21))
    places = hands.hard[drawing] + layout.SOFT * (hands.high_aces[drawing] > 0)

    def after_a_draw(worth: Array) -> Array:
        child = hands.child[drawing]
        names = np.zeros((layout.HANDS, len(CARDS)), dtype=np.uint8)
        names[places] = np.where(child[..., None] == GONE, -np.inf, worth[child]).argmax(axis=1) + 1
        return names

    def beside_a_card(worth: Array) -> Array:
        return np.pad(worth.argmax(axis=1) + 1, ((1, 0), (0, 0))).astype(np.uint8)

    both = np.divmod(dealt.reshape(-1, len(CARDS)).argmax(axis=0), len(CARDS))
    return {
        "name_both": np.transpose(both) + 1,
        "name_dealt": beside_a_card(dealt),
        "name_split": beside_a_card(split),
        "name_hit": after_a_draw(np.where(play.stand, stand, values.hit)),
        "name_double": after_a_draw(stand),
    }
