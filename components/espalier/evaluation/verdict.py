"""Whether a challenger replaces the champion. Decides from figures alone, and reads nothing."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from espalier.evaluation.bootstrap import Estimate
from espalier.evaluation.settings import GateSettings

Verdict = Literal["promote", "reject", "undecided"]

BY_HAND = "To use it all the same, run `espalier registry promote`."


class Contest(NamedTuple):
    """On the same photos. The summaries are those of `Matches`."""

    challenger: Mapping[str, Any]
    champion: Mapping[str, Any]
    gain: Estimate
    groups: int
    challenger_ms: float
    champion_ms: float


def below_floor(scores: Mapping[str, Any], settings: GateSettings) -> str | None:
    if scores["map50"] < settings.min_map50:
        return f"Its mAP50 on test, {scores['map50']:.3f}, is below the floor of {settings.min_map50:g}."
    return None if scores["recall"] else "It finds nothing on test at its thresholds."


def against_champion(contest: Contest, settings: GateSettings) -> tuple[Verdict, str]:
    if lost := _classes_below_floor(contest, settings):
        return "reject", f"It falls short on {'; and on '.join(lost)}."
    gain = contest.gain
    scores = f"mAP50-95 {contest.challenger['map50_95']:.3f} against {contest.champion['map50_95']:.3f}"
    times = f"{contest.challenger_ms:.1f} ms against {contest.champion_ms:.1f} ms"
    if contest.groups < settings.min_groups:
        return "undecided", (
            f"The test photos form only {contest.groups} independent groups, and {settings.min_groups} are needed to "
            f"tell a better model from a lucky one ({scores}; {times}). {BY_HAND}"
        )
    scores += f", a difference of {gain.low:+.3f} to {gain.high:+.3f} with 95% confidence"
    faster = contest.challenger_ms <= contest.champion_ms * (1 - settings.min_speedup)
    if gain.low > 0:
        return "promote", f"It is more accurate than the champion: {scores}."
    if faster and gain.low >= -settings.margin:
        return "promote", f"It is faster than the champion ({times}) and no less accurate: {scores}."
    if gain.high < (-settings.margin if faster else 0):
        return "reject", f"It is less accurate than the champion: {scores}."
    if not faster and gain.high <= settings.margin:
        return "reject", f"It is neither clearly faster than the champion ({times}) nor more accurate: {scores}."
    doubt = "faster, but may be less accurate" if faster else "not clearly faster, and may or may not be more accurate"
    return "undecided", f"It is {doubt}: {scores}; {times}. More test photos would tell. {BY_HAND}"


def _classes_below_floor(contest: Contest, settings: GateSettings) -> list[str]:
    lost = []
    for name, ours in contest.challenger["classes"].items():
        theirs = contest.champion["classes"][name]["map50"]
        floor = max(theirs - settings.class_drop, theirs / 2, settings.class_floors.get(name, 0))
        # Where neither model finds a class, half of next to nothing is no floor.
        judged = ours["boxes"] >= settings.min_class_boxes and (
            theirs > settings.class_drop or name in settings.class_floors
        )
        if judged and ours["map50"] < floor:
            lost.append(f"{name}, with AP50 {ours['map50']:.2f} where the floor is {floor:.2f}")
    return lost
