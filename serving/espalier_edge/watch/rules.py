"""Rules on counts, and when each sends an event."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from espalier_edge.errors import InputError

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
}
_FLICKER_SECONDS = 0.3
_WORDINGS = {
    r"any (.+)": r"\1 > 0",
    r"no (.+)": r"\1 == 0",
    r"more than (\d+) (.+)": r"\2 > \1",
    r"(?:fewer|less) than (\d+) (.+)": r"\2 < \1",
}
_FORM = rf"(.+?)\s*({'|'.join(_COMPARISONS)})\s*(\d+)"


@dataclass(frozen=True)
class Rule:
    text: str
    label: str
    comparison: str
    limit: int

    @classmethod
    def parse(cls, text: str) -> "Rule":
        worded = (match.expand(form) for words, form in _WORDINGS.items() if (match := _whole(words, text)))
        if not (parts := _whole(_FORM, text) or _whole(_FORM, next(worded, ""))):
            raise InputError(f"The rule `{text}` cannot be read. Write it as in `pellet > 40` or `any bone`.")
        return cls(text.strip(), parts[1], parts[2], int(parts[3]))

    def holds(self, counts: Mapping[str, int]) -> bool:
        return _COMPARISONS[self.comparison](counts[self.label], self.limit)


def _whole(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text.strip(), re.IGNORECASE)


def require_known(rules: Sequence[Rule], classes: Sequence[str]) -> None:
    for rule in rules:
        if rule.label not in classes:
            raise InputError(f"The rule `{rule.text}` names no class of the model, which has {', '.join(classes)}.")


class Alarms:
    """A rule fires when it becomes true, and again every `repeat_seconds` while it stays so, a flicker aside."""

    def __init__(self, rules: Sequence[Rule], repeat_seconds: float) -> None:
        self._rules, self._repeat_seconds = rules, repeat_seconds
        self._fired_at: dict[Rule, float] = {}
        self._held_at: dict[Rule, float] = {}

    def changes(self, counts: Mapping[str, int], seconds: float) -> Iterator[tuple[str, Rule]]:
        for rule in self._rules:
            last = self._fired_at.get(rule)
            if rule.holds(counts):
                self._held_at[rule] = seconds
                if last is None or seconds - last >= self._repeat_seconds:
                    self._fired_at[rule] = seconds
                    yield "fired", rule
            elif last is not None and seconds - self._held_at[rule] >= min(_FLICKER_SECONDS, self._repeat_seconds):
                del self._fired_at[rule]
                yield "cleared", rule
