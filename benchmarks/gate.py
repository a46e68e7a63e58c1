"""How often the gate gives each verdict on simulated test sets, and how long a large one takes.

python benchmarks/gate.py [TRIALS]
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from simulation import detect, held_out, judged, trial

SIZES = (10, 30, 300)
CHALLENGERS = {
    "Equal, equally fast": {},
    "Equal, twice as fast": {"challenger_ms": 5},
    "A little better": {"sloppiness": 0.93},
    "Better": {"sloppiness": 0.85},
    "Clearly better": {"sloppiness": 0.7},
    "Clearly better, but lost a class": {"sloppiness": 0.5, "lost_class": 2},
}


def outcome(seed: int, groups: int, quality: dict[str, float]) -> tuple[str, float]:
    verdict, contest = trial(seed, groups, **quality)
    return verdict, contest.gain.value


def main() -> None:
    trials = int(sys.argv[1]) if sys.argv[1:] else 200
    random = np.random.default_rng(0)
    photos = held_out(random, 2500, boxes_each=15)
    found, started = [detect(random, photos, false_boxes=285) for _ in range(2)], time.perf_counter()
    judged(photos, *found)
    seconds, boxes = time.perf_counter() - started, sum(map(len, found[0]))
    print(f"Scoring and gating two models on {len(photos[0]):,} photos, {boxes:,} boxes each: {seconds:.1f} s\n")

    if not trials:
        return
    print(f"Promoted, and rejected, of {trials} trials\n")
    print(f"| Challenger | Gain | {' | '.join(f'{size} groups' for size in SIZES)} |\n|{'---|' * 5}")
    with ProcessPoolExecutor() as pool:
        for name, quality in CHALLENGERS.items():
            cells = []
            for groups in SIZES:
                results = pool.map(partial(outcome, groups=groups, quality=quality), range(trials), chunksize=10)
                verdicts, gains = zip(*results, strict=True)
                cells.append(", ".join(f"{verdicts.count(kind) / trials:.1%}" for kind in ("promote", "reject")))
            print(f"| {name} | {np.mean(gains):+.3f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
