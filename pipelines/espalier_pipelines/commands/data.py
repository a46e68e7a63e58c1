"""Commands on data alone."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from espalier_edge.errors import BAD_INPUT_STATUS, InputError
from espalier_edge.options import BundleFolder
from espalier_pipelines.commands.common import DATA_HELP, AsJson, Assignments, ProjectFolder, changes_from
from espalier_pipelines.commands.printing import print_json, print_table

if TYPE_CHECKING:
    from espalier_pipelines.settings import Settings

Data = Annotated[list[str], typer.Argument(help=DATA_HELP)]
Out = Annotated[Path, typer.Argument(help="A new or empty folder.")]
To = Annotated[Literal["coco", "yolo", "voc"], typer.Option(help="The format to write.")]
Following = Annotated[
    Path | None, typer.Option("--project", metavar="DIR", help="Use this project's settings and follow its ledger.")
]


def check(data: Data, project: Following = None, assignments: Assignments = None, as_json: AsJson = False) -> None:
    """Read and validate data, training nothing. Ends with status 2 if a finding is an error."""
    from espalier.console import console
    from espalier.data.findings import Finding, summarise
    from espalier_pipelines.checking import check

    result = check(_settings(data, project, assignments), project)
    findings = [Finding(**finding) for finding in result["findings"]]
    errors = [finding for finding in findings if finding.severity == "error"]
    if as_json:
        print_json(result)
    else:
        splits = ", ".join(f"{count:,} {name}" for name, count in result["splits"].items())
        print(f"{result['images']:,} photos in {result['groups']:,} groups{f': {splits}' if splits else ''}")
        print_table(["class", "boxes"], result["classes"].items())
        print(summarise(finding for finding in findings if finding.severity != "error") or "No warnings.")
    if errors:
        console.print(summarise(errors))
        raise typer.Exit(BAD_INPUT_STATUS)


def convert(data: Data, out: Out, to: To = "coco", project: Following = None, assignments: Assignments = None) -> None:
    """Write the cleaned data with its leak-free splits."""
    from espalier.console import console
    from espalier.data.findings import stop_on_errors, summarise
    from espalier.data.writing import write_dataset
    from espalier_edge.files import require_empty
    from espalier_pipelines.checking import examine, sources_of

    settings = _settings(data, project, assignments)
    require_empty(out)
    for source in data:
        if out.resolve().is_relative_to(Path(source).expanduser().resolve()):
            raise InputError(f"{out} lies inside {source}, which is never written to. Name a folder elsewhere.")
    examined = examine(sources_of(settings), settings, project)
    stop_on_errors(examined.findings)
    console.print(summarise(examined.findings))
    write_dataset(examined.dataset, examined.reading.read_photo, out, to, upright=True)
    print(out)


def restore(bundle: BundleFolder, out: Out, to: To = "coco", project: ProjectFolder = None) -> None:
    """Write out the data version that a bundle was made from, with the photos' original bytes."""
    from espalier.data.ledger import History
    from espalier.data.photo_store import PhotoStore
    from espalier.data.writing import write_dataset
    from espalier_edge.bundle import Bundle
    from espalier_edge.files import require_empty
    from espalier_pipelines.graph import location
    from espalier_pipelines.project import Project

    require_empty(out)
    folder = Project.at(project).require().folder
    dataset = History(folder / location("history")).dataset(Bundle.open(bundle).manifest.lineage["data"])
    write_dataset(dataset, PhotoStore(folder / location("photos")).read, out, to, upright=False)
    print(out)


def _settings(data: list[str], project: Path | None, assignments: list[str] | None) -> Settings:
    from espalier_pipelines.params import from_changes

    changes = changes_from(None, data, assignments)
    if project is None:
        return from_changes(changes)
    from espalier_pipelines.project import Project

    return Project.at(project).require().settings(changes)
