"""Reads a TOML file that a person edited into a typed record, or says what is wrong with it."""

import re
import sys
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.errors import GraderError
from reference.files import read_bytes
from reference.stream import decode

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_LARGEST = 4 * 2**20
# tomllib's time and memory grow as the square of the number of parts in a dotted key.
_MOST_DOTS = 500

T = TypeVar("T")


def parse_toml(data: bytes, record: type[T]) -> T:
    """Raises a ValueError that names the line or the key."""
    if len(data) > _LARGEST:
        raise ValueError(f"the file is over the limit of {_LARGEST // 2**20} MB")
    text = decode(data)
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > _MOST_DOTS:
            raise ValueError(f"line {number} is over the limit of {_MOST_DOTS} dots")
    try:
        return msgspec.convert(tomllib.loads(text), record)
    except RecursionError:
        raise ValueError("the file is nested too deeply") from None
    except msgspec.ValidationError as error:
        message = str(error).replace("Object contains unknown field", "unknown key")
        message = message.replace("Object missing required field", "missing key")
        if entry := re.search(r"(\w+)\[(\d+)\][.`]", message):  # People count from 1.
            message += f" ({entry[1]} number {int(entry[2]) + 1})"
        raise ValueError(message.replace("`$.", "`")) from error


def read_toml(path: Path, record: type[T]) -> T:
    try:
        return parse_toml(read_bytes(path), record)
    except OSError as error:
        raise GraderError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise GraderError(f"{path}: {error}") from error
