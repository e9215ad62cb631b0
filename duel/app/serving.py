"""Opens the port, and runs the server until Ctrl-C."""

import io
import ipaddress
import os
import secrets
import socket
import threading
import webbrowser
from contextlib import suppress

import psutil
import segno
import uvicorn

from duel.app.guards import LOOPBACK_NAMES
from duel.app.site import make_site
from duel.app.workers import Workers
from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.output.streams import write

USUAL_PORT = 8021


def serve(port: int | None, open_browser: bool, share: bool) -> None:
    shared = network_addresses() if share else []
    if share and not shared:
        raise DuelError(
            "This computer is on no local network.",
            field="share",
            hint="Join one, or leave out " + setting("share") + ".",
        )
    token = secrets.token_urlsafe(16) if share else None
    with _listen("0.0.0.0" if share else LOOPBACK_NAMES[0], port) as listener:
        # Without this, the last line of each reply waits 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        ending = f":{listener.getsockname()[1]}/" + (f"?token={token}" if token else "")
        here, *elsewhere = (f"http://{host}{ending}" for host in (LOOPBACK_NAMES[0], *shared))
        write(f"{here}\nduel is running at that address. Press Ctrl-C to stop it.\n")
        if elsewhere:
            write(invitation(elsewhere))
        if open_browser:  # on a thread, since some browsers do not return until they close
            threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            # The workers start here, since uvicorn would show a failure as a traceback.
            stopping = threading.Event()
            config = uvicorn.Config(
                make_site((*LOOPBACK_NAMES, *shared), token, Workers(stopping)),
                log_level="warning",
                ws="none",
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=3,
            )
            _Server(config, stopping).run([listener])


class _Server(uvicorn.Server):
    """Ends the work first. uvicorn would wait for it, then break it off with a traceback."""

    def __init__(self, config: uvicorn.Config, stopping: threading.Event) -> None:
        super().__init__(config)
        self._stopping = stopping

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._stopping.set()
        await super().shutdown(sockets)


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise DuelError(
            f"Cannot use port {port}: {os.strerror(error.errno or 0)}.",
            field="port",
            hint="Name another, or " + setting("port", 0) + " for any free one.",
        ) from None


def network_addresses() -> list[str]:
    """This computer's addresses on its networks, with a home network's first."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        ipaddress.ip_address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running and each.family == socket.AF_INET
    ]
    usable = [str(each) for each in found if not (each.is_loopback or each.is_link_local)]
    return sorted(usable, key=lambda each: (not each.startswith("192.168."), each))


def invitation(addresses: list[str]) -> str:
    """The addresses for other devices, and the first as a QR code."""
    code = io.StringIO()
    segno.make_qr(addresses[0]).terminal(code, compact=True)
    return (
        f"\nOn a phone on the same network, scan this code:\n\n{code.getvalue()}\nOr open:\n"
        + "".join(f"{address}\n" for address in addresses)
        + "Anyone on the network who has it can use the app. Nothing is encrypted.\n"
    )
