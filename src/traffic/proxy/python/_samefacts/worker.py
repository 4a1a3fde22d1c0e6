"""Serves trials with the user's function: `python -m _samefacts.worker bot.py:forecast [--isolate]`.

It answers once with {"forks": bool} when the function has loaded, and then each line of input with {"result": ...}.
Either answer may be {"error": "..."} instead.
"""

from __future__ import annotations

import gc
import json
import os
import sys
import threading
import traceback
from typing import Any, Callable

from . import seeds
from .function import Function, describe, to_json


def _answer(work: Callable[[], dict[str, Any]]) -> str:
    try:
        answer = work()
    except BaseException as error:
        traceback.print_exc()
        answer = {"error": f"raised {describe(error)}"}
    try:
        line = json.dumps(answer, default=to_json, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        line = json.dumps({"error": f"returned what JSON cannot hold: {error}"})
    sys.stdout.flush()
    sys.stderr.flush()
    return line + "\n"


def _can_fork() -> bool:
    """A fork has none of its parent's threads, and would share its child processes with every other fork."""
    if not hasattr(os, "fork") or threading.active_count() > 1:
        return False
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return True
    return False


def _in_fork(work: Callable[[], str]) -> str:
    """Runs `work` in a copy of this process, so that nothing it changes outlives it."""
    reader, writer = os.pipe()
    reseed = seeds.for_fork()
    # Or else a collection in the fork would copy every page that the imports filled.
    gc.freeze()
    pid = os.fork()
    if pid == 0:
        try:
            reseed()
            with open(writer, "w") as pipe:
                pipe.write(work())
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader) as pipe:
        line = pipe.readline()
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    how = f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}"
    return line if line.endswith("\n") else json.dumps({"error": how}) + "\n"


def main() -> None:
    target, isolate = sys.argv[1], "--isolate" in sys.argv
    # The function may print and read as it likes, without touching the lines that we exchange.
    with open(os.dup(0)) as trials, open(os.dup(1), "w", buffering=1) as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        function = Function(target)
        forks = False
        if isolate:
            seeds.watch()

        def load() -> dict[str, Any]:
            nonlocal forks
            missing = function.load()
            forks = isolate and _can_fork()
            return {"error": missing} if missing else {"forks": forks}

        def serve() -> str:
            return _answer(lambda: {"result": function.call(json.loads(line))})

        answers.write(_answer(load))
        while line := trials.readline():
            answers.write(_in_fork(serve) if forks else serve())


if __name__ == "__main__":
    main()
