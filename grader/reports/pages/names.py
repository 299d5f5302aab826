"""Where a student's files lie in the results folder."""

import re
import unicodedata
from hashlib import sha256

_PLAIN = re.compile(r"[a-z0-9]+(?:[_-][a-z0-9]+)*")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
_LONGEST = 60


def file_name(identifier: str) -> str:
    """A name that any disk takes. It depends on this id alone, and no other id gets it in any case.

    A plain id is its own name. Any other ends in a digest after `--`, which no plain id holds.
    """
    plain = len(identifier) <= _LONGEST and _PLAIN.fullmatch(identifier)
    if plain and not _WINDOWS_DEVICE.fullmatch(identifier):
        return identifier
    letters = unicodedata.normalize("NFKD", identifier).encode("ascii", "ignore").decode()
    words = "-".join(re.findall("[a-z0-9]+", letters.lower()))[:_LONGEST] or "student"
    return f"{words}--{sha256(identifier.encode(errors='surrogatepass')).hexdigest()[:12]}"


def page_path(identifier: str) -> str:
    return f"feedback/{file_name(identifier)}.html"
