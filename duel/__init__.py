"""When should I stop drawing? Exact answers for two-player blackjack with hidden hands.

The names in `__init__.pyi` are the library, and each loads when it is first used. Every module
below this one is private.
"""

import lazy_loader

__version__ = "0.3.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__ = [*__all__, "__version__"]
