"""Trains YOLO11n from scratch with Espalier and with ultralytics, on one split, and prints the ratios.

    python benchmarks/train_speed.py DATA WORK [--device cuda] [--epochs 100] [--rows speed whole four]

Each run is a process of its own. The peer is timed in each of its modes and its best counts; its results are kept in
WORK, so the command can be broken off and run again. It validates as seldom as Espalier does. Both sides' weights are
scored by one evaluator.
"""

import argparse
import json
import math
import os
import signal
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import torch

from espalier.data.ingest.reading import read_sources
from espalier.data.ledger import empty_ledger
from espalier.data.settings import DataSettings, SplitSettings
from espalier.data.sources.opening import open_source
from espalier.data.splits.grouping import group
from espalier.data.splits.splitting import split
from espalier.data.writing import write_dataset
from espalier.training.device import Compute
from espalier.training.loop import validation_interval
from espalier.training.settings import TrainSettings

WORKER = Path(__file__).with_name("train_worker.py")
Mode = dict[str, object]
PEER_MODES: dict[str, list[Mode]] = {
    "cpu": [{"amp": False, "compile": compiled} for compiled in (False, True)],  # it has no mixed precision there
    "cuda": [
        {"amp": amp, "compile": compiled} for amp in (True, "bf16") for compiled in (False, True, "reduce-overhead")
    ],
}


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

    def run(self, *jobs: dict[str, object]) -> list[dict[str, float]]:
        """On a card, timings start together, as compiling takes minutes. Each then stops, and is timed alone."""
        stored = json.loads(self.stored.read_text()) if self.stored.exists() else {}
        texts = [json.dumps({"work": str(self.work), "device": self.device, "size": self.size, **job}) for job in jobs]
        results, wanted = dict(stored), [text for text in texts if text not in stored]
        together = self.device == "cuda" and not any("epochs" in job for job in jobs)
        for wave in [wanted] if together else [[text] for text in wanted]:
            started = time.time()
            with (self.work / "log.txt").open("a") as log:
                workers = [subprocess.Popen([sys.executable, WORKER, text], stdout=log, stderr=log) for text in wave]
            for worker in workers:
                os.waitid(os.P_PID, worker.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            for text, worker in zip(wave, workers, strict=True):
                worker.send_signal(signal.SIGCONT)
                if worker.wait():
                    continue
                results[text] = result = json.loads((self.work / "result.json").read_text())
                result["seconds"] = result.pop("finished_at") - started
                print(f"  {text}: {result}", file=sys.stderr)
                if json.loads(text)["side"] == "peer":
                    stored[text] = result
                    self.stored.write_text(json.dumps(stored, indent=1))
        if failed := [text for text in texts if text not in results]:
            raise SystemExit(f"These failed: {failed}. See {self.work / 'log.txt'}.")
        return [results[text] for text in texts]

    def speeds(self, batch: int, **modes: list[Mode]) -> dict[str, list[tuple[float, Mode]]]:
        """For each side, each mode's images a second, the best first."""
        jobs = [{"side": side, "batch": batch, "mode": mode} for side in modes for mode in modes[side]]
        timed = sorted(zip(self.run(*jobs), jobs, strict=True), key=lambda pair: -pair[0]["images_per_second"])
        return {
            side: [(result["images_per_second"], job["mode"]) for result, job in timed if job["side"] == side]
            for side in modes
        }


def row(work: str, ours: float, peer: float, unit: str, ratio: float, mode: object) -> None:
    print(f"| {work} | {ours:.4g} {unit} | {peer:.4g} {unit} | {ratio:.2f}x | {mode} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("work", type=Path)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu", choices=["cpu", "cuda"])
    parser.add_argument("--epochs", type=int, default=100)
    parser.add_argument("--batches", type=int, nargs="+", help="For `speed`. If unset: 16, and on a card 64.")
    parser.add_argument("--rows", nargs="+", default=["speed", "whole", "four"], choices=["speed", "whole", "four"])
    arguments = parser.parse_args()
    compute, on_card = Compute.chosen_by(TrainSettings(device=arguments.device)), arguments.device == "cuda"
    bench = Bench(arguments.data, arguments.work.resolve(), compute)
    peer_modes = PEER_MODES[arguments.device]
    own_modes: list[Mode] = [
        {"precision": precision, "compile": compiled}
        for precision in (["auto"] if on_card else ["auto", "float32"])
        for compiled in (False, True)
    ]
    print(f"{compute}; torch {torch.__version__}; YOLO11n at {bench.size} px\n")
    print("| Work | Espalier | ultralytics | Ratio | Its best mode |\n|---|---|---|---|---|")

    if "speed" in arguments.rows:
        for batch in arguments.batches or ([16, 64] if on_card else [16]):
            timed = bench.speeds(batch, peer=peer_modes, ours=own_modes)
            peer, mode = timed["peer"][0]
            for ours, mine in timed["ours"]:
                row(f"Batch {batch}, {mine}", ours, peer, "images/s", ours / peer, mode)

    if {"whole", "four"} & set(arguments.rows):
        # Compiling may not repay itself in a whole run, so on a card the best mode of each kind runs.
        ranked = [mode for _, mode in bench.speeds(16, peer=peer_modes)["peer"]]
        plain = next(mode for mode in ranked if not mode["compile"])
        modes = [plain, ranked[0]] if on_card and ranked[0] is not plain else ranked[:1]
        steps = arguments.epochs * bench.photos["train"] / 16
        every = math.ceil(validation_interval(steps, 16, bench.photos["val"], compute) * arguments.epochs / steps)
        job = {"batch": 16, "epochs": arguments.epochs, "validate_every": every}
        runs = [(bench.run(job | {"side": "peer", "mode": mode})[0], mode) for mode in modes]
        own = {"side": "ours", "batch": 16, "epochs": arguments.epochs, "mode": {}}
        peer, mode = min(runs, key=lambda entry: entry[0]["seconds"])
    if "whole" in arguments.rows:
        (ours,) = bench.run(own)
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
        ours = bench.run(own | {"candidates": 4})[0]["seconds"]
        row("Four candidates, against four such runs", ours, 4 * peer["seconds"], "s", 4 * peer["seconds"] / ours, mode)


if __name__ == "__main__":
    main()
