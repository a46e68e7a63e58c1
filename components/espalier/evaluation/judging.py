"""The gate: a challenger, the champion and the baselines, all scored on the same test photos."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from espalier.data.dataset import Dataset
from espalier.data.examples import spread
from espalier.evaluation.bootstrap import Bootstrap
from espalier.evaluation.metrics import counts_in
from espalier.evaluation.scoring import Scoring
from espalier.evaluation.settings import GateSettings
from espalier.evaluation.verdict import Contest, Verdict, against_champion, below_class_floors, below_floor
from espalier_edge.agent.protocol import Comparison
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.latency import Latency, measure, working_predictors
from espalier_edge.runtimes import ONNX_FILE

CHAMPION = "champion"
TIMED_PHOTOS = 10

_SMALLER = "A higher search.speedup brings smaller candidates."


@dataclass(frozen=True)
class Entrant:
    bundle: Bundle
    trained_on: set[str]
    known_photos: set[str] | None = None
    """The test photos of its own day."""


@dataclass(frozen=True)
class Gate:
    settings: GateSettings
    test: Dataset
    read_photo: Callable[[str], bytes]
    limit_ms: float | None = None
    device: Mapping[str, Latency] | None = None
    """A device's profile. Without one, the models are timed here."""

    def judge(self, challenger: Entrant, rivals: Mapping[str, Entrant]) -> dict[str, Any]:
        """One of the rivals may be the `CHAMPION`. The others are only reported."""
        if unknown := self.settings.class_floors.keys() - set(self.test.classes):
            raise InputError(f"gate.class_floors names {sorted(unknown)}, but the classes are {self.test.classes}.")
        try:
            working_predictors(challenger.bundle, only="onnxruntime")
        except InputError as error:
            raise InputError(f"The winner cannot be judged: {error}") from error
        ours = self._scoring(challenger)
        scores, bootstrap = ours.summary(), self._bootstrap(self.test)
        latency, *latencies = self._latencies([challenger, *rivals.values()])
        contests, records = {}, {}
        for (name, rival), own_latency in zip(rivals.items(), latencies, strict=True):
            if compared := self._compare(ours, challenger, rival, latency, own_latency):
                contests[name], records[name] = compared
        verdict, reason = self._verdict(challenger, scores, latency, rivals.get(CHAMPION), contests.get(CHAMPION))
        return {
            "verdict": verdict,
            "reason": reason,
            "fit": not below_floor(scores, self.settings),
            "test": scores,
            "interval": bootstrap.around(scores["map50_95"], bootstrap.resampled(ours.matches))[1:],
            "test_photos": len(self.test.images),
            "test_groups": bootstrap.labelled_groups,
            "latency": latency,
            "rivals": records,
        }

    def _verdict(
        self,
        challenger: Entrant,
        scores: dict[str, Any],
        latency: Latency,
        champion: Entrant | None,
        contest: Contest | None,
    ) -> tuple[Verdict, str]:
        settings, ours = self.settings, challenger.bundle.manifest
        if fault := below_floor(scores, settings) or below_class_floors(scores, settings.class_floors, settings):
            return "reject", fault
        if self.limit_ms and latency["median_ms"] > self.limit_ms:
            return (
                "reject",
                f"It takes {latency['median_ms']:.1f} ms, over the limit of {self.limit_ms:g} ms. {_SMALLER}",
            )
        if missed := ours.metrics.get("missed_recall"):
            return "undecided", f"No threshold reaches the recall that is asked for {', '.join(missed)}."
        if not champion:
            floor = f"its mAP50 on test, {scores['map50']:.3f}, reaches the floor of {self.settings.min_map50:g}"
            return "promote", f"There is no champion to beat, and {floor}."
        theirs = champion.bundle.manifest
        if dropped := [name for name in theirs.classes if name not in ours.classes and "data" in theirs.lineage]:
            return "undecided", f"The data no longer has {', '.join(dropped)}, which the champion finds."
        if (ours.files[ONNX_FILE], ours.classes, ours.iou) == (theirs.files[ONNX_FILE], theirs.classes, theirs.iou):
            if ours.thresholds == theirs.thresholds:
                return "reject", "It is the same model as the champion."
            return "undecided", "It is the champion's network with other thresholds."
        if not contest:
            return "undecided", "The champion trained on every labelled test photo, so no test is fair."
        verdict, reason = against_champion(contest, settings, self.limit_ms)
        if verdict != "promote" and not champion.trained_on:
            reason += " The imported champion's training photos are unknown, and any among these flatter it."
        return verdict, reason

    def _compare(
        self, ours: Scoring, challenger: Entrant, rival: Entrant, latency: Latency, rival_latency: Latency
    ) -> tuple[Contest, dict[str, Any]] | None:
        """Without any group that either has trained on."""
        images = self.test.images
        seen = images["photo"].isin(challenger.trained_on | rival.trained_on)
        unseen = ~images["group"].isin(images.loc[seen, "group"])
        fair = self.test.where(unseen)
        if fair.boxes.empty:
            return None
        pair = ours.only(unseen), self._scoring(rival).only(unseen)
        bootstrap, (mine, theirs) = self._bootstrap(fair), (each.summary() for each in pair)
        my_samples, their_samples = (bootstrap.resampled(each.matches) for each in pair)
        gain = bootstrap.around(mine["map50_95"] - theirs["map50_95"], my_samples - their_samples)
        shared = [name for name in mine["classes"] if name in rival.bundle.manifest.classes]
        shared_gain = None
        if 0 < len(shared) < len(mine["classes"]):
            gains = [mine["classes"][name]["map50_95"] - theirs["classes"][name]["map50_95"] for name in shared]
            samples = np.subtract(*(bootstrap.resampled(each.matches, shared) for each in pair))
            shared_gain = bootstrap.around(float(np.mean(gains)), samples)
        times = latency["median_ms"], rival_latency["median_ms"]
        record = {
            "bundle": rival.bundle.hash,
            "recipe": rival.bundle.manifest.recipe,
            "steps": rival.bundle.manifest.lineage.get("training", {}).get("steps"),
            "photos": len(fair.images),
            "test": {name: value for name, value in theirs.items() if isinstance(value, float)},
            "interval": bootstrap.around(theirs["map50_95"], their_samples)[1:],
            "gain": gain._asdict(),
            "latency": rival_latency,
            "count_gap": _count_gap(*pair),
            "slowdown": times[0] / times[1],
        }
        new = ~fair.images["photo"].isin(rival.known_photos or fair.images["photo"])
        if not fair.where(new).boxes.empty:
            accuracies = (each.only(new).matches.mean_average_precision()["map50_95"] for each in pair)
            record["new_photos"] = {"photos": int(new.sum())} | dict(zip(("ours", "theirs"), accuracies, strict=True))
        return Contest(mine, theirs, gain, bootstrap.labelled_groups, times[0], times[1], shared_gain), record

    def _scoring(self, entrant: Entrant) -> Scoring:
        return Scoring(entrant.bundle, self.test.examples(self.read_photo), self.test.classes)

    def _bootstrap(self, photos: Dataset) -> Bootstrap:
        return Bootstrap(photos.images["group"], np.bincount(photos.boxes["image"], minlength=len(photos.images)))

    def _latencies(self, entrants: list[Entrant]) -> list[Latency]:
        manifests = [entrant.bundle.manifest for entrant in entrants]
        if self.device is not None or len(entrants) == 1:
            return [(self.device or {}).get(each.graph) or each.metrics["latency"] for each in manifests]
        photos = [example.read() for example in spread(self.test.examples(self.read_photo), TIMED_PHOTOS)]
        return [own[0] for own in measure([working_predictors(entrant.bundle) for entrant in entrants], photos)]


def _count_gap(*pair: Scoring) -> float:
    """As a device will measure it on the line."""
    classes, comparison = pair[0].classes, Comparison()
    shared = [n for n, name in enumerate(classes) if all(name in each.predictor.manifest.classes for each in pair)]
    for counts in zip(*(counts_in(each.reported(), len(classes)) for each in pair), strict=True):
        comparison = comparison.with_frame(*({classes[n]: int(own[n]) for n in shared} for own in counts))
    return comparison.count_gap
