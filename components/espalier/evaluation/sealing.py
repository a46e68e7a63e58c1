"""Makes an exported network ready for a device: its thresholds, its self-test and its reference, all from val."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from espalier.data.examples import Example, spread
from espalier.evaluation.metrics import Matches
from espalier.evaluation.scoring import Scoring
from espalier.evaluation.settings import ThresholdSettings
from espalier.evaluation.thresholds import CHOICES, fit_thresholds
from espalier.parallel import thread_map
from espalier.training.images import decode_images
from espalier_edge.boxes import Detections
from espalier_edge.bundle import SELF_TEST_FILE, Bundle
from espalier_edge.drift import Traits, reference_of, traits_of
from espalier_edge.latency import usable_runtimes
from espalier_edge.photos import encode
from espalier_edge.predictor import Predictor
from espalier_edge.runtimes import RuntimeName

_PHOTOS_IN_OTHER_RUNTIMES, _PHOTOS_IN_REFERENCE = 64, 300
_MOST_RUNTIME_LOSS = 0.02
_UNFITTED_THRESHOLD = 0.25


def seal(
    draft: Bundle,
    path: Path,
    training: Sequence[Example],
    validation: Sequence[Example],
    classes: list[str],
    settings: ThresholdSettings,
) -> Bundle:
    scoring, manifest = Scoring(draft, validation, classes), draft.manifest
    settled = scoring.reported([CHOICES[0]] * len(manifest.classes))
    fitted = fit_thresholds(Matches(validation, settled, classes), settings)
    thresholds = [fitted.get(name, _UNFITTED_THRESHOLD) for name in manifest.classes]

    photo = _self_test_photo(draft, training)
    predictor = scoring.predictor
    expected = predictor.described(predictor.claims(predictor.decode(photo), np.array(thresholds, np.float32)))
    scores = scoring.summary(thresholds)
    missed = [
        name
        for name, row in scores["classes"].items()
        if fitted[name] <= CHOICES[0] and row["recall"] < (settings.recall_of(name) or 0)
    ]
    manifest = manifest.model_copy(
        update={
            "thresholds": thresholds,
            "self_test": expected,
            "reference": _reference(predictor, validation, scoring.reported(thresholds)),
            "metrics": manifest.metrics | {"val": scores, "missed_recall": missed},
        }
    )
    files = draft.contents() | {SELF_TEST_FILE: photo}
    with tempfile.TemporaryDirectory() as scratch:
        per_runtime, faults = _in_each_runtime(Bundle.write(Path(scratch, "bundle"), manifest, files), scoring)
    verified = {"unsupported": manifest.unsupported | faults, "metrics": manifest.metrics | {"runtimes": per_runtime}}
    return Bundle.write(path, manifest.model_copy(update=verified), files)


def _self_test_photo(draft: Bundle, training: Sequence[Example]) -> bytes:
    """The network's view of a training photo with a usual number of objects."""
    labelled = sorted((example for example in training if len(example.xyxy)), key=lambda example: len(example.xyxy))
    images = decode_images([labelled[len(labelled) // 2]], draft.manifest.framing)
    return encode(images.read(np.diff(images.offsets).argmax())[0], "PNG")


def _reference(predictor: Predictor, examples: Sequence[Example], found: list[Detections]) -> dict[str, list[float]]:
    def traits(row: int) -> Traits:
        photo = predictor.decode(examples[row].read())
        return traits_of(photo, predictor.manifest.framing, found[row].scores.tolist())

    return reference_of(thread_map(traits, spread(range(len(examples)), _PHOTOS_IN_REFERENCE)))


def _in_each_runtime(bundle: Bundle, scoring: Scoring) -> tuple[dict[str, float], dict[RuntimeName, str]]:
    """mAP50-95 on some of val. A runtime that falls short there, or fails the self-test, is barred from the bundle."""
    rows = set(spread(range(len(scoring.examples)), _PHOTOS_IN_OTHER_RUNTIMES))
    sample = scoring.only(row in rows for row in range(len(scoring.examples)))
    scores = {"onnxruntime": sample.matches.mean_average_precision()["map50_95"]}
    faults: dict[RuntimeName, str] = {}
    for name in [name for name in usable_runtimes(bundle) if name != "onnxruntime"]:
        try:
            own = Scoring(bundle, sample.examples, sample.classes, name)
        except RuntimeError:
            faults[name] = "it does not load"
            continue
        scores[name] = own.matches.mean_average_precision()["map50_95"]
        if (loss := scores["onnxruntime"] - scores[name]) > _MOST_RUNTIME_LOSS:
            faults[name] = f"it loses {loss:.3f} mAP50-95 there"
        elif not own.predictor.passes_self_test():
            faults[name] = "it fails its self-test there"
    return scores, faults
