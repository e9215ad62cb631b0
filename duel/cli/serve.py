"""The command that starts the app in the browser."""

from typing import Annotated

import typer


def serve(
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="By default 8021; 0 picks a free one."),
    ] = None,
    open_browser: Annotated[
        bool, typer.Option("--open/--no-open", help="Open it in your browser.")
    ] = True,
    share: Annotated[
        bool, typer.Option("--share", help="Let in a phone on your network, by a QR code.")
    ] = False,
) -> None:
    """Explore, play and get advice in your browser.

    Example: duel serve
    """
    from duel.app import serving

    serving.serve(port, open_browser, share)
