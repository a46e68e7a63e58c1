"""Whether a challenger replaces the champion. Decides from figures alone, and reads nothing."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from espalier.evaluation.bootstrap import Estimate
from espalier.evaluation.settings import GateSettings

Verdict = Literal["promote", "reject", "undecided"]


class Contest(NamedTuple):
    """On the same photos. The summaries are those of `Matches`."""

    challenger: Mapping[str, Any]
    champion: Mapping[str, Any]
    gain: Estimate
    groups: int
    challenger_ms: float
    champion_ms: float
    shared_gain: Estimate | None = None
    """Over the classes that the champion has, if it lacks some."""


def below_floor(scores: Mapping[str, Any], settings: GateSettings) -> str | None:
    if scores["map50"] < settings.min_map50:
        return f"Its mAP50 on test, {scores['map50']:.3f}, is below the floor of {settings.min_map50:g}."
    return None if scores["recall"] else "It finds nothing on test at its thresholds."


def below_class_floors(scores: Mapping[str, Any], floors: Mapping[str, float], settings: GateSettings) -> str | None:
    short = [
        f"{name}, with AP50 {row['map50']:.2f} where the floor is {floors[name]:.2f}"
        for name, row in scores["classes"].items()
        if row["boxes"] >= settings.min_class_boxes and row["map50"] < floors.get(name, 0)
    ]
    return f"It falls short on {'; and on '.join(short)}." if short else None


def against_champion(contest: Contest, settings: GateSettings, limit_ms: float | None = None) -> tuple[Verdict, str]:
    if fault := below_class_floors(contest.challenger, _floors(contest.champion, settings), settings):
        return "reject", fault
    gain = contest.gain
    scores = f"mAP50-95 {contest.challenger['map50_95']:.3f} against {contest.champion['map50_95']:.3f}"
    times = f"{contest.challenger_ms:.1f} ms against {contest.champion_ms:.1f} ms"
    if limit_ms and contest.champion_ms > limit_ms:
        return "promote", f"It meets the limit of {limit_ms:g} ms, which the champion does not ({times}; {scores})."
    if contest.groups < settings.min_groups:
        return "undecided", (
            f"The test photos form only {contest.groups} independent groups, and {settings.min_groups} are needed to "
            f"tell a better model from a lucky one ({scores}; {times})."
        )
    scores += f", a difference of {gain.low:+.3f} to {gain.high:+.3f} with 95% confidence"
    faster = contest.challenger_ms <= contest.champion_ms * (1 - settings.min_speedup)
    if gain.low > 0 and (shared := contest.shared_gain) and shared.high < -settings.margin:
        return "undecided", (
            f"It knows new classes, but its mAP50-95 on the champion's own is {-shared.value:.3f} lower."
        )
    if gain.low > 0:
        return "promote", f"It is more accurate than the champion: {scores}."
    if faster and gain.low >= -settings.margin:
        return "promote", f"It is faster than the champion ({times}) and no less accurate: {scores}."
    if gain.high < (-settings.margin if faster else 0):
        return "reject", f"It is less accurate than the champion: {scores}."
    if not faster and gain.high <= settings.margin:
        return "reject", f"It is neither clearly faster than the champion ({times}) nor more accurate: {scores}."
    doubt = "faster, but may be less accurate" if faster else "not clearly faster, and may or may not be more accurate"
    return "undecided", f"It is {doubt}: {scores}; {times}. More test photos would tell."


def _floors(champion: Mapping[str, Any], settings: GateSettings) -> dict[str, float]:
    """A class that the champion hardly finds sets none."""
    found = {name: row["map50"] for name, row in champion["classes"].items() if row["map50"] > settings.class_drop}
    own = {name: max(score - settings.class_drop, score / 2) for name, score in found.items()}
    return {name: max(own.get(name, 0), settings.class_floors.get(name, 0)) for name in champion["classes"]}
