"""Whether a challenger replaces the champion. Decides from figures alone, and reads nothing."""

from typing import Literal, NamedTuple

from espalier.evaluation.settings import GateSettings

Verdict = Literal["promote", "reject", "undecided"]


class Standing(NamedTuple):
    map50_95: float
    latency_ms: float


def against_floor(map50: float, settings: GateSettings) -> tuple[Verdict, str]:
    passes = map50 >= settings.min_map50
    reason = (
        f"Its mAP50 on test, {map50:.3f}, {'reaches' if passes else 'is below'} the floor of {settings.min_map50:g}."
    )
    return "promote" if passes else "reject", reason


def against_champion(challenger: Standing, champion: Standing, settings: GateSettings) -> tuple[Verdict, str]:
    gain = challenger.map50_95 - champion.map50_95
    scores = f"mAP50-95 {challenger.map50_95:.3f} against {champion.map50_95:.3f} on the same photos"
    times = f"{challenger.latency_ms:.1f} ms against {champion.latency_ms:.1f} ms"
    if gain > settings.margin:
        return "promote", f"It is more accurate than the champion: {scores}."
    if gain < -settings.margin:
        return "reject", f"It is less accurate than the champion: {scores}."
    if challenger.latency_ms <= champion.latency_ms * (1 - settings.min_speedup):
        return "promote", f"It is as accurate as the champion ({scores}) and faster: {times}."
    return "reject", f"It is as accurate as the champion ({scores}) but not clearly faster: {times}."
