"""How many digits a number was written with."""

from collections.abc import Iterable, Sequence


def digits(word: str) -> tuple[int, int]:
    """The significant digits and the decimals: (3, 5) for both `0.00120` and `1.20e-3`."""
    mantissa, _, exponent = word.lower().partition("e")
    whole, _, fraction = mantissa.lstrip("+-").partition(".")
    # Python refuses to convert a very long integer, and no exponent that matters is long.
    power = int(max(-400, min(400, float(exponent or 0))))
    return len((whole + fraction).lstrip("0")), len(fraction) - power


def is_rounded(words: Iterable[str]) -> bool:
    """Whether numbers were clearly saved with less precision than `%g` or `%f` gives.

    `%g` drops trailing zeros, so a few short numbers prove nothing.
    """
    short, fixed_point = 0, True
    for word in words:
        significant, decimals = digits(word)
        if significant >= 6 and decimals >= 5:
            return False
        short += significant < 6
        fixed_point = fixed_point and decimals >= 5 and "e" not in word.lower()
    return short >= 6 and not fixed_point


def last_places(words: Sequence[str]) -> list[float]:
    """The unit to which each number was rounded, if one format printed them all.

    Beside `0.251234`, a `0.25` has only lost its trailing zeros.
    """
    counts = [digits(word) for word in words]
    most_significant = max((significant for significant, _ in counts), default=0)
    most_decimals = max((decimals for _, decimals in counts), default=0)
    return [
        10.0 ** -max(-300, min(most_decimals, decimals + most_significant - significant))
        for significant, decimals in counts
    ]
