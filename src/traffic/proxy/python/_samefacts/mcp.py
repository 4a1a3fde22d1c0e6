"""Has the MCP SDK start our bridge in place of a stdio server. samefacts starts the real one if it needs it."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .imports import Patch


def bridge(proxy: str, bridge_command: str) -> Patch:
    def patch(stdio: Any) -> None:
        import json

        real = stdio.stdio_client
        program, *args = json.loads(bridge_command)

        def stdio_client(server: Any, *rest: Any, **options: Any) -> Any:
            launch = {
                "command": [server.command, *server.args],
                "cwd": os.path.abspath(server.cwd or "."),
                "env": {**stdio.get_default_environment(), **(server.env or {})},
                "client": {"cwd": os.getcwd(), "env": dict(os.environ)},
            }
            env = {"SAMEFACTS_PROXY": proxy, "SAMEFACTS_MCP_SERVER": json.dumps(launch)}
            bridged = server.model_copy(update={"command": program, "args": args, "env": env, "cwd": None})
            return real(bridged, *rest, **options)

        stdio.stdio_client = stdio_client

    return patch
