"""Commands, formats and program checks are found by file name, so adding one edits no list."""

import os
from importlib import import_module
from types import ModuleType


def module_names(package: str) -> list[str]:
    files = os.listdir(import_module(package).__path__[0])
    return sorted(name[:-3] for name in files if name.endswith(".py") and name[0].isalpha())


def load(package: str, name: str) -> ModuleType:
    return import_module(f"{package}.{name}")
