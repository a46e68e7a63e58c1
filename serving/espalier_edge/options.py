"""Command-line options that several commands share. Imports nothing slow."""

from pathlib import Path
from typing import Annotated, Literal

import typer

BundleFolder = Annotated[Path, typer.Argument(metavar="BUNDLE", help="The bundle's folder.")]
Host = Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs TLS.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")]
Certificate = Annotated[Path | None, typer.Option(metavar="FILE", help="For TLS, in PEM form.")]
Key = Annotated[Path | None, typer.Option(metavar="FILE", help="The certificate's key.")]
BehindProxy = Annotated[bool, typer.Option("--behind-proxy", help="A proxy in front of this server provides TLS.")]
Runtime = Annotated[
    Literal["onnxruntime", "openvino", "ncnn"] | None,
    typer.Option(help="By default the fastest installed one that passes the self-test."),
]
Threads = Annotated[int | None, typer.Option(min=1, help="By default the cores within this process's quota.")]
