"""Writes the files that are derived from the source: `python -m scripts.generate`."""

from pathlib import Path

from grader.catalog import all_codes
from grader.checks.own_files import SHORTEST, mark_of

ROOT = Path(__file__).parent.parent


def findings_page() -> str:
    rows = [
        f"| `{code.name}` | {code.severity} | {code.meaning} | {code.hint} |".replace("*", r"\*")
        for code in all_codes().values()
    ]
    return "\n".join(
        [
            "# Findings",
            "",
            "`grade explain CODE` prints the same text. An error goes with lost points, a warning",
            "asks for a look or goes with a review, and a note only informs.",
            "`make generated` writes this page from the source.",
            "",
            "| Code | Severity | Meaning | What to do |",
            "|---|---|---|---|",
            *rows,
            "",
        ]
    )


def sample_marks() -> str:
    lines = {
        f"{mark_of(path.read_bytes())} {path.parts[-3]}\n"
        for path in (ROOT / "submissions").glob("*/hw5/*")
        if path.is_file() and path.stat().st_size >= SHORTEST
    }
    return "".join(sorted(lines))


GENERATED = {"docs/findings.md": findings_page, "fixtures/samples.txt": sample_marks}

if __name__ == "__main__":
    for name, text in GENERATED.items():
        (ROOT / name).write_text(text(), encoding="utf-8")
