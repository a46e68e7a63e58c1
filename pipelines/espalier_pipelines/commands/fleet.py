"""Commands that run and steer a fleet."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from espalier_edge.errors import InputError
from espalier_edge.options import BehindProxy, Certificate, Host, Key, Port
from espalier_pipelines.commands.common import AsJson, Assignments, ProjectFolder, Reason, registry_of
from espalier_pipelines.commands.printing import print_json, print_table
from espalier_pipelines.commands.registry import Number, ProfileName, chosen_version

if TYPE_CHECKING:
    from espalier_fleet.client import Fleet

app = typer.Typer(help="Devices that update themselves.", no_args_is_help=True)

_PORT = 8100

Url = Annotated[
    str | None, typer.Option(envvar="ESPALIER_FLEET_URL", help="By default the project's fleet.url, or this machine.")
]
DeviceName = Annotated[str, typer.Argument(metavar="DEVICE")]
Group = Annotated[str | None, typer.Option(help="A rollout may be for some groups only.")]
Profile = Annotated[str | None, typer.Option(help="The device profile whose champion it runs.")]
Window = Annotated[str | None, typer.Option(help="When it may update, as in '22:00-05:00 Europe/Oslo', or 'none'.")]


@app.command()
def serve(
    folder: Annotated[Path | None, typer.Option(metavar="DIR", help="For its database, keys and token.")] = None,
    bundles: Annotated[str | None, typer.Option(help="A folder or an s3:// prefix. By default in its folder.")] = None,
    project: ProjectFolder = None,
    host: Host = "127.0.0.1",
    port: Port = _PORT,
    certificate: Certificate = None,
    key: Key = None,
    behind_proxy: BehindProxy = False,
    poll_seconds: Annotated[float, typer.Option(min=0.05, max=3600, help="How often devices ask.")] = 30,
    assignments: Assignments = None,
) -> None:
    """Run the controller. With a project, or -S registry.store=..., a rollback reaches that registry at once."""
    from espalier_edge.files import claim_folder
    from espalier_edge.listening import Listening
    from espalier_fleet.api import create_app
    from espalier_fleet.client import default_folder
    from espalier_fleet.controller import Controller, operator_token
    from espalier_fleet.records import OPERATOR_TOKEN_FILE
    from espalier_fleet.storage import open_store
    from espalier_pipelines.project import Project

    listening, place = Listening(host, port, certificate, key, behind_proxy), (folder or default_folder()).expanduser()
    linked = project or assignments or Project.at(None).exists()
    revert = registry_of(project, assignments, needs_project=False)[0].block_bundle if linked else None
    store = open_store(bundles or str(place / "bundles"), "--bundles")
    logging.basicConfig(format="%(message)s")
    with claim_folder(place, "controller"), listening.bind() as listener:
        if bundles:
            store.check()
        server = create_app(Controller(place, poll_seconds), store, operator_token(place), revert)
        typer.echo(f"Listening on {listening.url(listener)}", err=True)
        typer.echo(f"The operator's token, which is the page's password, is in {place / OPERATOR_TOKEN_FILE}", err=True)
        listening.serve(server, listener)


@app.command()
def enroll(
    name: DeviceName,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="DEVICE.enrolment")] = None,
    group: Group = None,
    profile: Profile = None,
    window: Window = None,
    device_url: Annotated[str | None, typer.Option(help="The controller's address as the device sees it.")] = None,
    again: Annotated[bool, typer.Option("--again", help="Replace an enrolled device's token.")] = False,
    url: Url = None,
    project: ProjectFolder = None,
) -> None:
    """Add a device, and write the file for its `espalier-edge agent`. The file holds its token."""
    from espalier_edge.files import write_secret

    enrolment = _fleet(url, project).enrol(
        name, _placement(group=group, profile=profile, window=window), again, device_url
    )
    path = output or Path(f"{name}.enrolment")
    try:
        write_secret(path, enrolment.model_dump_json(indent=2).encode())
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}). Name another, and give --again.") from error
    print(path)


@app.command("set")
def place(
    name: DeviceName,
    group: Group = None,
    profile: Profile = None,
    window: Window = None,
    pin: Annotated[str | None, typer.Option(metavar="VERSION", help="Keep it on this version, or 'none'.")] = None,
    url: Url = None,
    project: ProjectFolder = None,
) -> None:
    """Change a device's group, profile, maintenance window or pin."""
    fleet = _fleet(url, project)
    if pin and pin != "none":
        if not pin.isdecimal():
            raise InputError(f"--pin {pin} is no version. Give its number, or `none`.")
        registry, _ = registry_of(project)
        fleet.publish(bundle := registry.bundle(registry.index().numbered(int(pin))))
        pin = bundle.hash
    fleet.place(name, _placement(group=group, profile=profile, window=window, pin=pin))


@app.command()
def revoke(name: DeviceName, url: Url = None, project: ProjectFolder = None) -> None:
    """Void a device's token. It goes on serving the model that it has."""
    _fleet(url, project).revoke(name)


@app.command()
def rollout(
    number: Number = None,
    profile: ProfileName = "default",
    url: Url = None,
    project: ProjectFolder = None,
    assignments: Assignments = None,
) -> None:
    """Roll a registered version out, as the project's `fleet` settings say."""
    from espalier.registry.fleet_link import roll_out

    registry, settings = registry_of(project, assignments)
    index = registry.index()
    version, plan = (
        chosen_version(index, number, profile),
        settings.fleet.model_copy(update={"url": _url(url, project)}),
    )
    index.require_fit(version)
    started = roll_out(registry, version, version.decisions[-1]["profile"], plan, again=True)
    print(f"Rollout {started['number']}, of version {version.number}, is {started['state']}.")


@app.command()
def status(url: Url = None, project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """Show the rollouts, and which device runs what."""
    found = _fleet(url, project).status()
    if as_json:
        print_json(found)
        return
    print_table(
        ["rollout", "model", "profile", "state", "wave", "running it", ""],
        (
            [
                *(row[key] for key in ("number", "label", "profile", "state")),
                *(f"{row['wave']} of {row['waves']}", f"{row['running_it']} of {row['devices']}", row["reason"]),
            ]
            for row in found["rollouts"]
        ),
    )
    print()
    keys = ["name", "group", "profile", "state", "label", "frames", "median_ms", "remark"]
    header = ["device", "group", "profile", "state", "model", "frames", "ms", ""]
    print_table(header, ([row[key] for key in keys] for row in found["devices"]))


@app.command()
def audit(
    count: Annotated[int, typer.Option(min=1, help="The latest this many.")] = 100,
    url: Url = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show every decision, and who made it."""
    rows, keys = _fleet(url, project).audit(count), ["time", "actor", "action", "subject", "detail"]
    if as_json:
        print_json(rows)
    else:
        print_table(keys, ([row[key][:24] if key == "subject" else row[key] for key in keys] for row in rows))


@app.command("rotate-keys")
def rotate_keys(url: Url = None, project: ProjectFolder = None) -> None:
    """Replace the signing keys. Devices follow by themselves."""
    _fleet(url, project).rotate_keys()


def _steering(action: str) -> Callable[..., None]:
    def steer(
        number: Annotated[int | None, typer.Argument(metavar="[ROLLOUT]", help="By default the latest.")] = None,
        reason: Reason = "",
        url: Url = None,
        project: ProjectFolder = None,
    ) -> None:
        from espalier_pipelines.project import Project

        fleet = _fleet(url, project)
        if number is None:
            number = max((row["number"] for row in fleet.status()["rollouts"]), default=None)
        if number is None:
            raise InputError(f"There is no rollout to {action}. `espalier fleet rollout` starts one.")
        result = fleet.command(number, action, reason)
        print(f"Rollout {number} is {result['state'].replace('_', ' ')}.")
        if action == "rollback" and Project.at(project).exists():
            print(registry_of(project)[0].block_bundle(result["bundle"], result["reason"]))

    return steer


for _action, _help in {
    "pause": "Send a rollout's model to no more devices. Those that have it are still watched.",
    "resume": "Go on with a paused rollout.",
    "abort": "End a rollout, and send its devices back. Its model may be rolled out again.",
    "rollback": "Send every device back, block the model for good, and restore the champion before it.",
}.items():
    app.command(_action, help=_help)(_steering(_action))


def _placement(**given: str | None) -> dict[str, Any]:
    return {
        key: None if value == "none" and key in ("window", "pin") else value for key, value in given.items() if value
    }


def _url(url: str | None, folder: Path | None) -> str:
    from espalier_pipelines.project import Project

    project = Project.if_any(folder)
    return url or project.settings().fleet.url or f"http://127.0.0.1:{_PORT}"


def _fleet(url: str | None, folder: Path | None) -> Fleet:
    from espalier_fleet.client import Fleet

    return Fleet(_url(url, folder), "--url" if url else "fleet.url")
