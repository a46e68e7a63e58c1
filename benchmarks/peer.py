"""Ultralytics at its best, offline."""

import math
import os
import time
from itertools import pairwise
from pathlib import Path

import pandas as pd
import torch

from espalier_edge.hardware import usable_cores

TRAINING = {"workers": usable_cores(), "cache": "ram", "pretrained": False, "deterministic": False, "plots": False}
LEAST_EPOCHS, LEAST_SECONDS = 100, 3600
TRIAL_EPOCHS, TRIAL_SECONDS = 6, 80


def stock_model(source: str | Path, work: Path, on_card: bool):
    # A stand-in for the font that it would otherwise download; nothing is plotted.
    os.environ["YOLO_CONFIG_DIR"] = str(work)
    (work / "Ultralytics").mkdir(exist_ok=True)
    for font in ("Arial.ttf", "Arial.Unicode.ttf"):
        (work / "Ultralytics" / font).touch()
    from ultralytics import YOLO, settings
    from ultralytics.engine import trainer as stock_trainer

    # Its test of mixed precision downloads a model, and that time is not training's.
    stock_trainer.check_amp = lambda _model: on_card
    settings.update(dict.fromkeys(("sync", "dvc", "mlflow"), False))

    def give_it_everything(_trainer: object) -> None:
        torch.backends.cudnn.benchmark = True
        if not on_card:
            torch.set_num_threads(usable_cores())  # by itself it leaves one core idle

    model = YOLO(source, task="detect")
    model.add_callback("on_train_start", give_it_everything)
    return model


def trained_peer(name: str, side: int, work: Path) -> Path:
    """On `work/yolo`, once, for 100 epochs or an hour's worth if that is more."""
    on_card, run = torch.cuda.is_available(), work / "peers" / f"{name}-{side}"
    best, last, done = run / "weights" / "best.pt", run / "weights" / "last.pt", run / "done"
    options = {"data": work / "yolo" / "data.yaml", "imgsz": side, "project": run.parent, "exist_ok": True, **TRAINING}
    if last.exists() and not done.exists():
        stock_model(last, work, on_card).train(resume=True)
    elif not done.exists():
        epochs = max(LEAST_EPOCHS, math.ceil(LEAST_SECONDS / _epoch_seconds(name, work, on_card, options)))
        stock_model(f"{name}.yaml", work, on_card).train(name=run.name, epochs=epochs, patience=0, **options)
    done.touch()
    return best


def training_of(best: Path) -> str:
    """By the median epoch, since a run may have been paused or broken off."""
    seconds = pd.read_csv(best.parents[1] / "results.csv")["time"]
    return f"{len(seconds)} epochs, {len(seconds) * seconds.diff().median() / 60:.0f} min"


def _epoch_seconds(name: str, work: Path, on_card: bool, options: dict[str, object]) -> float:
    """The quickest of a trial's, so that a slow spell does not cut the peer's hour short."""
    trial, ends = stock_model(f"{name}.yaml", work, on_card), []

    def clock(trainer) -> None:
        ends.append(time.perf_counter())
        trainer.stop = ends[-1] - ends[0] > TRIAL_SECONDS

    trial.add_callback("on_train_epoch_end", clock)
    trial.train(name="trial", epochs=TRIAL_EPOCHS, close_mosaic=0, **options)
    return min(later - earlier for earlier, later in pairwise(ends))
