"""Gives a fork the random numbers of a new process: its own, unless the program set a seed on import."""

from __future__ import annotations

import sys
from typing import Any, Callable

from .imports import when_imported

#: Each module, and the names by which it gets and sets its state.
_GENERATORS = {"random": ("getstate", "setstate"), "numpy.random": ("get_state", "set_state")}
_seeded: set[str] = set()


def _watch(module: Any) -> None:
    real = module.seed

    def seed(*args: Any, **options: Any) -> None:
        if any(value is not None for value in (*args, *options.values())):
            _seeded.add(module.__name__)
        real(*args, **options)

    module.seed = seed


def watch() -> None:
    for name in _GENERATORS:
        when_imported(name, _watch)


def for_fork() -> Callable[[], None]:
    """Call this before the fork, and its result in the fork."""
    states = {name: getattr(sys.modules[name], _GENERATORS[name][0])() for name in _seeded}

    def restore() -> None:
        for name, (_, set_state) in _GENERATORS.items():
            if name in states:
                getattr(sys.modules[name], set_state)(states[name])
            elif name in sys.modules:
                sys.modules[name].seed()

    return restore
