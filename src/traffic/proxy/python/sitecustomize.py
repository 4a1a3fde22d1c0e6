"""Python runs this as it starts, because its folder is on the PYTHONPATH of every command."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

import _samefacts

_samefacts.install()

# This file hides any other of its name, such as the system's.
_here = os.path.dirname(__file__)
_hidden = PathFinder.find_spec("sitecustomize", [folder for folder in sys.path if folder != _here])
if _hidden and _hidden.loader:
    _hidden.loader.exec_module(module_from_spec(_hidden))
