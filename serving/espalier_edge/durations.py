"""Lengths of time, as people type them."""

import re

from espalier_edge.errors import InputError

_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1}
_PART = r"(\d+(?:\.\d+)?)\s*(h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\s*"


def parse_duration(text: str, option: str = "--budget") -> float:
    parts = re.findall(_PART, text.lower()) if re.fullmatch(rf"\s*({_PART})+", text.lower()) else []
    seconds = sum(float(amount) * _UNIT_SECONDS[unit[0]] for amount, unit in parts)
    if not seconds:
        raise InputError(f"{option} {text} is not a length of time. Write it with units: 90s, 15m or 1h30m.")
    return seconds
