"""What samefacts changes in a command's Python processes. It needs only the standard library."""

import os

from . import mcp, sockets
from .imports import when_imported


def install() -> None:
    proxy = os.environ.get("SAMEFACTS_PROXY")
    if not proxy:
        return
    when_imported("socket", lambda _: sockets.redirect(proxy))
    when_imported("ssl", sockets.trust(os.environ["SAMEFACTS_AUTHORITY"]))
    when_imported("aiohttp.resolver", sockets.resolve_in_python)
    when_imported("mcp.client.stdio", mcp.bridge(proxy, os.environ["SAMEFACTS_MCP_BRIDGE"]))
    if "SAMEFACTS_CLOCK" in os.environ:
        try:
            from . import clock

            clock.install(os.environ["SAMEFACTS_CLOCK"])
        except Exception as error:
            # Python would only print any other exception here, and go on with the real time.
            raise SystemExit(f"samefacts: `clock` needs CPython 3.9 or later, with ctypes ({error})") from error
