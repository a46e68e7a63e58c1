"""Espalier's winner beside YOLO11n and YOLO26n as ultralytics trains them: all from scratch, on one split.

    python benchmarks/winner.py DATA WORK [--budget 60m] [--test] [--peers NAME...]

Each peer trains for 100 epochs or 60 minutes, whichever is longer. WORK keeps them, and a broken-off run goes on.
Scores are on val; add --test once, at the end. One evaluator scores every exported file. Each is timed in its fastest
runtime, from a decoded photo to boxes, through espalier_edge, which is quicker for the peers than their own predictor.
A trained peer also gets a row in INT8, quantised as ours is.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import torch

from espalier.compression.quantisation import TooLossyError
from espalier.compression.settings import Int8Settings
from espalier.data.dataset import Dataset
from espalier.data.examples import spread
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.scoring import Scoring
from espalier.evaluation.sealing import seal
from espalier.evaluation.settings import ThresholdSettings
from espalier.models.framing import framing_for
from espalier.models.settings import ModelSettings
from espalier.models.spec import detection_cap
from espalier.registry.importing import draft_of
from espalier.stages.quantise import write_int8
from espalier_edge.bundle import Bundle
from espalier_edge.latency import measure, where_measured, working_predictors
from espalier_pipelines import api
from peer import stock_model, trained_peer, training_of

PEERS = ("yolo11n", "yolo26n")
PEER_SIDE = 640 if torch.cuda.is_available() else 320
# For each model and runtime. A shared machine's speed drifts for seconds at a time.
TIMED_SECONDS = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("--budget", default="60m")
    parser.add_argument("--test", action="store_true")
    parser.add_argument(
        "--peers", nargs="*", choices=PEERS, default=PEERS, help="Those to train. Any other is only timed."
    )
    arguments = parser.parse_args()
    work, project = arguments.work, arguments.work / "project"
    os.environ["XDG_DATA_HOME"] = str(work)  # where no fetched weights are
    winner = Bundle.open(Path(api.run(arguments.data, project, arguments.budget)["bundle"]))
    version, peers_version = winner.manifest.lineage["data"], work / "yolo" / "version.txt"
    if not (work / "yolo").exists():
        convert = ["convert", arguments.data, work / "yolo", "--to", "yolo", "--project", project]
        subprocess.run([sys.executable, "-m", "espalier_pipelines", *convert], check=True)
        peers_version.write_text(version)
    if peers_version.read_text() != version:
        sys.exit(f"The peers in {work} are of other photos or another split. Name a new WORK folder.")

    read = PhotoStore(project / "store" / "photos").read
    datasets = {name: Dataset.load(project / "outputs" / f"{name}_set") for name in ("train", "val", "test")}
    classes, examples = datasets["train"].classes, {name: each.examples(read) for name, each in datasets.items()}
    split = "test" if arguments.test else "val"

    def accuracy(bundle: Bundle) -> dict[str, float]:
        return Scoring(bundle, examples[split], classes).matches.mean_average_precision()

    def new_folder() -> Path:
        return work / "bundles" / str(time.time_ns())

    def sealed(draft: Bundle) -> Bundle:
        return seal(draft, new_folder(), examples["train"], examples["val"], classes, ThresholdSettings())

    def bundled(name: str, side: int) -> Bundle:
        """With as little padding as ours has, and thresholds fitted as ours are."""
        shape = framing_for(ModelSettings(size=side), examples["train"])
        if name not in arguments.peers:
            from ultralytics.nn.tasks import DetectionModel

            source = work / f"{name}-untrained.pt"
            torch.save({"model": DetectionModel(f"{name}.yaml", nc=len(classes), verbose=False)}, source)
        else:
            source = trained_peer(name, side, work)
            print(f"{name} at {side} px trained for {training_of(source)}")
        exported = stock_model(source, work, False).export(
            format="onnx", imgsz=(shape.height, shape.width), simplify=False
        )
        return sealed(draft_of(Path(exported), None, detection_cap(examples["train"]), new_folder()))

    bundles = {f"{name}, {PEER_SIDE} px": bundled(name, PEER_SIDE) for name in PEERS}
    trained = {name: each for name, each in zip(PEERS, bundles.values(), strict=True) if name in arguments.peers}
    untrained = [each for each in bundles.values() if each not in trained.values()]
    for name, peer in trained.items():
        try:
            int8 = write_int8(peer, new_folder(), examples["train"], examples["val"], classes, Int8Settings())
            bundles[f"{name}, {PEER_SIDE} px, int8"] = sealed(int8)
        except TooLossyError as error:
            print(f"{name} has no INT8 row: {error}")
    framing = winner.manifest.framing
    if (side := max(framing.width, framing.height)) < PEER_SIDE and len(trained) == len(PEERS):
        better = max(trained, key=lambda name: trained[name].manifest.metrics["val"]["map50_95"])
        bundles[f"{better}, {side} px"] = bundled(better, side)
    bundles[f"{winner.manifest.recipe}, {winner.manifest.precision}"] = winner

    photos = [example.read() for example in spread(examples["val"], 20)]
    predictors = [working_predictors(each) for each in bundles.values()]
    latencies = [own[0] for own in measure(predictors, photos, TIMED_SECONDS)]
    print(f"\nOn {split}, all from scratch\n\n| Model | mAP50 | mAP50-95 | ms | Times ours | Where |\n|{'---|' * 6}")
    for (name, bundle), latency in zip(bundles.items(), latencies, strict=True):
        scored = bundle not in untrained
        scores = " | ".join(f"{score:.3f}" for score in accuracy(bundle).values()) if scored else " | "
        ratio = latency["median_ms"] / latencies[-1]["median_ms"]
        print(f"| {name} | {scores} | {latency['median_ms']:.2f} | {ratio:.1f}x | {where_measured(latency)} |")


if __name__ == "__main__":
    main()
