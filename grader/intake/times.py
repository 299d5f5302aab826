"""Times of hand-in, as course systems and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Literal

Order = Literal["%m/%d", "%d/%m"]
ORDERS: tuple[Order, ...] = ("%m/%d", "%d/%m")

_PARTS = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<date>.+?)(?:,? at |,? |T)"
    r"(?P<clock>\d\d?:\d\d)(?P<seconds>:\d\d)?(?:[.,](?P<fraction>\d+))? ?(?P<half>[ap]m)?"
    r" ?(?:(?P<utc>z|utc|gmt)|(?:utc|gmt)?(?P<hours>[+-]\d\d):?(?P<minutes>\d\d)?)?",
    re.IGNORECASE,
)
_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y")


def parse_time(text: str, order: Order | None = None) -> datetime | None:
    """None if it is not a date with a time of day. `order` says how to read 10/11/2026."""
    parts = _PARTS.fullmatch(" ".join(text.split()))
    day = parts and _parse_date(parts["date"].replace(",", ""), order)
    if not parts or not day:
        return None
    clock = f"{parts['clock']}{parts['seconds'] or ':00'}.{(parts['fraction'] or '0')[:6]}"
    offset = "Z" if parts["utc"] else parts["hours"] and parts["hours"] + (parts["minutes"] or "00")
    form = ("%I:%M:%S.%f%p" if parts["half"] else "%H:%M:%S.%f") + ("%z" if offset else "")
    try:
        time = datetime.strptime(clock + (parts["half"] or "") + (offset or ""), form)
    except ValueError:
        return None
    return datetime.combine(day, time.timetz())


@cache
def _parse_date(text: str, order: Order | None) -> datetime | None:
    # strptime keeps only a few compiled forms, so the slow tries are made once a date.
    for form in (*_DATES, *((f"{order}/%Y", f"{order}/%y") if order else ())):
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None
