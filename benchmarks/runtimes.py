"""A project's winner in each runtime and precision: its accuracy on val, and its latency.

python benchmarks/runtimes.py PROJECT
"""

import sys
from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.data.examples import spread
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.leaderboard import bundles_in
from espalier.evaluation.scoring import Scoring
from espalier_edge.bundle import Bundle
from espalier_edge.latency import measure, where_measured, working_predictors

project = Path(sys.argv[1])
winner, val = Bundle.open(project / "outputs/winner/bundle").manifest, Dataset.load(project / "outputs/val_set")
examples = val.examples(PhotoStore(project / "store/photos").read)
everything = [bundle for folder in project.glob("outputs/slots/*/scored") for bundle in bundles_in(folder).values()]
bundles = [bundle for bundle in everything if bundle.manifest.lineage["weights"] == winner.lineage["weights"]]
timed = measure([working_predictors(bundle) for bundle in bundles], [each.read() for each in spread(examples, 20)])

print(f"{winner.recipe}\n\n| Precision | mAP50 | mAP50-95 | ms | Where |\n|{'---|' * 5}")
for bundle, latencies in zip(bundles, timed, strict=True):
    for latency in latencies:
        scores = Scoring(bundle, examples, val.classes, latency["runtime"]).matches.mean_average_precision()
        figures = f"{scores['map50']:.3f} | {scores['map50_95']:.3f} | {latency['median_ms']:.2f}"
        print(f"| {bundle.manifest.precision} | {figures} | {where_measured(latency)} |")
