"""The `espalier-edge` command. Imports wait until a command runs, to keep `--help` quick."""

from pathlib import Path
from typing import Annotated

import typer

from espalier_edge.errors import run_command

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _root() -> None:
    """Run Espalier bundles on a device."""


@app.command()
def serve(
    bundle: Annotated[Path, typer.Argument(help="The bundle's folder.")],
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Answer POST /v1/detect with the boxes in a photo."""
    import uvicorn

    from espalier_edge.bundle import Bundle
    from espalier_edge.predictor import Predictor
    from espalier_edge.server import create_app

    uvicorn.run(create_app(Predictor(Bundle.open(bundle))), host=host, port=port, access_log=False)


def main() -> None:
    run_command(app)
