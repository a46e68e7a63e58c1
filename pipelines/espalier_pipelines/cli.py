"""Where the `espalier` command starts."""

import sys

from espalier_edge.errors import run_command
from espalier_pipelines.handover import handed_over
from espalier_pipelines.process import prepare_process


def main() -> None:
    prepare_process()
    # A run starts dozens of stages, and most take less time than loading the commands does.
    if sys.argv[1:2] == ["stage"] and (status := handed_over(*sys.argv[2:4])) is not None:
        raise SystemExit(status)
    from espalier_pipelines.commands.app import app

    run_command(app)
