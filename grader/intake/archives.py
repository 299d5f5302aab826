"""Lists a tar or zip file as a Folder. A member is unpacked only when it is wanted."""

import bz2
import errno
import gzip
import io
import lzma
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import IO, Any

from grader.errors import GraderError
from grader.intake import limits
from grader.intake.limits import MB, Refused
from grader.intake.names import as_text, is_litter, unused
from grader.intake.store import Store
from grader.intake.tree import Folder, Leaf, Link, Member, unusable
from grader.submission import File

# The first bytes decide, since `turnin` calls its gzip files .tar.Z.
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_NOT_OPENED = {
    b"\x1f\x9d": "was packed by the old `compress` (LZW); `gzip -d` turns it into a plain tar",
    b"7z\xbc\xaf": "is a 7-Zip archive, and not a tar or zip file",
    b"Rar!": "is a RAR archive, and not a tar or zip file",
    b"\x28\xb5\x2f\xfd": "was packed by zstd; `zstd -d` turns it into a plain tar",
}
_ZIP_ENCRYPTED, _ZIP_UTF8 = 0x1, 0x800
_LINK_BYTES = 4096

Entry = tuple[str, Leaf | None]  # None for a folder


def open_archive(
    name: str, leaf: File | Member, store: Store, until: ExitStack, whole_class: bool
) -> Folder:
    archive = _Archive(name, store, until, whole_class)
    with archive.refusing():
        return _tree(archive.entries(leaf))


class _IndexReader(io.BufferedReader):
    """zipfile takes the whole index in one read, and builds an object for every entry."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > limits.INDEX_BYTES:
            raise Refused(f"has an index larger than the limit of {limits.INDEX_BYTES // MB} MB")
        return super().read(size)


class _Archive:
    """Within this class a refusal completes "NAME ...", and `refusing` makes it a sentence."""

    def __init__(self, name: str, store: Store, until: ExitStack, whole_class: bool) -> None:
        self.name = name
        self.store = store
        self.until = until
        self.whole_class = whole_class
        self.most = limits.CLASS_BYTES if whole_class else limits.ARCHIVE_BYTES
        self.unpacked = 0

    @contextmanager
    def refusing(self) -> Iterator[None]:
        try:
            yield
        except GraderError:
            raise
        except Refused as refusal:
            if refusal.archive:
                raise
            raise Refused(f"{self.name} {refusal}.", self.name) from None
        except Exception as error:  # damaged data surfaces as a dozen unrelated types
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise GraderError("The temporary folder is full. Point TMPDIR elsewhere.") from None
            cause = as_text(str(error))[:200]
            raise Refused(f"{self.name} is damaged or cut short ({cause}).", self.name) from None

    def entries(self, leaf: File | Member) -> Iterator[Entry]:
        if leaf.size > self.most:
            raise Refused(f"is larger than the limit of {self.most // MB} MB")
        if leaf.size == 0:
            raise Refused("is an empty file")
        file = self._open(leaf) if isinstance(leaf, File) else self._borrow(leaf.unpack())
        start = file.read(8)
        file.seek(0)
        if start.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")):
            return self._zip_entries(file)
        for magic, why in _NOT_OPENED.items():
            if start.startswith(magic):
                raise Refused(why)
        for magic, decompressed in _COMPRESSED.items():
            if start.startswith(magic):
                # Inflated once, since going back in a compressed stream starts it over.
                allowed = leaf.size * limits.CLASS_INFLATION if self.whole_class else 0
                most = min(max(limits.ARCHIVE_BYTES, allowed), self.most)
                with decompressed(file) as reader:
                    file = self._borrow(self.store.keep(reader, most))
        return self._tar_entries(file)

    def _open(self, file: File) -> IO[bytes]:
        return self.until.enter_context(_IndexReader(file.open()))

    def _borrow(self, file: File) -> IO[bytes]:
        """Open a stored file that is needed only as long as the archive is."""
        self.until.callback(self.store.discard, file)
        return self._open(file)

    def _member(self, size: int, source: Callable[[], Any]) -> Member:
        def unpack() -> File:
            with self.refusing():
                self.unpacked += size
                if self.unpacked > self.most:
                    raise Refused(f"unpacks to more than the limit of {self.most // MB} MB")
                with source() as reader:
                    return self.store.keep(reader, size)

        return Member(size, unpack)

    def _zip_entries(self, file: IO[bytes]) -> Iterator[Entry]:
        archive = self.until.enter_context(zipfile.ZipFile(file))
        for info in archive.infolist():
            name = info.filename
            if not info.flag_bits & _ZIP_UTF8:
                with suppress(UnicodeError):  # macOS and Info-ZIP write UTF-8 without saying so
                    name = name.encode("cp437").decode()
            name = name.replace("\\", "/")  # as PowerShell writes them
            if name.endswith("/"):
                yield name, None
            elif info.flag_bits & _ZIP_ENCRYPTED:
                raise Refused("is encrypted")
            elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # zipfile inflates the other methods with no bound on memory.
                raise Refused("uses a compression method other than zip's usual deflate")
            elif stat.S_ISLNK(info.external_attr >> 16):
                with archive.open(info) as link:
                    target = link.read(_LINK_BYTES).decode(errors="surrogateescape")
                yield name, Link(as_text(target))
            else:
                yield name, self._member(info.file_size, partial(archive.open, info))

    def _tar_entries(self, file: IO[bytes]) -> Iterator[Entry]:
        try:
            archive = self.until.enter_context(tarfile.TarFile(fileobj=file, encoding="utf-8"))
        except tarfile.ReadError:
            raise Refused("is not a tar or zip file, or its start is damaged") from None
        regular: dict[str, Leaf] = {}
        for info in archive:
            if info.isreg():
                regular[info.name] = self._member(info.size, partial(archive.extractfile, info))
                yield info.name, regular[info.name]
            elif info.islnk():
                yield info.name, regular.get(info.linkname, unusable("a link to no file"))
            elif info.issym():
                yield info.name, Link(as_text(info.linkname))
            elif info.isdir():
                yield info.name, None
            else:
                yield info.name, unusable("a FIFO" if info.isfifo() else "a device")
        # tarfile takes a damaged header, or a cut between two members, for the end.
        file.seek(archive.offset)
        if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise Refused("is damaged or cut short (its end marker is missing)")


def _tree(entries: Iterator[Entry]) -> Folder:
    """A later member replaces an earlier one of the same name, as in `tar x`."""
    top = Folder()
    top.packed = True
    names: dict[tuple[Folder, str, bool], str] = {}
    for count, (path, leaf) in enumerate(entries):
        if max(count, len(names)) >= limits.ENTRIES:
            raise Refused(f"has more than {limits.ENTRIES:,} entries")
        parts = [part for part in path.split("/") if part not in ("", ".", "..")]
        folder = top
        for depth, part in enumerate(parts, 1):
            if is_litter(part):
                break
            if depth > 3 * limits.FOLDER_DEPTH:
                folder.fault = f"Folders are nested more than {limits.FOLDER_DEPTH} deep."
                break
            file = leaf if depth == len(parts) else None
            key = (folder, part, file is None)
            if key not in names:
                names[key] = unused(as_text(part), folder.files, folder.folders)
            if file is None:
                folder = folder.folders.setdefault(names[key], Folder())
            else:
                folder.files[names[key]] = file
    return top
