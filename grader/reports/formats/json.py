"""The results as they are."""

from typing import TextIO

import msgspec

from grader.results import Results


def write(results: Results, stream: TextIO) -> None:
    text = msgspec.json.Encoder(decimal_format="number").encode(results).decode()
    # A CI runner obeys `##[` anywhere in a line. In JSON it can stand only inside a string.
    stream.write(text.replace("##[", "##\\u005b"))
    stream.write("\n")
