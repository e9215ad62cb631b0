"""Blackjack against a dealer, on the duel's exact engine.

The names in `__init__.pyi` are the library, and they load when one is first used. Every module
below this one is private.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
