"""Each detector's time per GFLOP, as a multiple of YOLO11n's: in a training step, and exported.

    python benchmarks/detector_speed.py DATA [--device cuda] [--size 320] [NAME...]

The detectors take turns, and each one's quickest round counts. A last row times distilling from twice the width.
"""

import argparse

from espalier.compression.distillation import Distiller
from espalier.compression.settings import Distillation
from espalier.data.examples import spread
from espalier.data.ingest.reading import read_sources
from espalier.data.settings import DataSettings
from espalier.data.sources.opening import open_source
from espalier.models.counting import size_of
from espalier.models.designs import Stock
from espalier.models.detector import Detector
from espalier.models.speed import milliseconds_of, networks_of
from espalier.training.images import decode_images
from espalier.training.settings import AugmentSettings, TrainSettings
from espalier.training.timing import timed_step
from espalier.training.trainer import Trainer
from espalier_edge.views import Framing

BASELINE, ROUNDS = "yolo11n", 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("names", nargs="*", default=["adl", "shrimp", "apple", "gc", "mie"])
    parser.add_argument("--device", default="auto")
    parser.add_argument("--size", type=int, default=320)
    arguments = parser.parse_args()
    reading, side = read_sources([open_source(arguments.data)], DataSettings()), arguments.size
    images = decode_images(spread(reading.dataset.examples(reading.read_photo), 64), Framing(width=side, height=side))
    settings, classes = (
        TrainSettings(steps=10**7, batch=16, device=arguments.device, compile=False),
        len(reading.dataset.classes),
    )

    detectors = {name: Detector(name, classes) for name in (BASELINE, *arguments.names)}
    gflops = {name: size_of(detector, side, side)["gflops"] for name, detector in detectors.items()}
    exported = {name: networks_of(each, side, side, "onnxruntime")[0] for name, each in detectors.items()}
    trainers = {name: Trainer([detector], images, settings, AugmentSettings()) for name, detector in detectors.items()}
    student, teacher = Detector(BASELINE, classes), Detector(Stock(family="yolo11", scale="s"), classes)
    distiller = Distiller(student, teacher, Distillation(bckd=1, cwd=1))
    trainers["distilling"] = Trainer([student], images, settings, AugmentSettings(), [distiller])

    step_rounds = [{name: 1000 * timed_step(each, 2) for name, each in trainers.items()} for _ in range(ROUNDS)]
    run_rounds = [{name: milliseconds_of(each) for name, each in exported.items()} for _ in range(ROUNDS)]
    steps, runs = (
        {name: min(each[name] for each in rounds) for name in rounds[0]} for rounds in (step_rounds, run_rounds)
    )
    print(f"{trainers[BASELINE].compute}; {side} px, batch 16\n")
    print("| Detector | GFLOPs | Step, ms | Per GFLOP | Exported, ms | Per GFLOP |\n|---|---|---|---|---|---|")
    for name, own in gflops.items():
        cells = (f"{ms[name]:.1f} | {ms[name] / own / (ms[BASELINE] / gflops[BASELINE]):.2f}x" for ms in (steps, runs))
        print(f"| `{name}` | {own:.2f} | {' | '.join(cells)} |")
    print(f"\nDistilling {BASELINE} from yolo11s: {steps['distilling'] / steps[BASELINE]:.2f}x the plain step")


if __name__ == "__main__":
    main()
