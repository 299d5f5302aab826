"""Both file formats are a stream of numbers: three sizes, then as many values as those ask for."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import webencodings

from reference.errors import FormatError, Problem
from reference.network import Array

LARGEST_SIZE = 10_000_000
_LARGEST_UNTIDY = 4 * 2**20  # Trying every reading takes over a second for each MB.

Header = tuple[int, int, int]

# Within these characters, Python's `float` takes exactly the words that `fscanf` takes whole.
_PLAIN = re.compile(r"[-+.0-9eE \t\n\f\v]*")
_SIGNATURES = {
    b"MATLAB ": "a MATLAB .mat file",
    b"Octave-1-": "an Octave binary file",
    b"\x89HDF": "an HDF5 or .mat file",
    b"\x93NUMPY": "a NumPy .npy file",
    b"\x80": "a Python pickle",
    b"\xac\xed": "a serialised Java object",
    b"{\\rtf": "an RTF document",
    b"%PDF": "a PDF document",
    b"PK\x03\x04": "a zip archive, such as a .npz, .docx or .xlsx file",
    b"\x1f\x8b": "a gzip archive",
    b"version https://git-lfs": "a Git LFS pointer, which stands in for the real file",
}


class Shape(NamedTuple):
    """What a format's header asks for, and what a gap between that and the file suggests."""

    values: Callable[[Header], int]
    suggest: Callable[[Header, int], str]


class Stream(NamedTuple):
    """A file's numbers. `words` are the values as written; `flaws` would choke `fscanf`."""

    header: Header
    values: Array
    words: list[str]
    flaws: tuple[Problem, ...] = ()


class CountError(FormatError):
    """The header is sound but the number of values is not. `stream` holds those that are there."""

    def __init__(self, problem: Problem, stream: Stream) -> None:
        super().__init__(problem)
        self.stream = stream


def is_size(number: float) -> bool:
    return 1 <= number <= LARGEST_SIZE and number.is_integer()


def fitting(words: list[str], shape: Shape) -> Stream | None:
    """The stream that these words make, if they are a sound header and just what it asks for."""
    try:
        sizes = list(map(float, words[:3]))
        if len(sizes) < 3 or not all(map(is_size, sizes)):
            return None
        header = (int(sizes[0]), int(sizes[1]), int(sizes[2]))
        if len(words) - 3 != shape.values(header):
            return None
        stream = stream_of(header, words[3:])
    except ValueError:
        return None
    return stream if np.isfinite(stream.values).all() else None


def stream_of(header: Header, words: list[str]) -> Stream:
    return Stream(header, np.fromiter(map(float, words), np.float64, len(words)), words)


def decode(data: bytes) -> str:
    """The text of a file saved as UTF-8 or, with its mark, UTF-16. Every line ends in LF."""
    text: str = webencodings.decode(data, webencodings.UTF8)[0]
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_stream(data: bytes, shape: Shape) -> Stream:
    """Read a file's bytes, or raise a FormatError that names the cause."""
    text = decode(data)
    if _PLAIN.fullmatch(text) and (stream := fitting(text.split(), shape)):
        return stream
    kind = next((kind for start, kind in _SIGNATURES.items() if data.startswith(start)), None)
    if kind or "\0" in text:
        kind = kind or "binary data, or UTF-16 with no byte-order mark"
        raise FormatError(Problem("not-text", f"This is {kind}, not numbers in plain text."))
    if not text.strip():
        raise FormatError(Problem("empty-file", "The file is empty."))
    if len(text) > _LARGEST_UNTIDY:
        message = (
            f"Over the limit of {_LARGEST_UNTIDY // 2**20} MB, a file must hold only finite numbers"
            " and spaces, with just as many numbers as its header asks for. This one does not."
        )
        raise FormatError(Problem("file-too-large", message))

    from reference.untidy import read_untidy  # Its patterns are slow to compile.

    return read_untidy(text, shape)
