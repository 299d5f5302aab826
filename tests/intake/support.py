"""A small turn-in, and `discover` with the files' contents kept past the end of its block."""

from types import SimpleNamespace

from grader.intake.discover import Expected, discover

WEIGHTS = {f"{task}.wts": f"2 2 1 {task}\n".encode() for task in ("and", "or", "xor")}
WORK = {"README": b"Run bp.py.\n", "bp.py": b"print()\n", **WEIGHTS}
HW5 = Expected("hw5", frozenset({*WEIGHTS, "bp.py", "bp.m", "makefile"}))
SHEET = Expected("hw3", frozenset({"answers.toml"}))


def content(file):
    with file.open() as stream:
        return stream.read()


def look(path, expected=HW5, **options):
    """`files` has each student's bytes by path, or for an unusable file what it is."""
    with discover(path, expected, **options) as intake:
        students = {student.id: student for student in intake.submissions}
        assert len(students) == len(intake.submissions)
        return SimpleNamespace(
            **intake._asdict(),
            students=students,
            codes={id: [found.code for found in s.findings] for id, s in students.items()},
            files={
                id: {name: file.unusable or content(file) for name, file in student.files.items()}
                for id, student in students.items()
            },
        )
