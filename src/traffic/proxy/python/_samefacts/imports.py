"""Patches a module only if the program imports it, and tells the user's code from libraries."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec

# Importing `typing` would slow the start of every process.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any, Callable

    Patch = Callable[[Any], None]

_NOT_OWN = (os.path.dirname(os.__file__) + os.sep, os.path.dirname(os.path.dirname(__file__)) + os.sep, "<frozen")

_patches: dict[str, Patch] = {}


class _Finder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in _patches:
            return None
        patch = _patches.pop(name)
        spec = find_spec(name)
        _patches[name] = patch
        if spec is None:
            return None
        spec.loader = _PatchingLoader(spec.loader, patch)  # type: ignore[assignment]
        return spec


class _PatchingLoader:
    def __init__(self, loader: Any, patch: Patch) -> None:
        self._loader = loader
        self._patch = patch

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        self._loader.exec_module(module)
        self._patch(module)


def when_imported(name: str, patch: Patch) -> None:
    """Calls `patch` on the module before any importer can take a name from it."""
    if name in sys.modules:
        patch(sys.modules[name])
        return
    if not _patches:
        sys.meta_path.insert(0, _Finder)
    _patches[name] = patch


def is_own(file: str) -> bool:
    """Whether a source file is the user's: neither Python's, nor ours, nor an installed package's."""
    return not (file.startswith(_NOT_OWN) or "site-packages" in file or "dist-packages" in file)
