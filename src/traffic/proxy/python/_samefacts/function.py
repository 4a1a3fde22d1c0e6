"""Loads and calls the function that a scenario names, as `bot.py:forecast` or `package.module:forecast`."""

from __future__ import annotations

import os
import sys
import traceback
import warnings
from collections.abc import Awaitable
from importlib import import_module
from types import ModuleType
from typing import Any

from .imports import is_own


def describe(error: BaseException) -> str:
    """The exception, and the line of the user's code where it was raised."""
    # A task group, as in the MCP SDK, wraps whatever is raised inside it.
    while len(getattr(error, "exceptions", ())) == 1:
        error = error.exceptions[0]  # type: ignore[attr-defined]
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_own(frame.filename)]
    frames = [frame for frame in frames if not frame.filename.startswith("<")]
    place = f" ({os.path.relpath(frames[-1].filename)}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def to_json(value: Any) -> Any:
    """NumPy's numbers and arrays, pydantic's models, dataclasses, dates and decimals."""
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    for method in ("tolist", "model_dump", "isoformat", "__float__"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"a value of type {type(value).__name__}")


def _run_file(path: str) -> ModuleType:
    """As `python bot.py` would, but not as `__main__`. Bytecode could hide an edit made within the second."""
    module = ModuleType(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = os.path.abspath(path)
    sys.modules.setdefault(module.__name__, module)
    with open(path, "rb") as file:
        code = compile(file.read(), module.__file__, "exec", dont_inherit=True)
    exec(code, vars(module))
    return module


def _wait_for(work: Awaitable[Any]) -> Any:
    """Every trial runs on one event loop, since a client or a lock that a module keeps belongs to one."""
    import asyncio

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            loop = asyncio.get_event_loop()
    except RuntimeError:
        loop = None
    if loop is None or loop.is_closed():
        loop = asyncio.new_event_loop()
        asyncio.set_event_loop(loop)
    return loop.run_until_complete(work)


class Function:
    def __init__(self, target: str) -> None:
        self._source, _, self._name = target.rpartition(":")
        self._function: Any = None
        self._own_modules: list[str] = []
        sys.argv = [self._source]
        if self._source.endswith(".py"):
            sys.path.insert(0, os.path.dirname(os.path.abspath(self._source)))

    def load(self) -> str | None:
        """Returns what is wrong, if there is no such function."""
        for name in self._own_modules:
            sys.modules.pop(name, None)
        module = _run_file(self._source) if self._source.endswith(".py") else import_module(self._source)
        files = {name: getattr(each, "__dict__", {}).get("__file__") for name, each in list(sys.modules.items())}
        self._own_modules = [name for name, file in files.items() if isinstance(file, str) and is_own(file)]
        self._function = getattr(module, self._name, None)
        if callable(self._function):
            return None
        defined = [name for name, each in vars(module).items() if getattr(each, "__module__", "") == module.__name__]
        return f'found no function "{self._name}" in {self._source}, which defines: {", ".join(defined) or "nothing"}.'

    def call(self, trial: dict[str, Any]) -> Any:
        # A date that was read on import must be read again, by this trial's clock. Libraries stay loaded.
        if getattr(sys.modules.get("_samefacts.clock"), "read_on_import", False):
            self.load()
        result = self._function(trial)
        return _wait_for(result) if isinstance(result, Awaitable) else result
