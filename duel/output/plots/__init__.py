"""Each question's picture, and the drawing that they share. They need no display."""

import logging

# Without a handler, matplotlib's remarks on its font cache or a read-only home go to stderr.
logging.getLogger("matplotlib").addHandler(logging.NullHandler())
