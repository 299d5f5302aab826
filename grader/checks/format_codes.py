"""The findings for a file of numbers that breaks its format."""

from grader.findings import Code, Finding
from reference.errors import Problem

_PLAIN = "Write only numbers, with spaces or line breaks between them, as printf's %g does."
_LAYOUT = "After the three sizes come hidden + output biases, then W1 and W2."
_STILL_READ = "Another student's fscanf would stop there. The network is still read and judged."

_TEXTS = (
    ("separators", f"Commas or other marks stand between the numbers. {_STILL_READ}", _PLAIN),
    (
        "decimal-comma",
        f"Numbers are written with a decimal comma. {_STILL_READ}",
        "Print in the C locale. In Java, pass Locale.ROOT to printf.",
    ),
    (
        "unicode-minus",
        f"The minus sign is not the ASCII hyphen. {_STILL_READ}",
        "Print in the C locale, and do not pass the file through a word processor.",
    ),
    ("brackets", f"A list or an array was printed whole. {_STILL_READ}", _PLAIN),
    ("text-in-file", f"The file has a title, a comment or labels. {_STILL_READ}", _PLAIN),
    ("ambiguous-file", "Two different readings fit the file, so neither is taken.", _PLAIN),
    (
        "diverged",
        "A number is NaN or infinite, which means that training diverged.",
        "Check the signs of the deltas, or lower the learning rate.",
    ),
    ("too-few-numbers", "The file holds fewer numbers than its header asks for.", _LAYOUT),
    ("too-many-numbers", "The file holds more numbers than its header asks for.", _LAYOUT),
    (
        "bad-header",
        "The first three numbers are not three sizes.",
        "A weight file starts with input_size hidden_size output_size.",
    ),
    ("not-a-number", "Something in the file is not a number.", _PLAIN),
    ("empty-file", "The file holds nothing.", "Close or flush the file before the program ends."),
    ("not-text", "The file is in a binary or document format. It is never loaded.", _PLAIN),
    (
        "file-too-large",
        "The file is far larger than this homework needs.",
        "Write one network or one set of patterns to a file, as plain numbers.",
    ),
)
FORMAT_CODES = {name: Code(name, "error", meaning, hint) for name, meaning, hint in _TEXTS}


def finding_of(problem: Problem, file: str | None) -> Finding:
    code, message, line, column, excerpt = problem
    return FORMAT_CODES[code](message, file=file, line=line, column=column, excerpt=excerpt)
