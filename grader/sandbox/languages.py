"""The languages that a program may be written in, and where a turn-in's program starts."""

import posixpath
import re
import shlex
from collections.abc import Iterable, Sequence

import msgspec

PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z]+)\}")
_PLACEHOLDERS = ("file", "stem", "python", "class", "sources", "modules", "call")


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How to build and run one kind of program.

    A command is split into words as a shell would, and runs in the entry file's folder.
    docs/sandbox.md lists the placeholders.
    """

    name: str
    entries: tuple[str, ...]  # file names, matched in any letter case
    run: str  # the program's arguments are appended
    build: tuple[str, ...] = ()  # alternatives, tried in turn until one yields the program
    tools: tuple[str, ...] = ()
    install: str = ""  # the command that installs the tools
    suffixes: tuple[str, ...] = ()  # of its source files

    def __post_init__(self) -> None:
        for command in (self.run, *self.build):
            if not shlex.split(command):
                raise ValueError(f"{self.name} has an empty command")
            for name in PLACEHOLDER.findall(command):
                if name not in _PLACEHOLDERS:
                    known = ", ".join(f"{{{known}}}" for known in _PLACEHOLDERS)
                    raise ValueError(f"{{{name}}} is not a placeholder; use one of {known}")


class Entry(msgspec.Struct, frozen=True):
    """A file from which a program might be built."""

    language: Language
    file: str
    drives: Language | None = None  # for a Makefile, the language of the sources beside it

    @property
    def languages(self) -> tuple[Language, ...]:
        """Every language whose tools this entry needs."""
        return (self.language, self.drives) if self.drives else (self.language,)


BUILT_IN = (
    Language(
        name="Make",
        entries=("Makefile", "GNUmakefile"),
        build=("make -f {file}", "make -f {file} bp"),
        run="./bp",
        tools=("make",),
        install="sudo apt install make",
    ),
    Language(name="Python", entries=("bp.py",), run="{python} {file}", suffixes=(".py",)),
    Language(
        name="MATLAB",
        entries=("bp.m",),
        run="octave-cli --norc --no-history --quiet {call}",
        tools=("octave-cli",),
        install="sudo apt install octave",
        suffixes=(".m",),
    ),
    Language(
        name="Java",
        entries=("Bp.java",),
        build=("javac -d . {sources}", "javac -d . {modules}"),
        run="java -cp . {class}",
        tools=("javac", "java"),
        install="sudo apt install default-jdk-headless",
        suffixes=(".java",),
    ),
    Language(
        name="C",
        entries=("bp.c",),
        # -fcommon accepts a global defined in a header, as compilers before GCC 10 did.
        build=("gcc -fcommon -o bp {sources} -lm", "gcc -fcommon -o bp {modules} -lm"),
        run="./bp",
        tools=("gcc",),
        install="sudo apt install gcc",
        suffixes=(".c",),
    ),
    Language(
        name="C++",
        entries=("bp.cpp", "bp.cc", "bp.cxx"),
        build=(
            "g++ -o bp {sources}",
            "g++ -o bp {modules}",
            "g++ -std=gnu++20 -o bp {sources}",
        ),
        run="./bp",
        tools=("g++",),
        install="sudo apt install g++",
        suffixes=(".cpp", ".cc", ".cxx"),
    ),
)


def find_entries(names: Iterable[str], languages: Sequence[Language]) -> list[Entry]:
    """The candidates among a turn-in's files: shallowest first, then in `languages`' order."""
    names = sorted(names)
    entries = [
        Entry(language, name, _driven(name, names, languages))
        for language in languages
        for name in names
        if _is_entry(name, language)
    ]
    return sorted(entries, key=lambda entry: entry.file.count("/"))


def _is_entry(name: str, language: Language) -> bool:
    path = f"/{name.lower()}"
    return any(path.endswith(f"/{entry.lower()}") for entry in language.entries)


def _driven(makefile: str, names: Sequence[str], languages: Sequence[Language]) -> Language | None:
    """The one language that a Makefile most evidently builds: a plotting script needs no tool."""
    if not _is_entry(makefile, BUILT_IN[0]):
        return None
    folder = makefile.removesuffix(posixpath.basename(makefile))
    beside = [name for name in names if name.startswith(folder)]

    def evidence(language: Language) -> tuple[bool, bool, int]:
        sources = [name for name in beside if name.lower().endswith(language.suffixes)]
        has_entry = any(_is_entry(name, language) for name in sources)
        return has_entry, bool(sources and language.build), len(sources)

    best = max(languages, key=evidence)
    return best if any(evidence(best)) else None
