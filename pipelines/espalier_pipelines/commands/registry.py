"""Commands on the registry."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from espalier_edge.errors import InputError
from espalier_pipelines.commands.common import AsJson, ProjectFolder, Reason, registry_of
from espalier_pipelines.commands.printing import print_json, print_table

if TYPE_CHECKING:
    from espalier.registry.index import Index, Version

app = typer.Typer(help="The registered models.", no_args_is_help=True)

Number = Annotated[int | None, typer.Argument(metavar="[VERSION]", help="By default the champion.")]
ProfileName = Annotated[str, typer.Option("--profile", help="The device profile.")]


@app.command("list")
def list_versions(project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """List the versions, oldest first. Each was scored on the test photos of its day."""
    index = registry_of(project)[0].index()
    rows = [_summary(index, version) for version in index.versions]
    if as_json:
        print_json(rows)
        return
    keys = ("version", "profile", "recipe", "verdict", "test_photos", "map50", "map50_95", "latency_ms")
    print_table(
        ["version", "profile", "recipe", "verdict", "test photos", "mAP50", "mAP50-95", "ms", ""],
        (
            [*(row[key] for key in keys), next((mark for mark in ("champion", "blocked") if row[mark]), "")]
            for row in rows
        ),
    )


@app.command()
def show(number: Number = None, profile: ProfileName = "default", project: ProjectFolder = None) -> None:
    """Print a version's decisions, its history, and its lineage back to data, code, settings and teacher, as JSON."""
    registry, _ = registry_of(project)
    index = registry.index()
    version = chosen_version(index, number, profile)
    bundle, history = registry.bundle(version), [each for each in index.history if each.version == version.number]
    details = {"bundle": str(bundle.path), "synthetic": bundle.manifest.synthetic, "lineage": bundle.manifest.lineage}
    records = {"history": [event.model_dump() for event in history], "decisions": version.decisions}
    print_json(_summary(index, version) | details | records)


@app.command()
def history(project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """Every verdict, promotion and rollback, with its reason."""
    events = [event.model_dump() for event in registry_of(project)[0].index().history]
    if as_json:
        print_json(events)
    else:
        keys = ["time", "action", "version", "profile", "by", "reason"]
        print_table(keys, ([event[key] for key in keys] for event in events))


@app.command()
def promote(
    number: Annotated[int, typer.Argument(metavar="VERSION")], reason: Reason = "", project: ProjectFolder = None
) -> None:
    """Make a version champion of its profile, whatever the gate said."""
    registry, settings = registry_of(project)
    profile = registry.index().numbered(number).decisions[-1]["profile"]
    registry.promote(number, profile, reason or "Promoted by hand.")
    print(
        f"Version {number} is champion." + " `espalier fleet rollout` sends it to the fleet." * bool(settings.fleet.url)
    )


@app.command()
def rollback(
    number: Number = None, reason: Reason = "", profile: ProfileName = "default", project: ProjectFolder = None
) -> None:
    """Block a version for good. The champion before it returns, on the project's fleet too."""
    from espalier.registry.fleet_link import heed_rollbacks, roll_out

    registry, settings = registry_of(project)
    heed_rollbacks(registry, settings.fleet)  # if the fleet is out of reach, nothing changes
    version = chosen_version(registry.index(), number, profile)
    profile = version.decisions[-1]["profile"]
    champion = registry.block(version.number, reason or "Rolled back by hand.").champion(profile)
    heed_rollbacks(registry, settings.fleet)
    if champion and settings.fleet.url:
        roll_out(registry, champion, profile, settings.fleet)  # it may never have been there
    print(
        f"Version {version.number} is blocked.",
        f"Version {champion.number} is champion." if champion else "There is no champion.",
        *["`espalier fleet status` shows the devices going back."] * bool(champion and settings.fleet.url),
    )


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A .pt or .onnx file that ultralytics saved.")],
    size: Annotated[
        int | None, typer.Option(min=32, max=4096, help="The input's side, if the file fixes none: 640.")
    ] = None,
    trained_on: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="Its training photos, which the gate then leaves out.")
    ] = None,
    project: ProjectFolder = None,
) -> None:
    """Register the model that you run today, as the first champion to beat."""
    from espalier_pipelines.importing import import_into
    from espalier_pipelines.project import Project

    version = import_into(Project.at(project).require(), file.resolve(), size, trained_on or [])
    print(f"Version {version.number}: {version.decisions[0]['reason']}")


def chosen_version(index: Index, number: int | None, profile: str) -> Version:
    if version := index.champion(profile) if number is None else index.numbered(number):
        return version
    raise InputError(
        f"The registry has no champion for the profile {profile}. `espalier registry list` shows what it has."
    )


def _summary(index: Index, version: Version) -> dict[str, Any]:
    decision = version.decisions[-1]
    return {
        "version": version.number,
        "champion": bool(index.champion_of(version)),
        "blocked": index.blocked.get(version.number),
        "profile": decision["profile"],
        "recipe": version.recipe,
        "verdict": decision["verdict"],
        "test_photos": decision.get("test_photos"),
        **{name: decision.get("test", {}).get(name) for name in ("map50", "map50_95")},
        "latency_ms": decision.get("latency", {}).get("median_ms"),
        "bundle_hash": version.bundle,
    }
