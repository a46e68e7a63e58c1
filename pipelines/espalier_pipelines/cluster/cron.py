"""Cron expressions. Kubeflow's have a sixth field, for seconds, in front; its client checks none."""

import re

from espalier_edge.errors import InputError

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"]
_FIELDS: list[tuple[str, int, int, list[str]]] = [
    ("second", 0, 59, []),
    ("minute", 0, 59, []),
    ("hour", 0, 23, []),
    ("day of the month", 1, 31, []),
    ("month", 1, 12, _MONTHS),
    ("day of the week", 0, 7, _DAYS),
]
_NICKNAMES = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}
_LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


def kubeflow_cron(text: str) -> str:
    """From five fields or six."""
    fields = _NICKNAMES.get(text.strip().lower(), text).lower().split()
    fields = ["0", *fields] if len(fields) == len(_FIELDS) - 1 else fields
    try:
        if len(fields) != len(_FIELDS):
            raise ValueError("it must have five fields")
        *_, days, months, weekdays = (_values(field, *kind) for field, kind in zip(fields, _FIELDS, strict=True))
        if fields[-1] in "*?" and min(days) > max(_LONGEST_MONTHS[month - 1] for month in months):
            raise ValueError("that day never comes")
    except ValueError as error:
        raise InputError(f"`{text}` is not a schedule: {error}. `0 2 * * *` is every night at 02:00 UTC.") from error
    if "7" in fields[-1]:  # Kubeflow knows Sunday only as 0
        fields[-1] = ",".join(map(str, sorted({day % 7 for day in weekdays})))
    return " ".join(fields)


def _values(field: str, what: str, least: int, most: int, names: list[str]) -> set[int]:
    def number(word: str) -> int:
        value = least + names.index(word) if word in names else int(word) if word.isdigit() else -1
        if not least <= value <= most:
            raise ValueError(f"the {what} must be from {least} to {most}, not {word}")
        return value

    values: set[int] = set()
    for item in field.split(","):
        if not (parts := re.fullmatch(r"(?:[*?]|(\w+)(?:-(\w+))?)(?:/([1-9]\d?))?", item, re.ASCII)):
            raise ValueError(f"the {what}, {item}, cannot be read")
        start = number(parts[1]) if parts[1] else least
        end = number(parts[2]) if parts[2] else most if parts[3] or not parts[1] else start
        if start > end:
            raise ValueError(f"the range {item} runs backwards")
        values |= set(range(start, end + 1, int(parts[3] or 1)))
    return values
