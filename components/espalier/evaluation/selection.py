"""Which candidate wins. Decides from the leaderboard alone."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from espalier.evaluation.leaderboard import Leaderboard, figures_of
from espalier.evaluation.settings import SelectSettings
from espalier.evaluation.weighted_score import weighted_scores
from espalier.search.settings import BASELINE

# Less than this is within a timing's noise.
_INT8_AT_MOST = 0.95
# A class is lost with under half of another candidate's AP50, and at least this much less.
_LOST_AP50, _LEAST_CLASS_BOXES = 0.2, 20


class Choice(NamedTuple):
    name: str
    reason: str


def _contenders(rows: Leaderboard) -> tuple[Leaderboard, dict[str, str]]:
    """Those timed rows that compete, and those that lost a class. Any that only noise could favour do not compete:
    the worse of two with one graph, and INT8 that is not faster than its float model."""
    blind = _having_lost_a_class(rows)
    timed = {name: row for name, row in rows.items() if name not in blind}
    best_of_graph = {row["graph"]: name for name, row in sorted(timed.items(), key=lambda item: _accuracy(item[1]))}

    def pays(row: Mapping[str, Any]) -> bool:
        if row["precision"] == "float32":
            return True
        twins = [each for each in timed.values() if (each["recipe"], each["step"]) == (row["recipe"], row["after"])]
        return all(_milliseconds(row) <= _INT8_AT_MOST * _milliseconds(twin) for twin in twins)

    return {name: row for name, row in timed.items() if best_of_graph[row["graph"]] == name and pays(row)}, blind


def front_of(leaderboard: Leaderboard) -> list[str]:
    """Those that no other beats in both accuracy and latency, the fastest first."""
    rows, front = _contenders(_timed(leaderboard))[0], list[str]()
    for name in sorted(rows, key=lambda name: (_milliseconds(rows[name]), -_accuracy(rows[name]))):
        if not front or _accuracy(rows[name]) > _accuracy(rows[front[-1]]):
            front.append(name)
    return front


def choose(leaderboard: Leaderboard, settings: SelectSettings, limit_ms: float | None) -> Choice:
    rows = _timed(leaderboard, limit_ms)
    if not rows:
        fastest = _fastest(_contenders(_timed(leaderboard))[0])
        return Choice(fastest, f"No candidate meets the limit of {limit_ms:g} ms; it is the fastest.")
    rows, blind = _contenders(rows)
    name, reason = _best_of(rows, leaderboard, settings, f" within {limit_ms:g} ms" if limit_ms else "")
    left_out = "".join(f" {each} is left out, as it finds far less of {label!r}." for each, label in blind.items())
    return Choice(name, reason + left_out)


def _timed(leaderboard: Leaderboard, limit_ms: float | None = None) -> Leaderboard:
    rows = {name: row for name, row in leaderboard.items() if "latency" in row}
    return {name: row for name, row in rows.items() if not limit_ms or _milliseconds(row) <= limit_ms}


def _having_lost_a_class(rows: Leaderboard) -> dict[str, str]:
    """With the class, which a mean over the classes can hide. If that is all of them, none is singled out."""
    lost = {}
    for name, row in rows.items():
        for label, own in row["val"]["classes"].items():
            best = max(other["val"]["classes"][label]["map50"] for other in rows.values())
            if own["boxes"] >= _LEAST_CLASS_BOXES and own["map50"] < min(best / 2, best - _LOST_AP50):
                lost[name] = label
    return lost if len(lost) < len(rows) else {}


def _best_of(rows: Leaderboard, leaderboard: Leaderboard, settings: SelectSettings, within: str) -> Choice:
    best = max(rows, key=lambda name: _accuracy(rows[name]))
    if settings.by == "accuracy":
        return Choice(best, f"It is the most accurate candidate on val{within}.")
    if settings.by == "weighted_score":
        scores = dict(zip(rows, weighted_scores([figures_of(row) for row in rows.values()]), strict=True))
        return Choice(max(scores, key=scores.__getitem__), f"It has the best weighted score on val{within}.")
    stock = _accuracy(leaderboard[BASELINE]) if "val" in leaderboard.get(BASELINE, {}) else 0
    least = max(_accuracy(rows[best]) - settings.margin, min(stock, _accuracy(rows[best])))
    return Choice(
        _fastest({name: row for name, row in rows.items() if _accuracy(row) >= least}),
        f"It is the fastest candidate{within} with an mAP50-95 on val of {least:.3f} or more.",
    )


def _fastest(rows: Leaderboard) -> str:
    return min(rows, key=lambda name: _milliseconds(rows[name]))


def _accuracy(row: Mapping[str, Any]) -> float:
    return float(row["val"]["map50_95"])


def _milliseconds(row: Mapping[str, Any]) -> float:
    return float(row["latency"]["median_ms"])
