"""The `espalier` command. Each command imports what it needs when it runs, to keep `--help` quick."""

import gc
import signal
from typing import Annotated

import typer

from espalier_edge.errors import run_command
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
    from espalier_pipelines.stage_server import handed_over

    if (status := handed_over(name, slot)) is not None:
        raise typer.Exit(status)
    from espalier_pipelines.dvc_stage import run_stage

    run_stage(name, slot)


def main() -> None:
    # Being told to stop unwinds as Ctrl-C does, so that no stage is left running and no file half written.
    # SIGINT too, which passes that on to the stages: a script's background job starts with it ignored.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.default_int_handler)
    # The libraries make millions of lasting objects. Searching them for garbage at the usual rate takes seconds.
    gc.set_threshold(100_000)
    run_command(app)
