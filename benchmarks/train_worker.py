"""One run for train_speed.py. With `epochs` it trains and scores; without, it times steps after warming up."""

import itertools
import json
import os
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import torch

from espalier.data.examples import Example
from espalier.data.ingest.reading import read_sources
from espalier.data.settings import DataSettings
from espalier.data.sources.opening import open_source
from espalier.models.designs import DESIGNS
from espalier.models.spec import Spec, detection_cap
from espalier.training.settings import AugmentSettings, TrainSettings
from espalier_edge.views import Framing
from peer import TRAINING, stock_model

JOB = json.loads(sys.argv[1])
WORK = Path(JOB["work"])
ON_CARD = JOB["device"] == "cuda"
SECONDS = 6 if ON_CARD else 12
# On a card: more than the peer's workers queue up, and enough for us to meet, compile and capture each label length.
WARM_UP_STEPS = 100 if ON_CARD else 8
STEPS_BEFORE_TURN = 4


def wait_for_turn() -> None:
    signal.raise_signal(signal.SIGSTOP)


def load() -> tuple[dict[str, list[Example]], list[str], Spec]:
    reading = read_sources([open_source(str(WORK / "data"))], DataSettings())
    dataset = reading.dataset
    parts = {
        name: dataset.where(dataset.images["supplied_split"] == name).examples(reading.read_photo)
        for name in ("train", "val", "test")
    }
    # Square, as ultralytics trains.
    framing = Framing(width=JOB["size"], height=JOB["size"])
    return (
        parts,
        dataset.classes,
        Spec(recipe="yolo11n", framing=framing, iou=0.6, max_detections=detection_cap(parts["train"])),
    )


def scores(detector: torch.nn.Module) -> dict[str, float]:
    from espalier.training.device import Compute
    from espalier.training.validation import Validator

    parts, classes, spec = load()
    compute = Compute.chosen_by(TrainSettings(device=JOB["device"], precision="float32"))
    detector = detector.to(compute.device)
    return {
        name: Validator(parts[name], classes, spec).score(detector, compute, 16)["map50_95"] for name in ("val", "test")
    }


def ours() -> dict[str, float]:
    from espalier.models.detector import Detector
    from espalier.training.images import decode_images
    from espalier.training.loop import Observer, fit
    from espalier.training.snapshots import Snapshots
    from espalier.training.timing import timed_step
    from espalier.training.trainer import Trainer
    from espalier.training.validation import Validator

    parts, classes, spec = load()
    length = {"epochs": JOB["epochs"], "patience": None} if "epochs" in JOB else {"steps": 10**7}
    settings = TrainSettings(batch=JOB["batch"], device=JOB["device"], **length, **JOB["mode"])
    torch.manual_seed(0)
    detectors = [Detector("yolo11n", len(classes)) for _ in range(JOB.get("candidates", 1))]
    trainer = Trainer(detectors, decode_images(parts["train"], spec.framing), settings, AugmentSettings())
    if "epochs" not in JOB:
        timed_step(trainer, 0, WARM_UP_STEPS)
        wait_for_turn()
        return {
            "images_per_second": JOB["batch"] / timed_step(trainer, SECONDS, WARM_UP_STEPS),
            "finished_at": time.time(),
        }
    snapshots = Snapshots(WORK / "resume", 60)
    snapshots.discard()
    fitted = fit(trainer, Validator(parts["val"], classes, spec), Observer(), snapshots)
    return {"finished_at": time.time(), **scores(fitted[0].detector)}


class EnoughError(Exception):
    """The steps have been timed."""


def with_long_epochs() -> Path:
    """Short epochs would time the peer on part-filled batches, and with fewer workers."""
    from ultralytics.utils import YAML

    description, own = YAML.load(WORK / "data" / "data.yaml"), Path(tempfile.mkdtemp(dir=WORK))
    shutil.copytree(WORK / "data", own, copy_function=os.link, dirs_exist_ok=True)  # each writes a cache of labels
    photos = itertools.cycle(sorted((own / description["train"]).iterdir()))
    (own / "timed.list").write_text("\n".join(map(str, itertools.islice(photos, 1024))))
    YAML.save(own / "timed.yaml", description | {"path": str(own), "train": "timed.list"})
    return own / "timed.yaml"


def peer() -> dict[str, float]:
    model, whole = stock_model("yolo11n.yaml", WORK, ON_CARD), "epochs" in JOB

    def validate_as_seldom_as_ours(trainer: object) -> None:
        trainer.args.val = trainer.args.save = whole and (trainer.epoch + 1) % JOB["validate_every"] == 0

    model.add_callback("on_train_epoch_start", validate_as_seldom_as_ours)
    step_ends, untimed = [], STEPS_BEFORE_TURN + WARM_UP_STEPS

    def note_step(_trainer: object) -> None:
        step_ends.append(time.perf_counter())  # it has just printed its losses, so the card is done
        if len(step_ends) == STEPS_BEFORE_TURN:
            wait_for_turn()
        if len(step_ends) > untimed and step_ends[-1] - step_ends[untimed - 1] > SECONDS:
            raise EnoughError

    if not whole:
        model.add_callback("on_train_batch_end", note_step)
    try:
        model.train(
            data=WORK / "data" / "data.yaml" if whole else with_long_epochs(),
            project=WORK / "runs",
            name=str(os.getpid()),
            exist_ok=True,
            imgsz=JOB["size"],
            batch=JOB["batch"],
            device=JOB["device"],
            epochs=JOB.get("epochs", 500),
            **TRAINING,
            patience=0,
            # Left to itself, it takes a slower optimiser for the many epochs that a timing asks for.
            optimizer="auto" if whole else "AdamW",
            **JOB["mode"],
        )
    except EnoughError:
        started, *timed = step_ends[untimed - 1 :]
        return {"images_per_second": JOB["batch"] * len(timed) / (timed[-1] - started), "finished_at": time.time()}
    finished_at = time.time()
    from espalier.models.pretrained import from_ultralytics

    return {"finished_at": finished_at, **scores(from_ultralytics(model.trainer.best, DESIGNS["yolo11n"], load()[1]))}


if __name__ == "__main__":
    (WORK / "result.json").write_text(json.dumps({"ours": ours, "peer": peer}[JOB["side"]]()))
