"""The archives that are open while turn-ins are found."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack

from grader.intake.limits import Refused
from grader.intake.store import Store
from grader.intake.tree import Folder, Leaf, Link, Member


class Scratch:
    def __init__(self, until: ExitStack) -> None:
        self._store = Store(until.enter_context(ExitStack()))  # It outlasts the archives.
        self._open: dict[Folder, Callable[[], None]] = {}
        until.callback(lambda: self.release(list(self._open)))

    def open(self, name: str, leaf: Leaf, whole_class: bool = False) -> Folder:
        """The top folder of an archive. Its members can be unpacked until it is released."""
        from grader.intake.archives import open_archive

        if isinstance(leaf, Link):
            raise Refused(f"{name} is a link, and not an archive.", name)
        if not isinstance(leaf, Member) and leaf.unusable:
            raise Refused(f"{name} is {leaf.unusable}.", name)
        with ExitStack() as stack:
            folder = open_archive(name, leaf, self._store, stack, whole_class)
            self._open[folder] = stack.pop_all().close
        return folder

    def release(self, folders: Iterable[Folder]) -> None:
        """Close archives, of which a class has more than a process may keep open."""
        for folder in folders:
            self._open.pop(folder)()
