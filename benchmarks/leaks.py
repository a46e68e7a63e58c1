"""How well grouping finds known copies and tiles, with the files' own names and with random ones.

    python benchmarks/leaks.py DATA

DATA holds the sets `apples`, `maize-kernels`, `crop-weed` and `egg-candling` (docs/benchmarks.md).
"""

import itertools
import re
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from espalier.data.ingest.reading import Reading, read_sources
from espalier.data.ledger import empty_ledger
from espalier.data.settings import DataSettings, SplitSettings
from espalier.data.sources.opening import open_source
from espalier.data.splits.grouping import group
from espalier.data.splits.splitting import split
from espalier_edge.photos import decode


def split_images(reading: Reading, random_names: bool) -> pd.DataFrame:
    dataset, settings = reading.dataset, SplitSettings()
    if random_names:
        random = np.random.default_rng(0)
        dataset = replace(
            dataset, images=dataset.images.assign(file=[f"{random.bytes(8).hex()}.jpg" for _ in dataset.images.index])
        )
    return split(dataset, group(dataset, empty_ledger(), reading.read_photo, settings), settings).dataset.images


def pairs_sharing(keys: pd.Series) -> list[tuple[int, int]]:
    return [pair for rows in keys.groupby(keys).indices.values() for pair in itertools.combinations(rows, 2)]


def known_pairs(name: str, folder: Path, reading: Reading) -> list[tuple[int, int]]:
    files = reading.dataset.images["file"]
    base = files.str.rpartition("/")[2]
    if name == "crop-weed":
        return pairs_sharing(files.map(pd.read_table(folder / "copy-groups.tsv", index_col=0)["group"]))
    if name == "egg-candling":
        return pairs_sharing(base.str.partition(".rf.")[0])
    if name == "apples":
        return pairs_sharing(base.str.rpartition("_")[0])
    # A maize tile's name gives its place in the photo, so the pairs that really overlap are known.
    places = [list(map(int, re.findall(r"\d+", file)[2:6])) for file in base]
    return [
        (a, b)
        for a, b in pairs_sharing(base.str[:13])
        if all(min(places[a][n + 2], places[b][n + 2]) > max(places[a][n], places[b][n]) for n in (0, 1))
    ]


def near_identical(reading: Reading) -> np.ndarray:
    """Which pairs' 32 px grey thumbnails correlate above 0.99."""
    greys = (
        cv2.cvtColor(decode(reading.read_photo(photo)).pixels, cv2.COLOR_RGB2GRAY)
        for photo in reading.dataset.images["photo"]
    )
    with np.errstate(invalid="ignore"):  # a black frame correlates with nothing
        return np.corrcoef([cv2.resize(grey, (32, 32), interpolation=cv2.INTER_AREA).ravel() for grey in greys]) > 0.99


def main(data: Path) -> None:
    for name in ("crop-weed", "egg-candling", "apples", "maize-kernels"):
        reading = read_sources([open_source(str(data / name))], DataSettings())
        first, second = np.array(known_pairs(name, data / name, reading)).T
        for random_names in (False, True):
            images = split_images(reading, random_names)
            groups, splits = images["group"].to_numpy(), images["split"].to_numpy()
            shares = "/".join(f"{(splits == part).mean() * 100:.0f}" for part in ("train", "val", "test"))
            print(
                f"{name}, {'random' if random_names else 'own'} names: {(groups[first] == groups[second]).mean():.1%} "
                f"of {len(first):,} known pairs grouped; {len(set(groups))} groups; split {shares}"
            )
            if name == "egg-candling":
                twins = near_identical(reading)
                for label, sides in (("supplied", images["supplied_split"].to_numpy()), ("ours", splits)):
                    held_out = np.isin(sides, ["val", "test"])
                    crossing = twins[held_out][:, sides == "train"].any(axis=1)
                    print(f"  {label}: {crossing.sum()} of {held_out.sum()} held-out frames are near a training one")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
