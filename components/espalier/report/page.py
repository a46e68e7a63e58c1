"""The report: one HTML file that opens offline."""

import base64
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from espalier.data.findings import Finding, summarise
from espalier_edge.bundle import SELF_TEST_FILE, Bundle
from espalier_edge.drawing import draw
from espalier_edge.photos import decode, encode


def render_page(
    bundle: Bundle,
    decision: dict[str, Any],
    version: int,
    leaderboard: dict[str, Any],
    splits: dict[str, Any],
    findings: list[Finding],
) -> str:
    environment = Environment(loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined)
    environment.filters["score"] = lambda value: "none" if value is None else f"{value:.3f}"
    manifest = bundle.manifest
    drawn = draw(decode(bundle.read(SELF_TEST_FILE)), manifest.self_test, manifest.classes)
    return environment.get_template("page.html").render(
        manifest=manifest,
        bundle_hash=bundle.hash,
        decision=decision,
        version=version,
        leaderboard=leaderboard,
        splits=splits,
        findings=summarise(findings),
        picture=base64.b64encode(encode(np.asarray(drawn))).decode(),
    )
