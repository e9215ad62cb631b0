"""Importing this loads what the screens need, so that a worker's first answer is quick."""

import gc

from duel.core.memory import exit_if_out_of_memory

with exit_if_out_of_memory():
    import duel
    from duel.app.request import RequestData
    from duel.app.screens import SCREENS, explore
    from duel.engines.solver.double_oracle import solve_outright

    for screen in SCREENS.values():
        screen.endpoints()
    _SMALL_GAME = duel.Rules(target=12, tie="second")
    explore.limits(RequestData({}))
    duel.equilibrium(rules=_SMALL_GAME)
    solve_outright(_SMALL_GAME)  # not by way of the cache, where it would stay
    gc.freeze()  # the collector would otherwise copy every page that the workers share
