"""Commands on detectors and bundles."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from espalier_edge.errors import BAD_INPUT_STATUS, InputError
from espalier_edge.options import BundleFolder, Runtime
from espalier_pipelines.commands.common import AsJson, Assignments, changes_from
from espalier_pipelines.commands.printing import print_json, print_table

_PUBLISHED_INPUT = 640

weights = typer.Typer(help="Pretrained weights.", no_args_is_help=True)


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
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Photos, folders of them, or videos.")],
    conf: Annotated[float | None, typer.Option(min=0, max=1, help="Replaces the bundle's thresholds.")] = None,
    draw: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each photo with its boxes here.")] = None,
    runtime: Runtime = None,
    as_json: AsJson = False,
) -> None:
    """Find objects in photos. One that cannot be read is reported, the rest are done, and the status is 2."""
    from espalier.console import console
    from espalier_edge.bundle import Bundle
    from espalier_pipelines.predicting import predict_files

    replies, failures = [], 0
    for item, outcome in predict_files(Bundle.open(bundle), paths, conf, draw, runtime):
        if isinstance(outcome, str):
            console.print(f"Error: {item} was skipped: {outcome}")
            failures += 1
        elif as_json:
            replies.append(item.identity() | outcome.model_dump())
        else:
            counts = ", ".join(f"{count} {label}" for label, count in outcome.counts.items() if count)
            print(f"{item}: {counts or 'nothing'}{' (at the detection cap)' * outcome.capped}")
    if as_json:
        print_json(replies)
    if failures:
        raise typer.Exit(BAD_INPUT_STATUS)


def evaluate(
    bundle: BundleFolder,
    data: Annotated[str, typer.Argument(help="Labelled photos. All are scored, whatever their split.")],
    runtime: Annotated[Literal["onnxruntime", "openvino", "ncnn"], typer.Option()] = "onnxruntime",
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Score a bundle on labelled photos, matching classes by name."""
    from espalier_pipelines.evaluating import evaluate
    from espalier_pipelines.params import from_changes

    scores = evaluate(bundle, from_changes(changes_from(None, [data], assignments)), runtime)
    if as_json:
        print_json(scores)
        return
    columns = [
        "precision",
        "recall",
        "f1",
        "map50",
        "map50_95",
        "count_error",
        "missed",
        "false_alarms",
        "false_rejects",
    ]
    print(f"{scores['images']:,} {'synthetic ' * scores['synthetic']}photos")
    rows = [*scores["classes"].items(), ("(mean)", scores)]
    print_table(["class", *columns], ([name, *(row.get(column) for column in columns)] for name, row in rows))


@weights.command()
def fetch(
    name: Annotated[str, typer.Argument(help="yolo11n or yolo26n.")],
    url: Annotated[str | None, typer.Option(help="A mirror's copy of the file.")] = None,
) -> None:
    """Download stock pretrained weights, and check them. The search's baseline then starts from them, and teaches."""
    from espalier.models.weights import fetch

    print(fetch(name, url))
