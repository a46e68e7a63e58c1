"""Trains YOLO11n from scratch with Espalier and with ultralytics, on one split, and prints the ratios.

    python benchmarks/train_speed.py DATA WORK [--device cuda] [--epochs 100] [--rows speed whole four]

Each run is a process of its own. The peer is timed in each of its modes and its best counts; its results are kept in
WORK, so the command can be broken off and run again. It validates as seldom as Espalier does. Both sides' weights are
scored by one evaluator.
"""

import argparse
import json
import math
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import torch

from espalier.data.grouping import group
from espalier.data.ledger import empty_ledger
from espalier.data.reading import read_sources
from espalier.data.settings import DataSettings, SplitSettings
from espalier.data.sources.opening import open_source
from espalier.data.splitting import split
from espalier.data.writing import write_dataset
from espalier.training.device import Compute
from espalier.training.loop import validation_interval
from espalier.training.settings import TrainSettings

WORKER = Path(__file__).with_name("train_worker.py")


class Bench:
    def __init__(self, data: str, work: Path, compute: Compute) -> None:
        self.work, self.device = work, compute.device.type
        self.size = 320 if self.device == "cpu" else 640
        self.stored = work / "peer.json"
        source, setting = open_source(data), work / "setting.json"
        present = [source.digest(), str(compute), torch.__version__, version("ultralytics")]
        if not setting.exists():
            reading, settings = read_sources([source], DataSettings()), SplitSettings()
            grouping = group(reading.dataset, empty_ledger(), reading.read_photo, settings)
            dataset = split(reading.dataset, grouping, settings).dataset
            write_dataset(dataset, reading.read_photo, work / "data", "yolo", upright=True)
            setting.write_text(json.dumps(present))
        if json.loads(setting.read_text()) != present:
            raise SystemExit(f"{work} holds results for other data, hardware or libraries. Name a new folder.")
        self.photos = {part: len(list(work.glob(f"data/**/{part}/**/*.txt"))) for part in ("train", "val")}

    def run(self, side: str, **job: object) -> dict[str, float]:
        text = json.dumps({"side": side, "work": str(self.work), "device": self.device, "size": self.size, **job})
        stored = json.loads(self.stored.read_text()) if self.stored.exists() else {}
        if text in stored:
            return stored[text]
        started = time.time()
        with (self.work / "log.txt").open("a") as log:
            subprocess.run([sys.executable, WORKER, text], stdout=log, stderr=log, check=True)
        result = json.loads((self.work / "result.json").read_text())
        result["seconds"] = result.pop("finished_at") - started
        print(f"  {side} {job}: {result}", file=sys.stderr)
        if side == "peer":
            self.stored.write_text(json.dumps(stored | {text: result}, indent=1))
        return result

    def peer_speeds(self, batch: int, precisions: list[object]) -> list[tuple[float, dict[str, object]]]:
        """Each mode's images a second, the best first. It compiles at its quickest precision."""

        def timed(modes: list[dict[str, object]]) -> list[tuple[float, dict[str, object]]]:
            speeds = [(self.run("peer", batch=batch, mode=mode)["images_per_second"], mode) for mode in modes]
            return sorted(speeds, key=lambda entry: -entry[0])

        plain = [{"amp": amp, "compile": False} for amp in precisions]
        compiles = [True] if self.device == "cpu" else [True, "reduce-overhead"]
        return timed(plain + [timed(plain)[0][1] | {"compile": compiled} for compiled in compiles])


def row(work: str, ours: float, peer: float, unit: str, ratio: float, mode: object) -> None:
    print(f"| {work} | {ours:.4g} {unit} | {peer:.4g} {unit} | {ratio:.2f}x | {mode} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("work", type=Path)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu", choices=["cpu", "cuda"])
    parser.add_argument("--epochs", type=int, default=100)
    parser.add_argument("--rows", nargs="+", default=["speed", "whole", "four"], choices=["speed", "whole", "four"])
    arguments = parser.parse_args()
    compute, on_card = Compute.chosen_by(TrainSettings(device=arguments.device)), arguments.device == "cuda"
    bench = Bench(arguments.data, arguments.work.resolve(), compute)
    precisions = [True, "bf16"] if on_card else [False]  # it has no mixed precision on a CPU
    print(f"{compute}; torch {torch.__version__}; YOLO11n at {bench.size} px\n")
    print("| Work | Espalier | ultralytics | Ratio | Its best mode |\n|---|---|---|---|---|")

    if "speed" in arguments.rows:
        for batch, precision in [(16, "auto"), (64, "auto") if on_card else (16, "float32")]:
            peer, mode = bench.peer_speeds(batch, precisions)[0]
            for compiled in (False, True):
                mine = {"precision": precision, "compile": compiled}
                ours = bench.run("ours", batch=batch, mode=mine)["images_per_second"]
                row(f"Batch {batch}, {mine}", ours, peer, "images/s", ours / peer, mode)

    if {"whole", "four"} & set(arguments.rows):
        # Compiling may not repay itself in a whole run, so on a card the best mode of each kind runs.
        ranked = [mode for _, mode in bench.peer_speeds(16, precisions)]
        plain = next(mode for mode in ranked if not mode["compile"])
        modes = [plain, ranked[0]] if on_card and ranked[0] is not plain else ranked[:1]
        steps = arguments.epochs * bench.photos["train"] / 16
        every = math.ceil(validation_interval(steps, 16, bench.photos["val"], compute) * arguments.epochs / steps)
        job = {"batch": 16, "epochs": arguments.epochs, "validate_every": every}
        runs = [(bench.run("peer", **job, mode=mode), mode) for mode in modes]
        peer, mode = min(runs, key=lambda entry: entry[0]["seconds"])
    if "whole" in arguments.rows:
        ours = bench.run("ours", batch=16, epochs=arguments.epochs, mode={})
        row(
            f"{arguments.epochs} epochs, whole",
            ours["seconds"],
            peer["seconds"],
            "s",
            peer["seconds"] / ours["seconds"],
            mode,
        )
        for part in ("val", "test"):
            best = max(run[part] for run, _ in runs)
            row(f"Their {part} mAP50-95", ours[part], best, "", ours[part] / max(best, 1e-9), "")
    if "four" in arguments.rows and on_card:
        ours = bench.run("ours", batch=16, epochs=arguments.epochs, candidates=4, mode={})["seconds"]
        row("Four candidates, against four such runs", ours, 4 * peer["seconds"], "s", 4 * peer["seconds"] / ours, mode)


if __name__ == "__main__":
    main()
