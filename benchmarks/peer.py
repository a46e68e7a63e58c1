"""Ultralytics at its best, offline."""

import os
from pathlib import Path

import torch

from espalier_edge.hardware import usable_cores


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


TRAINING = {"workers": usable_cores(), "cache": "ram", "pretrained": False, "deterministic": False, "plots": False}
