"""Peak memory of decoding and training as the number of photos grows.

    python benchmarks/train_memory.py FOLDER...

Each folder is labelled data, such as check_speed.py leaves. The decoded photos need 0.3 MB of disk each.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore


def train(stored: Path) -> None:
    from espalier.models.detector import Detector
    from espalier.training.images import decode_images
    from espalier.training.settings import AugmentSettings, TrainSettings
    from espalier.training.timing import timed_step
    from espalier.training.trainer import Trainer
    from espalier_edge.views import Framing

    dataset = Dataset.load(stored / "tables")
    images = decode_images(dataset.examples(PhotoStore(stored / "photos").read), Framing(width=320, height=320), stored)
    trainer = Trainer([Detector("yolo11n", len(dataset.classes))], images, TrainSettings(batch=16), AugmentSettings())
    speed = 16 / timed_step(trainer, 10)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"{len(images):,} photos: peak {peak:.2f} GB, {speed:.0f} images/s")


def ingest(folder: str, stored: Path) -> None:
    from espalier.data.settings import DataSettings
    from espalier.stages.ingest import run

    run(DataSettings(source=folder), stored / "tables", stored / "photos")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--ingest", folder, stored]:
            ingest(folder, Path(stored))
        case ["--train", _, stored]:
            train(Path(stored))
        case folders:
            for folder in folders:
                with tempfile.TemporaryDirectory(dir=Path(folder).parent) as stored:
                    for part in ("--ingest", "--train"):
                        subprocess.run([sys.executable, __file__, part, folder, stored], check=True)
