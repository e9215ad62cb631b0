"""The `duel` command."""

import gc
import os
import sys

from duel.errors import INTERRUPTED


def main() -> None:
    # The matrices are small: more threads gain nothing, and crawl when the cores are busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pictures go to files. A notebook passes on its own backend, which may not be installed here.
    os.environ["MPLBACKEND"] = "agg"
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    try:
        from duel.cli import make_app

        make_app("".join(sys.argv[1:2]))(prog_name="duel")
    except KeyboardInterrupt:  # while still loading
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # spares the collections at exit


if __name__ == "__main__":
    main()
