"""The temporary folder for what comes out of archives. It is made only if one is opened."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import count

from grader.intake.limits import Refused
from grader.intake.tree import Folder, Leaf, Link, Member


class Scratch:
    def __init__(self, until: ExitStack) -> None:
        self._until = until
        self._root = ""
        self._numbers = count()
        self._open: dict[Folder, Callable[[], None]] = {}

    def new_path(self) -> str:
        """A name of our own, so that no member's name ever reaches the file system."""
        if not self._root:
            import shutil
            import tempfile

            from grader.sandbox.signals import unwinding

            self._until.enter_context(unwinding())  # so that SIGTERM removes the folder too
            self._root = tempfile.mkdtemp(prefix="grade-intake-")
            self._until.callback(shutil.rmtree, self._root, ignore_errors=True)
            self._until.callback(lambda: self.release(list(self._open)))
        return f"{self._root}/{next(self._numbers)}"

    def open(self, name: str, leaf: Leaf, whole_class: bool = False) -> Folder:
        """The top folder of an archive. Its members can be unpacked until it is released."""
        from grader.intake.archives import open_archive

        if isinstance(leaf, Link):
            raise Refused(f"{name} is a link, and not an archive.", name)
        if not isinstance(leaf, Member) and leaf.unusable:
            raise Refused(f"{name} is {leaf.unusable}.", name)
        self.new_path()  # so that what is left open is closed at the end
        with ExitStack() as stack:
            folder = open_archive(name, leaf, self.new_path, stack, whole_class)
            self._open[folder] = stack.pop_all().close
        return folder

    def release(self, folders: Iterable[Folder]) -> None:
        """Close archives, of which a class has more than a process may keep open."""
        for folder in folders:
            self._open.pop(folder)()
