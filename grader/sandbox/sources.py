"""Reads a turn-in's source files, to stage them and to fill in a language's commands."""

import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

import webencodings

from grader.sandbox.languages import BUILT_IN, PLACEHOLDER, Entry

_TEXT = ("makefile", ".mk", ".sh", ".h", ".hpp", *(s for each in BUILT_IN for s in each.suffixes))
_COMPILED_SUFFIXES = (".o", ".obj", ".d", ".gch", ".pyc")
# ELF, ar, Mach-O, Java classes and universal Mach-O, Windows
_COMPILED_STARTS = (b"\x7fELF", b"!<arch>", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90")

# Each pattern gives up within a line or a bounded stretch, since students choose the text.
_PYTHON_SHEBANG = re.compile(r"\A#!.{0,200}python.*")
_C_COMMENT_OR_STRING = re.compile(r'//.*|/\*(?s:.*?)(?:\*/|\Z)|\'\\?.\'|"(?:\\.|[^"\\\n])*"?')
_C_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)', re.M)
_C_MAIN = re.compile(r"^[ \t]*(?:(?:int|void)[ \t]+)?main[ \t]*\(", re.M)
_JAVA_PACKAGE = re.compile(r"\bpackage\s+([\w.]+)")
_JAVA_CLASS = re.compile(r"\bclass\s+(\w+)")
_MATLAB_COMMENT = re.compile(r"^[ \t]*[%#]\{[ \t]*$(?s:.*?)(?:[%#]\}|\Z)|[%#].*", re.M)
_MATLAB_FUNCTION_WITH_PARAMETERS = re.compile(r"\s*function\b[^(\n;]*\(\s*[^)\s]")


class Sources:
    """A turn-in as it is laid out for building: UTF-8, LF, and nothing compiled elsewhere."""

    def __init__(self, entry: Entry, files: Mapping[str, bytes]) -> None:
        self._suffixes = entry.language.suffixes
        self.files: dict[PurePosixPath, bytes] = {}
        for name, data in files.items():
            if data.startswith(_COMPILED_STARTS):
                continue
            if name.lower().endswith(_TEXT + self._suffixes) or data.startswith(b"#!"):
                self.files[PurePosixPath(name)] = _plain(data)
            elif not name.lower().endswith(_COMPILED_SUFFIXES):
                self.files[PurePosixPath(name)] = data

        self.entry = PurePosixPath(entry.file)
        if self.entry.suffix.lower() in self._suffixes:
            self._mend_entry_name()

    def _mend_entry_name(self) -> None:
        """Compilers mind the case of a suffix, and javac that of the whole name."""
        given = self.entry
        self.entry = given.with_suffix(given.suffix.lower())
        if self.entry.suffix == ".java":
            classes = _JAVA_CLASS.findall(self._code(given))
            same = (name for name in classes if name.lower() == given.stem.lower())
            self.entry = self.entry.with_stem(next(same, given.stem))
        self.files[self.entry] = self.files.pop(given, b"")

    def expand(self, command: str, arguments: Sequence[str] = ()) -> list[str]:
        """The words of `command` with its placeholders filled in, followed by `arguments`."""
        words = []
        for word in shlex.split(command):
            if word == "{call}":
                words += self._call(arguments)
                arguments = ()
            elif whole := PLACEHOLDER.fullmatch(word):
                words += self._value(whole[1])
            else:
                words.append(PLACEHOLDER.sub(lambda part: shlex.join(self._value(part[1])), word))
        return [*words, *arguments]

    def _value(self, placeholder: str) -> list[str]:
        match placeholder:
            case "python":
                return [sys.executable]
            case "stem":
                return [self.entry.stem]
            case "class":
                return [self._main_class()]
            case "sources":
                return self._words([p for p in self._others() if not _C_MAIN.search(self._code(p))])
            case "modules":
                reached = self._reached()
                return self._words([p for p in self._others() if p.stem in reached])
            case _:
                return self._words([])

    def _words(self, others: list[PurePosixPath]) -> list[str]:
        names = [str(path.relative_to(self.entry.parent)) for path in (self.entry, *others)]
        return [f"./{name}" if name[0] in "-@" else name for name in names]

    def _text(self, path: PurePosixPath) -> str:
        return self.files.get(path, b"").decode(errors="replace")

    def _code(self, path: PurePosixPath) -> str:
        return _C_COMMENT_OR_STRING.sub(" ", self._text(path))

    def _includes(self, path: PurePosixPath) -> list[PurePosixPath]:
        return [PurePosixPath(name) for name in _C_INCLUDE.findall(self._text(path))]

    def _beside(self) -> list[PurePosixPath]:
        """Source files and headers in the entry's folder or below it."""
        suffixes = (*self._suffixes, ".h", ".hpp")
        folder = self.entry.parent
        return [p for p in self.files if p.suffix in suffixes and p.is_relative_to(folder)]

    def _others(self) -> list[PurePosixPath]:
        """The source files that are compiled apart: not the entry, and not #included."""
        beside = self._beside()
        included = {name.name for path in beside for name in self._includes(path)}
        sources = (p for p in beside if p.suffix in self._suffixes and p.name not in included)
        return sorted(path for path in sources if path != self.entry)

    def _reached(self) -> set[str]:
        """The stems that the entry leads to: by #include, or in Java by naming the class."""
        unread: dict[str, list[PurePosixPath]] = {}
        for path in self._beside():
            unread.setdefault(path.stem, []).append(path)
        reached, queue = set(), [self.entry]
        while queue:
            path = queue.pop()
            if path.suffix == ".java":
                stems = re.findall(r"\w+", self._code(path))
            else:
                stems = [name.stem for name in self._includes(path)]
            reached.update(stems)
            queue += [found for stem in stems for found in unread.pop(stem, ())]
        return reached

    def _main_class(self) -> str:
        code = self._code(self.entry)
        name = self.entry.stem
        declared = _JAVA_CLASS.findall(code.partition("void main")[0])
        if declared and name not in _JAVA_CLASS.findall(code):
            name = declared[-1]
        package = _JAVA_PACKAGE.search(code)
        return f"{package[1]}.{name}" if package else name

    def _call(self, arguments: Sequence[str]) -> list[str]:
        """Octave's words: a function is called with strings, and a script reads argv()."""
        code = _MATLAB_COMMENT.sub("", self._text(self.entry))
        if not _MATLAB_FUNCTION_WITH_PARAMETERS.match(code):
            return [self.entry.name, *arguments]
        strings = ", ".join("'" + word.replace("'", "''") + "'" for word in arguments)
        return ["--eval", f"{self.entry.stem}({strings});"]


def _plain(data: bytes) -> bytes:
    text: str = webencodings.decode(data, "utf-8")[0]
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # The student's own interpreter is not on this machine, or has no NumPy here.
    return _PYTHON_SHEBANG.sub("#!/usr/bin/env python3", text).encode()
