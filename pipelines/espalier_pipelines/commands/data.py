"""Commands on data alone."""

from typing import Annotated

import typer

from espalier_edge.errors import BAD_INPUT_STATUS
from espalier_pipelines.commands.common import AsJson, Assignments, print_json, print_table


def check(
    data: Annotated[str, typer.Argument(help="The labelled photos.")],
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Read and validate data, training nothing. Ends with status 2 if a run would stop."""
    from espalier.console import console
    from espalier.data.findings import Finding, summarise
    from espalier_pipelines.checking import check
    from espalier_pipelines.settings import parse_assignments, validate, with_changes

    changes = parse_assignments(assignments or []) | {"data.source": data}
    result = check(validate(with_changes({}, changes), "the command line"))
    findings = [Finding(**finding) for finding in result["findings"]]
    errors = [finding for finding in findings if finding.severity == "error"]
    if as_json:
        print_json(result)
    else:
        print(f"{result['images']:,} photos, {result['boxes']:,} boxes")
        print_table(["class", "boxes"], result["classes"].items())
        print(summarise(finding for finding in findings if finding.severity != "error"))
    if errors:
        console.print(summarise(errors))
        raise typer.Exit(BAD_INPUT_STATUS)
