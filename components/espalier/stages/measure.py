"""Times every network on this machine, after all training has ended, and gathers them for devices to time too."""

import shutil
from contextlib import suppress
from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.data.examples import spread
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.judging import TIMED_PHOTOS
from espalier.evaluation.leaderboard import LATENCY_FILE, bundles_in, candidate_name
from espalier_edge.errors import InputError
from espalier_edge.files import write_json
from espalier_edge.latency import measure, working_predictors
from espalier_edge.profiles import PHOTOS_FOLDER


def run(scored: dict[str, Path], photos: Path, train_set: Path, latency: Path, candidates: Path) -> None:
    named = [(candidate_name(slot, step), each) for slot in scored for step, each in bundles_in(scored[slot]).items()]
    named.sort(key=lambda item: item[1].manifest.metrics["val"]["map50_95"])
    predictors = {}
    for graph, (name, bundle) in {bundle.manifest.graph: (name, bundle) for name, bundle in named}.items():
        with suppress(InputError):  # the leaderboard says that it failed its self-test here
            predictors[graph] = working_predictors(bundle)
            shutil.copytree(bundle.path, candidates / name)

    examples = spread(Dataset.load(train_set).examples(PhotoStore(photos).read), TIMED_PHOTOS)
    samples = [example.read() for example in examples]
    (candidates / PHOTOS_FOLDER).mkdir(exist_ok=True)
    for number, data in enumerate(samples):
        (candidates / PHOTOS_FOLDER / str(number)).write_bytes(data)
    write_json(latency / LATENCY_FILE, dict(zip(predictors, measure(list(predictors.values()), samples), strict=True)))
