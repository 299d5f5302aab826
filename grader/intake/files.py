"""The files of one turn-in by relative path, within the limits and with links resolved."""

import posixpath

from grader.intake import limits
from grader.intake.layout import Expected
from grader.intake.limits import MB, Refused
from grader.intake.tree import Folder, Leaf, Link, Member, unusable
from grader.submission import File

_HOPS = 16  # links to links


def collect(top: Folder, expected: Expected) -> dict[str, File]:
    """Nothing is unpacked until the whole turn-in is known to be within the limits."""
    leaves = _walk(top, expected)
    if Link in map(type, leaves.values()):
        leaves = _resolve(leaves)
    total = 0
    for path, leaf in leaves.items():
        if isinstance(leaf, Link):
            leaves[path] = unusable("a link in a loop")
        elif leaf.size > limits.FILE_BYTES:
            leaves[path] = unusable(f"larger than the limit of {limits.FILE_BYTES // MB} MB")
        else:
            total += leaf.size
    if total > limits.TURN_IN_BYTES:
        raise Refused(f"The turn-in is larger than the limit of {limits.TURN_IN_BYTES // MB} MB.")
    return {
        path: leaf.unpack() if isinstance(leaf, Member) else leaf
        for path, leaf in sorted(leaves.items())
        if not isinstance(leaf, Link)
    }


def _check_count(count: int) -> None:
    if count > limits.TURN_IN_FILES:
        raise Refused(f"The turn-in has more than {limits.TURN_IN_FILES:,} files and folders.")


def _walk(top: Folder, expected: Expected) -> dict[str, Leaf]:
    leaves: dict[str, Leaf] = {}
    queue = [("", top)]
    for prefix, folder in queue:
        if prefix and folder.is_environment():
            continue
        if folder.fault:
            raise Refused(folder.fault)
        if prefix.count("/") > limits.FOLDER_DEPTH:
            raise Refused(f"Folders are nested more than {limits.FOLDER_DEPTH} deep.")
        for name, leaf in folder.files.items():
            leaves[prefix + name] = leaf
        for name, child in folder.folders.items():
            # The files inside are then left out: one path cannot be a file and a folder.
            if name.lower() in expected.files:
                leaves.setdefault(prefix + name, unusable("a folder"))
            elif name not in folder.files:
                queue.append((f"{prefix}{name}/", child))
        _check_count(len(leaves) + len(queue) - 1)
    return leaves


def _resolve(leaves: dict[str, Leaf]) -> dict[str, Leaf]:
    """Links are looked up among the turn-in's own paths, so none can reach anything else."""
    resolved: dict[str, Leaf] = {}
    for path, leaf in leaves.items():
        target = path
        for _ in range(_HOPS):
            if not isinstance(leaf, Link):
                break
            target = posixpath.normpath(posixpath.join(posixpath.dirname(target), leaf.target))
            if target.partition("/")[0] in ("", ".."):
                leaf = unusable("a link that leaves the turn-in")
            else:
                leaf = leaves.get(target) or unusable("a link to no file of the turn-in")
        inside: dict[str, Leaf] = {}
        if target not in leaves:
            inside = {
                path + other[len(target) :]: found
                for other, found in leaves.items()
                if other.startswith(f"{target}/") and not isinstance(found, Link)
            }
        resolved.update(inside or {path: leaf})
        _check_count(len(resolved))
    return resolved
