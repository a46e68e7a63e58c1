"""Commands on detectors and bundles."""

from pathlib import Path
from typing import Annotated

import typer

from espalier_edge.errors import BAD_INPUT_STATUS, InputError
from espalier_pipelines.commands.common import AsJson, Assignments, BundleFolder, changes_from, print_json, print_table

_PUBLISHED_INPUT = 640


def models(
    name: Annotated[str | None, typer.Argument(help="One detector; by default all.")] = None,
    classes: Annotated[int, typer.Option(min=1, max=10_000)] = 80,
    as_json: AsJson = False,
) -> None:
    """List the detectors, with their sizes at 640 px."""
    from espalier.models.designs import DESIGNS

    if name and name not in DESIGNS:
        raise InputError(f"There is no detector {name}. Choose from {', '.join(DESIGNS)}.")
    from espalier.models.counting import size_of
    from espalier.models.detector import Detector

    rows = [
        {"name": each, **size_of(Detector(each, classes), _PUBLISHED_INPUT, _PUBLISHED_INPUT)}
        for each in ([name] if name else DESIGNS)
    ]
    if as_json:
        print_json(rows[0] if name else rows)
    else:
        print_table(list(rows[0]), (list(row.values()) for row in rows))


def predict(
    bundle: BundleFolder,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Photos, or folders of them.")],
    conf: Annotated[float | None, typer.Option(min=0, max=1, help="Replaces the bundle's thresholds.")] = None,
    draw: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each photo with its boxes here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find objects in photos. One that cannot be read is reported, the rest are done, and the status is 2."""
    from espalier.console import console
    from espalier_edge.bundle import Bundle
    from espalier_pipelines.predicting import predict_files

    replies, failures = [], 0
    for path, outcome in predict_files(Bundle.open(bundle), paths, conf, draw):
        if isinstance(outcome, str):
            console.print(f"Error: {path} was skipped: {outcome}")
            failures += 1
        elif as_json:
            replies.append({"file": str(path), **outcome.model_dump()})
        else:
            counts = ", ".join(f"{count} {label}" for label, count in outcome.counts.items() if count)
            print(f"{path}: {counts or 'nothing'}{' (at the detection cap)' * outcome.capped}")
    if as_json:
        print_json(replies)
    if failures:
        raise typer.Exit(BAD_INPUT_STATUS)


def evaluate(
    bundle: BundleFolder,
    data: Annotated[str, typer.Argument(help="Labelled photos. All are scored, whatever their split.")],
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Score a bundle on labelled photos, matching classes by name."""
    from espalier.console import console
    from espalier.data.findings import stop_on_errors, summarise
    from espalier.data.reading import read_sources
    from espalier.data.sources.opening import open_source
    from espalier.evaluation.scoring import score
    from espalier_edge.bundle import Bundle
    from espalier_pipelines.settings import from_changes

    model = Bundle.open(bundle)
    settings = from_changes(changes_from(None, [data], assignments))
    reading = read_sources([open_source(data)], settings.data)
    stop_on_errors(reading.findings)
    if reading.findings:
        console.print(summarise(reading.findings))
    dataset = reading.dataset
    if not set(dataset.classes) & set(model.manifest.classes):
        raise InputError(
            f"{data} has the classes {dataset.classes}, and {bundle} knows {model.manifest.classes}. "
            "Match their names with -S data.classes.OLD=NEW."
        )
    scores = score(model, dataset.examples(reading.read_photo), dataset.classes)
    if as_json:
        print_json({"images": len(dataset.images), "synthetic": dataset.synthetic, **scores})
        return
    columns = ["precision", "recall", "f1", "map50", "map50_95"]
    print(f"{len(dataset.images):,} {'synthetic ' * dataset.synthetic}photos")
    rows = [*scores["classes"].items(), ("(mean)", scores)]
    print_table(["class", *columns], ([name, *(row[column] for column in columns)] for name, row in rows))
