"""The `duel` command."""

import gc
import os
import sys

from duel.core.errors import INTERRUPTED


def main(trust_folder: bool = False) -> None:
    """Run the command. Its workers import from the current folder only if `trust_folder`."""
    # The matrices are small: more threads gain nothing, and crawl when the cores are busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pictures go to files. A notebook passes on its own backend, which may not be installed here.
    os.environ["MPLBACKEND"] = "agg"
    if not trust_folder:  # multiprocessing starts `python -c`, which would look there first
        os.environ["PYTHONSAFEPATH"] = "1"
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    from duel.core.memory import exit_if_out_of_memory

    try:
        with exit_if_out_of_memory():
            from duel.cli import make_app

            completing = "_DUEL_COMPLETE" in os.environ  # a shell asks what may come next
            make_app(None if completing else sys.argv[1:])(prog_name="duel")
    except KeyboardInterrupt:  # while still loading
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # spares the collections at exit


if __name__ == "__main__":
    # `python -m` puts the current folder first on the path. It stays if duel itself is from there.
    in_own_folder = sys.path[0] == os.path.dirname(os.path.dirname(__file__))
    if not (in_own_folder or sys.flags.safe_path):
        del sys.path[0]
    main(trust_folder=in_own_folder)
