"""Registers the model that a user runs today, as the one to beat."""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.data.examples import spread
from espalier.evaluation.judging import TIMED_PHOTOS
from espalier.evaluation.sealing import seal
from espalier.evaluation.settings import GateSettings, ThresholdSettings
from espalier.models.foreign import read_foreign
from espalier.models.pretrained import WeightsError
from espalier.models.spec import detection_cap
from espalier.registry.index import Version
from espalier.registry.registry import Registry
from espalier.registry.releasing import IMPORTED
from espalier_edge.bundle import Bundle, Manifest
from espalier_edge.errors import InputError
from espalier_edge.files import sha256_of
from espalier_edge.latency import measure, working_predictors
from espalier_edge.profiles import LOCAL
from espalier_edge.runtimes import ONNX_FILE

_ULTRALYTICS_IOU = 0.7


def draft_of(path: Path, side: int | None, cap: int, folder: Path) -> Bundle:
    """A bundle that can be run and scored, but is not sealed."""
    try:
        foreign = read_foreign(path, side)
    except WeightsError as error:
        raise InputError(f"{path} cannot be imported: {error}") from error
    manifest = Manifest(
        recipe=IMPORTED,
        classes=foreign.classes,
        framing=foreign.framing,
        thresholds=[0.25] * len(foreign.classes),
        iou=1 if foreign.nms_free else _ULTRALYTICS_IOU,
        max_detections=cap,
        graph=hashlib.sha256(foreign.model).hexdigest()[:16],
        unsupported={"ncnn": "an imported model is not converted"},
        lineage={"file": path.name, "weights": sha256_of(path), "step": IMPORTED, "licence": "AGPL-3.0-only"},
    )
    return Bundle.write(folder, manifest, {ONNX_FILE: foreign.model})


def import_model(
    path: Path,
    side: int | None,
    trained_on: set[str],
    registry: Registry,
    dataset: Dataset,
    read_photo: Callable[[str], bytes],
    thresholds: ThresholdSettings,
    gate: GateSettings,
) -> Version:
    """It becomes champion if there is none, and else a baseline. It is tried on val; test is not read."""
    training, validation = (dataset.part(name).examples(read_photo) for name in ("train", "val"))
    with tempfile.TemporaryDirectory() as scratch:
        draft = draft_of(path, side, detection_cap(training), Path(scratch, "draft"))
        if known := [each for each in registry.index().versions if each.weights == draft.manifest.lineage["weights"]]:
            raise InputError(f"{path} is version {known[0].number} already, and a version never changes.")
        shared = [name for name in dataset.classes if name in draft.manifest.classes]
        if not shared:
            raise InputError(
                f"{path} knows {draft.manifest.classes[:20]}, and the data has {dataset.classes}. "
                "Match their names with -S data.classes.OLD=NEW."
            )
        sealed = seal(draft, Path(scratch, "sealed"), training, validation, dataset.classes, thresholds)
        scores = [row["map50"] for name, row in sealed.manifest.metrics["val"]["classes"].items() if name in shared]
        if (map50 := sum(scores) / max(len(scores), 1)) < gate.min_map50:
            raise InputError(
                f"{path} has an mAP50 of {map50:.3f} on this project's val photos, below gate.min_map50. "
                "Check that it is the right model, and give --size if it was not trained at 640 px."
            )
        ((latency, *_),) = measure(
            [working_predictors(sealed)], [each.read() for each in spread(validation, TIMED_PHOTOS)]
        )
        facts = {"metrics": sealed.manifest.metrics | {"latency": latency}, "synthetic": dataset.synthetic}
        bundle = Bundle.write(Path(scratch, "bundle"), sealed.manifest.model_copy(update=facts), sealed.contents())
        champion = registry.index().champion(LOCAL)
        decision = {
            "profile": LOCAL,
            "champion": champion and champion.bundle,
            "verdict": "undecided" if champion else "promote",
            "reason": f"Imported from {path.name}, as {'a baseline' if champion else 'the first champion'}.",
            "fit": True,
        }
        return registry.register(bundle, None, trained_on, dataset.part("test").images["photo"], decision)
