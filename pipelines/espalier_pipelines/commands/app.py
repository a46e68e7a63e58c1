"""All the commands. Each imports what it needs when it runs, to keep `--help` quick."""

from typing import Annotated

import typer

from espalier_pipelines.commands import cluster, comparing, data, fleet, models, pipeline, registry

app = typer.Typer(
    help="From labelled inspection photos to the fastest detector that is accurate enough.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    pipeline.demo,
    pipeline.init,
    pipeline.run,
    comparing.compare,
    comparing.ablate,
    data.check,
    data.convert,
    data.restore,
    models.models,
    models.predict,
    models.evaluate,
    pipeline.report,
    pipeline.gc,
):
    app.command()(command)
app.add_typer(models.weights, name="weights")
app.add_typer(fleet.app, name="fleet")
app.add_typer(registry.app, name="registry")
app.add_typer(cluster.app, name="cluster")


@app.command(hidden=True)
def stage(name: str, slot: Annotated[str, typer.Argument()] = "") -> None:
    """Run one stage of dvc.yaml."""
    from espalier_pipelines.dvc_stage import run_stage

    run_stage(name, slot)
