"""Times `espalier check` on many 640 px photos, first and second time, with its peak memory.

    python benchmarks/check_speed.py PHOTOS WORK [--counts 10000 100000] [--cleanvision PYTHON]

Each photo blends two of PHOTOS, each randomly turned and zoomed, and has eight boxes; one in twenty is a mirrored
copy of the one before. They are kept in WORK. PYTHON is an interpreter that has CleanVision installed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from espalier.parallel import thread_map
from espalier_edge.hardware import processor_name, usable_cores
from espalier_edge.photos import PHOTO_SUFFIXES, decode

SIDE = 640
CLEANVISION = "import sys; from cleanvision import Imagelab; Imagelab(sys.argv[1]).find_issues(n_jobs=int(sys.argv[2]))"


def generate(photos: Path, folder: Path, count: int) -> None:
    files = sorted(path for path in photos.rglob("*") if path.suffix.lower() in PHOTO_SUFFIXES)
    picked = np.random.default_rng(0).permutation(len(files))[:1000]
    originals = [cv2.resize(decode(files[n].read_bytes()).pixels, (SIDE, SIDE)) for n in picked]
    for part in ("images", "labels"):
        (folder / part).mkdir(parents=True, exist_ok=True)

    def make(number: int) -> None:
        mirrored = number % 20 == 19
        random = np.random.default_rng(number - mirrored)
        layers = [
            cv2.warpAffine(
                originals[random.integers(len(originals))],
                cv2.getRotationMatrix2D(random.uniform(200, 440, 2), random.uniform(0, 360), random.uniform(1, 2)),
                (SIDE, SIDE),
                borderMode=cv2.BORDER_REFLECT,
            )
            for _ in range(2)
        ]
        pixels = cv2.addWeighted(layers[0], 0.5, layers[1], 0.5, 0)
        cv2.imwrite(
            folder / "images" / f"{number}.jpg",
            cv2.flip(pixels, 1) if mirrored else pixels,
            [cv2.IMWRITE_JPEG_QUALITY, 85],
        )
        rows = (
            f"{random.integers(3)} {1 - x if mirrored else x:.4f} {y:.4f} 0.1 0.1\n"
            for x, y in random.uniform(0.1, 0.9, (8, 2))
        )
        (folder / "labels" / f"{number}.txt").write_text("".join(rows))

    list(thread_map(make, range(count)))
    (folder / "classes.txt").write_text("a\nb\nc\n")


def timed(command: list[object], cache: str) -> tuple[float, float, bytes]:
    """Seconds, peak gigabytes and standard output."""
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, env=os.environ | {"XDG_CACHE_HOME": cache, "TQDM_DISABLE": "1"}
    )
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--counts", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--cleanvision")
    parser.add_argument("--only-generate", action="store_true")
    arguments = parser.parse_args()
    folders = {count: arguments.work / str(count) for count in arguments.counts}
    if arguments.only_generate:
        for count, folder in folders.items():
            if not (folder / "classes.txt").exists():
                generate(arguments.photos, folder, count)
        return
    # In a process of its own, because a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, *sys.argv, "--only-generate"], check=True)

    print(f"{processor_name()}, {usable_cores()} cores")
    for count, folder in folders.items():
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-m", "espalier_pipelines", "check", folder, "--json"]
            (first, memory, output), (second, _, _) = timed(command, cache), timed(command, cache)
            print(
                f"{count:,} photos in {json.loads(output)['groups']:,} groups: {first:.1f} s and {memory:.2f} GB; "
                f"again {second:.1f} s ({first / second:.1f}x)"
            )
            if arguments.cleanvision and count == min(folders):
                peer, _, _ = timed([arguments.cleanvision, "-c", CLEANVISION, folder / "images", usable_cores()], cache)
                print(f"  CleanVision: {peer:.1f} s ({peer / first:.1f}x ours)")


if __name__ == "__main__":
    main()
