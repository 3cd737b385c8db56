"""Dates as people write them, to ISO 8601 at the precision that they were given."""

import re
from datetime import date

MONTHS = ["january", "february", "march", "april", "may", "june", "july", "august", "september", "october"]
MONTHS += ["november", "december"]
SEASONS = ("spring", "summer", "autumn", "fall", "winter")
BLANK = ("", "na", "n/a", "nan", "nat", "none", "null", "-", "n.d.", "nd", "unknown", "#n/a", "in press")
CLOCK = re.compile(r"(?:t|,?\s+)\d{1,2}:\d\d.*$")
YEAR_LAST = re.compile(r"(\d{1,2})([-/.])\s?(\d{1,2})\2\s?(\d{4}|\d\d)")


def parse_dates(texts: list[str]) -> tuple[dict[str, str | None], dict[str, str]]:
    """The distinct date texts of one file: what each means, and what is wrong with the others."""
    cleaned = {text: CLOCK.sub("", text.strip().lstrip("'").lower()) for text in texts}
    numeric = [match for text in cleaned.values() if (match := YEAR_LAST.fullmatch(text))]
    # One date such as 25/03/2020 settles the order for its whole file.
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in numeric)
    month_first = any(int(match[3]) > 12 for match in numeric)
    order = None if day_first == month_first else day_first
    parsed, wrong = {}, {}
    for text, clean in cleaned.items():
        try:
            parsed[text] = None if clean in BLANK else _iso(_parts(clean, order))
        except ValueError as error:
            cause = error.args[0] if isinstance(error, _AmbiguousError) else "is not a date"
            wrong[text] = f"date {text[:40]!r} {cause}; write it as YYYY-MM-DD, YYYY-MM or YYYY"
    return parsed, wrong


class _AmbiguousError(ValueError):
    pass


def _parts(text: str, day_first: bool | None) -> list[int]:
    if match := re.fullmatch(r"(\d{4})(?:[.,]0+)?|(\d{4})(\d\d)(\d\d)", text):
        return [int(part) for part in match.groups() if part]
    if match := YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), match[4]
        if len(year) == 2:
            raise _AmbiguousError("has a two-digit year")
        if day_first is None and first != second:
            raise _AmbiguousError("could have its day or its month first")
        return [int(year), second, first] if day_first else [int(year), first, second]
    numbers = re.findall(r"\d+", text)
    years = [number for number in numbers if len(number) == 4]
    words = re.findall(r"[a-z]{3,}", text)
    months = [at + 1 for word in words for at, month in enumerate(MONTHS) if month.startswith(word)]
    rest = [int(number) for number in numbers if len(number) != 4]
    if len(years) != 1 or (words and not months and words[0] not in SEASONS):
        raise ValueError(text)
    return [int(years[0]), *months[:1], *rest]


def _iso(parts: list[int]) -> str:
    if len(parts) > 3 or not 1000 <= parts[0] <= 2999:
        raise ValueError(parts)
    year, month, day = [*parts, 1, 1][:3]
    return date(year, month, day).isoformat()[: 1 + 3 * len(parts)]
