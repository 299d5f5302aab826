"""What a name alone says about a file or a folder."""

from collections.abc import Container, Iterable

_LITTER = frozenset(
    {"__macosx", "__pycache__", "node_modules", "venv", "thumbs.db", "desktop.ini", "icon\r"}
)
# Longest first, since the first match is cut off.
_ARCHIVES = (
    *(".tar.gz", ".tar.z", ".tar.bz2", ".tar.xz", ".tar.zst"),
    *(".tar", ".tgz", ".tbz2", ".txz", ".taz", ".zip", ".7z", ".rar", ".z"),
)


def is_litter(name: str) -> bool:
    """Left by a desktop, an editor or a tool: every hidden name, and a few others."""
    return name[0] == "." or name.lower() in _LITTER


def archive_stem(name: str) -> str | None:
    """`sam` for `sam.tar.gz`; None for a name that is not an archive's."""
    lower = name.lower()
    if not lower.endswith(_ARCHIVES):
        return None
    return name[: -next(len(suffix) for suffix in _ARCHIVES if lower.endswith(suffix))]


def as_text(name: str) -> str:
    """A name from the system as valid NFC Unicode. A byte that is not UTF-8 becomes, say, %E9."""
    if name.isascii():
        return name
    from unicodedata import normalize

    escaped = (f"%{ord(c) & 0xFF:02X}" if "\ud800" <= c <= "\udfff" else c for c in name)
    return normalize("NFC", "".join(escaped))


def unused(name: str, *taken: Container[str]) -> str:
    """`name`, or else the first of `name (2)`, `name (3)`, ... that is free."""
    free, number = name, 1
    while any(free in names for names in taken):
        number += 1
        free = f"{name} ({number})"
    return free


def listed(names: Iterable[str], most: int = 5) -> str:
    names = sorted(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")
