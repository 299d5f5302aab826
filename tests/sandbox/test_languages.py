"""Right programs, however they are laid out and saved, build and run."""

import msgspec
import pytest

from grader.sandbox.languages import BUILT_IN, Language, find_entries
from grader.sandbox.toolchain import missing_tools

ARGUMENTS = ("-p", "it's", "-H", "4")

PYTHON = "import sys, numpy\nprint(sys.argv[2], sys.argv[4])\n"
C = '#include <stdio.h>\nint main(int n, char **w) { printf("%s %s\\n", w[2], w[4]); }\n'
C_CALLER = "void show(char **);\nint main(int n, char **w) { show(w); }\n"
C_HELPER = '#include <stdio.h>\nvoid show(char **w) { printf("%s %s\\n", w[2], w[4]); }\n'
CPP = '#include <cstdio>\nint main(int n, char **w) { std::printf("%s %s\\n", w[2], w[4]); }\n'
SHOW = 'System.out.println(w[1] + " " + w[3]);'
MATLAB = "function bp(varargin)\n  fprintf('%s %s\\n', varargin{2}, varargin{4});\nend\n"
ELF = b"\x7fELF built on another machine"


def java(name, body=SHOW):
    return f"class {name} {{ public static void main(String[] w) {{ {body} }} }}\n"


def from_windows(comment, code, encoding):
    return f"{comment} r\xe9seau\n{code}".replace("\n", "\r\n").encode(encoding)


PLAIN = {
    "Python": {"bp.py": PYTHON},
    "C": {"bp.c": C},
    "C++": {"bp.cpp": CPP},
    "Java": {"Bp.java": "public " + java("Bp")},
    "MATLAB": {"bp.m": MATLAB},
    "Make, running what it builds": {
        "Makefile": "bp: gen.c\n\tcc -o gen gen.c && ./gen > main.c && cc -o bp main.c\n",
        "gen.c": '#include <stdlib.h>\nint main() { return system("cat text"); }',
        "text": C,
    },
    "Make, a script around Java": {
        "Makefile": "all:\n\tjavac Bp.java\n\tchmod +x bp\n",
        "bp": '#!/bin/bash\njava Bp "$@" | cat > /dev/stdout\n',
        "Bp.java": java("Bp"),
    },
}

AWKWARD = {
    "Python in capitals and Latin-1": {"BP.PY": from_windows("#", PYTHON, "latin-1")},
    "Python in UTF-16": {"bp.py": from_windows("#", PYTHON, "utf-16")},
    "Python with its own reference.py": {"bp.py": "import reference", "reference.py": PYTHON},
    "C in two files": {"bp.c": C_CALLER, "net.c": C_HELPER},
    "C with a second main": {"bp.c": C_CALLER, "net.c": C_HELPER, "try.c": "int\nmain(void) {}"},
    "C that includes C": {"bp.c": '#include "net.c"\n' + C_CALLER, "net.c": C_HELPER},
    "C beside broken and older files": {
        "bp.c": '#include "net.h"\n' + C_CALLER,
        "net.h": "int shared;",
        "net.c": '#include "net.h"\n' + C_HELPER + "#ifdef TEST\nint main() {}\n#endif\n",
        "net old.c": C_HELPER,
        "notes.c": "not C",
    },
    "C with libm and a stale binary": {
        "BP.C": from_windows(
            "//", "#include <math.h>\ndouble f(double new) {return exp(new);}\n" + C, "latin-1"
        ),
        "bp": ELF,
    },
    "C++ in two files": {"bp.cc": C_CALLER, "src/net.cpp": C_HELPER, "try.cpp": "int main() {}"},
    "C++20": {"bp.cpp": "template <class T> concept Any = true;\n" + CPP},
    "Java in a package, in two files": {
        "hw5/Bp.java": "// package wrong;\npackage edu.hw5;\n" + java("Bp", "Net.main(w);"),
        "hw5/Net.java": from_windows("//", "package edu.hw5;\n" + java("Net"), "latin-1"),
        "hw5/Old.java": "not Java",
    },
    "Java whose class is BP": {"Bp.java": from_windows("//", "public " + java("BP"), "utf-8-sig")},
    "Java whose class has another name": {"bp.java": "class Unit {}\n" + java("Backprop")},
    "MATLAB in capitals and Latin-1": {"BP.M": from_windows("%", MATLAB, "latin-1")},
    "MATLAB with a block comment and a result": {
        "bp.m": "%{\nusage\n%}\nfunction [a, b] = bp(p, file, H, n)\n a = 1; disp([file ' ' n])\n"
    },
    "Octave script": {"bp.m": "w = argv();\nprintf('%s %s\\n', w{2}, w{4});\n"},
    "Octave function that reads argv": {
        "bp.m": "function bp()\n w = argv(); printf('%s %s\\n', w{2}, w{4});\nend\n"
    },
    "Make with stale objects and CRLF": {
        "makefile": b"bp: main.o\r\n\t$(CC) -o bp \\\r\n main.o\r\n",
        "main.c": C,
        "main.o": b"\x64\x86",
        "bp": ELF,
    },
    "Make whose first target fails": {"Makefile": "report:\n\tfalse\nbp: bp.c\n", "bp.c": C},
    "Make whose first target cleans": {"Makefile": "clean:\n\trm -f bp\nbp: bp.c\n", "bp.c": C},
    "Make that copies a script": {
        "Makefile": "bp: net.py\n\tcp net.py bp\n",
        "net.py": "#!/opt/homebrew/bin/python3.12\n" + PYTHON,
        "bp": "#!/bin/sh\necho stale",
    },
    "Make that links a script": {
        "Makefile": "bp:\n\tln -s net.py bp\n",
        "net.py": "#!/usr/bin/python3\n" + PYTHON,
    },
    "Make that writes a bare script": {
        "Makefile": "bp:\n\techo 'python net.py \"$$@\"' > bp\n",
        "net.py": PYTHON,
    },
}


@pytest.mark.parametrize("case", PLAIN)
def test_each_language_runs_in_each_sandbox(capped, case):
    outcome = capped.run(PLAIN[case], *ARGUMENTS)
    assert (outcome.stdout, outcome.stderr, outcome.status) == ("it's 4\n", "", 0)
    assert (outcome.waited_for_input, outcome.left_children) == (False, False)


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_but_right_programs_run(strictest, case):
    outcome = strictest.run(AWKWARD[case], *ARGUMENTS)
    assert (outcome.stdout, outcome.status) == ("it's 4\n", 0), outcome.stderr


def test_a_compile_error_is_shown_where_it_is(strictest):
    outcome = strictest.run(
        {"bp.c": C_CALLER, "net.c": 'void show(char **w) { puts("out of memory") }'}
    )
    assert outcome.command == "gcc -fcommon -o bp bp.c net.c -lm"
    assert (outcome.status, outcome.exceeded) == (1, None)
    assert "net.c:1" in outcome.stderr


def test_a_build_that_yields_no_program_fails(strictest):
    outcome = strictest.run({"Makefile": "report:\n\ttouch report.pdf\n", "bp": ELF})
    assert outcome.status == 1
    assert "no program named bp" in outcome.stderr


@pytest.mark.parametrize("recipe", ["rare-cc -o bp bp.c", "rare-cc *.c && true"])
def test_a_command_that_is_not_installed_is_named(strictest, recipe):
    assert strictest.run({"Makefile": f"bp:\n\t{recipe}\n"}).not_found == "rare-cc"


def test_entries_come_in_order_of_preference():
    names = ["old/bp.py", "BP.C", "bp.py", "report/Makefile", "makefile", "mybp.py", "bp.pyc"]
    found = [entry.file for entry in find_entries(names, BUILT_IN)]
    assert found == ["makefile", "bp.py", "BP.C", "report/Makefile", "old/bp.py"]


@pytest.mark.parametrize(
    ("others", "needed"),
    [
        (["main.c", "plot.m", "plot2.m"], ["gcc"]),
        (["src/Net.java"], ["javac", "java"]),
        (["bp.m", "mex.c"], ["octave-cli"]),
        (["net.py"], []),
        ([], []),
    ],
)
def test_a_makefile_needs_the_tools_of_its_sources(monkeypatch, tmp_path, others, needed):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert missing_tools(find_entries(["Makefile", *others], BUILT_IN)[0]) == ["make", *needed]


def test_a_language_is_added_in_toml(strictest):
    text = 'name = "Shell"\nentries = ["bp.sh"]\nbuild = ["cp {file} {stem}.out"]\nrun = "./bp.out"'
    (entry,) = find_entries(["bp.sh"], [msgspec.toml.decode(text, type=Language)])
    assert strictest.run({"bp.sh": "echo $2"}, *ARGUMENTS, entry=entry).stdout == "it's\n"


@pytest.mark.parametrize(
    ("run", "message"),
    [("ruby {flie}", "not a placeholder"), (" ", "empty command"), ("ruby 'x", "quotation")],
)
def test_a_bad_command_is_refused(run, message):
    with pytest.raises(msgspec.ValidationError, match=message):
        msgspec.convert({"name": "Ruby", "entries": ["bp.rb"], "run": run}, Language)
