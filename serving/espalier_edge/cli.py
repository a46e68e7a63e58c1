"""The `espalier-edge` command. Imports wait until a command runs, to keep `--help` quick."""

import hashlib
import logging
import os
import signal
import socket
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from espalier_edge.errors import InputError, run_command
from espalier_edge.options import BehindProxy, BundleFolder, Certificate, Host, Key, Port, Runtime, Threads

if TYPE_CHECKING:
    from espalier_edge.listening import Listening
    from espalier_edge.predictor import Predictor
    from espalier_edge.station import Station
    from espalier_edge.watch.watcher import Watch

TOKEN_VARIABLE = "ESPALIER_EDGE_TOKEN"

_SHORTEST_TOKEN = 16
_QUEUE, _DOUBTS_MEGABYTES, _REPEAT = 32, 500, "1m"
_STATE = Path("~/.local/state/espalier-edge")
_SOURCE_HELP = "A camera's number, an rtsp:// or http:// stream, a video, or a folder."

Queue = Annotated[int, typer.Option(min=1, help="Requests beyond this many at once get 503.")]
DoubtsFolder = Annotated[Path | None, typer.Option("--doubts", metavar="DIR", help="Keep doubtful frames here.")]
DoubtsRoom = Annotated[float, typer.Option("--doubts-mb", min=1, help="The most that they may take.")]
State = Annotated[Path, typer.Option(metavar="DIR", help="Holds what must outlast a restart.")]
Rules = Annotated[list[str] | None, typer.Option("--rule", help="As in 'pellet > 40' or 'any bone'. May be repeated.")]
Every = Annotated[str | None, typer.Option(help="Look this often, as in 10m. By default all the time.")]
Repeat = Annotated[str, typer.Option(help="While a rule stays true, send its event again this often.")]
Webhook = Annotated[str | None, typer.Option(metavar="URL", envvar="ESPALIER_WEBHOOK", help="POST each event here.")]
Mqtt = Annotated[str | None, typer.Option(metavar="URL", envvar="ESPALIER_MQTT", help="As in mqtt://host/topic.")]

app = typer.Typer(
    help="Run Espalier bundles on a device.", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


@app.command()
def serve(
    bundle: BundleFolder,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    certificate: Certificate = None,
    key: Key = None,
    behind_proxy: BehindProxy = False,
    runtime: Runtime = None,
    threads: Threads = None,
    queue: Queue = _QUEUE,
    doubts: DoubtsFolder = None,
    doubts_room: DoubtsRoom = _DOUBTS_MEGABYTES,
) -> None:
    """Answer POST /v1/detect with the boxes in a photo. A token is read from ESPALIER_EDGE_TOKEN."""
    from espalier_edge.bundle import Bundle
    from espalier_edge.latency import fastest_predictor
    from espalier_edge.listening import Listening

    listening = Listening(host, port, certificate, key, behind_proxy)
    token = _token_for(listening)
    station = _station(fastest_predictor(Bundle.open(bundle), threads, runtime), doubts, doubts_room, queued=True)
    with listening.bind() as listener:
        _serve(station, listening, listener, token, queue)


@app.command()
def watch(
    bundle: BundleFolder,
    source: Annotated[str, typer.Argument(envvar="ESPALIER_SOURCE", help=_SOURCE_HELP)],
    rules: Rules = None,
    every: Every = None,
    repeat: Repeat = _REPEAT,
    once: Annotated[bool, typer.Option("--once", help="End after one frame, or a folder's present photos.")] = False,
    webhook: Webhook = None,
    mqtt: Mqtt = None,
    state: State = _STATE,
    runtime: Runtime = None,
    threads: Threads = None,
    doubts: DoubtsFolder = None,
    doubts_room: DoubtsRoom = _DOUBTS_MEGABYTES,
) -> None:
    """Count objects in a source's frames, printing a line of JSON for each, and send events when rules hold."""
    from espalier_edge.bundle import Bundle
    from espalier_edge.files import claim_folder
    from espalier_edge.latency import fastest_predictor
    from espalier_edge.watch.rules import require_known
    from espalier_edge.watch.sources import without_secrets
    from espalier_edge.watch.watcher import Watcher

    # Watchers of different sources must not send each other's events.
    folder = state.expanduser() / f"watch-{hashlib.sha256(without_secrets(source).encode()).hexdigest()[:12]}"
    model, watching = Bundle.open(bundle), _watching(source, folder, rules, every, repeat, webhook, mqtt)
    require_known(watching.rules, model.manifest.classes)
    station = _station(fastest_predictor(model, threads, runtime), doubts, doubts_room, queued=False)
    with claim_folder(folder, "watcher"), suppress(KeyboardInterrupt):
        Watcher(replace(watching, once=once), station).run()


@app.command()
def agent(
    enrolment: Annotated[Path, typer.Argument(help="The file that `espalier fleet enroll` wrote.")],
    state: State = _STATE,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    certificate: Certificate = None,
    key: Key = None,
    behind_proxy: BehindProxy = False,
    source: Annotated[str | None, typer.Option("--watch", envvar="ESPALIER_SOURCE", help=_SOURCE_HELP)] = None,
    rules: Rules = None,
    every: Every = None,
    repeat: Repeat = _REPEAT,
    webhook: Webhook = None,
    mqtt: Mqtt = None,
    runtime: Runtime = None,
    threads: Threads = None,
    queue: Queue = _QUEUE,
    doubts: DoubtsFolder = None,
    doubts_room: DoubtsRoom = _DOUBTS_MEGABYTES,
) -> None:
    """Serve, and perhaps watch, with whichever model the fleet names."""
    from espalier_edge.agent.agent import Agent, UnsuitedError
    from espalier_edge.agent.protocol import Enrolment
    from espalier_edge.bundle import Bundle
    from espalier_edge.files import claim_folder
    from espalier_edge.latency import fastest_predictor
    from espalier_edge.listening import Listening
    from espalier_edge.watch.rules import require_known
    from espalier_edge.watch.watcher import Watcher

    if rules and not source:
        raise InputError("--rule applies to a watched source, and none is named. Give --watch, or set ESPALIER_SOURCE.")
    listening, identity = Listening(host, port, certificate, key, behind_proxy), Enrolment.load(enrolment)
    token, folder = _token_for(listening), state.expanduser() / identity.device
    watching = _watching(source, folder, rules, every, repeat, webhook, mqtt) if source else None

    def load(bundle: Bundle) -> "Predictor":
        try:
            require_known(watching.rules if watching else (), bundle.manifest.classes)
        except InputError as error:  # a model that would silence an alarm is not installed
            raise UnsuitedError(str(error)) from error
        return fastest_predictor(bundle, threads, runtime)

    station = _station(None, doubts, doubts_room, queued=True)
    with claim_folder(folder, "agent"), listening.bind() as listener:
        updater, stop = Agent(identity, folder, station, load), threading.Event()
        tasks = [threading.Thread(target=updater.run, args=(stop,), daemon=True)]
        if watching:
            watcher = Watcher(replace(watching, device=identity.device), station)
            watcher.stop = stop
            tasks.append(threading.Thread(target=watcher.run, args=(True,), daemon=True))
        updater.boot()
        for task in tasks:
            task.start()
        _serve(station, listening, listener, token, queue)
        stop.set()
        for task in tasks:
            task.join(3)


@app.command()
def measure(
    candidates: Annotated[Path, typer.Argument(help="A copy of a project's outputs/candidates.")],
    profile: Annotated[Path, typer.Argument(help="The file to write, or to add to.")],
    threads: Threads = None,
) -> None:
    """Time a run's candidates on this device, for the pipeline to choose by."""
    from espalier_edge.latency import where_measured
    from espalier_edge.profiles import measure_candidates

    for name, result in measure_candidates(candidates, profile, threads).items():
        outcome = result if isinstance(result, str) else f"{result['median_ms']:.2f} ms on {where_measured(result)}"
        print(f"{name}: {outcome}")


@app.command("export-doubts")
def export_doubts(
    store: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that was given as --doubts.")],
    out: Annotated[Path, typer.Argument(help="A new or empty folder.")],
) -> None:
    """Write the doubtful frames as COCO, with the model's boxes for a person to correct."""
    from espalier_edge.doubts.exporting import export_doubts

    print(f"{export_doubts(store, out):,} model-labelled frames are in {out}")


def _token_for(listening: "Listening") -> str | None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if (listening.exposed or token) and len(token) < _SHORTEST_TOKEN:
        raise InputError(
            f"Other machines may be served only with a token of {_SHORTEST_TOKEN} characters or more. "
            f"Set {TOKEN_VARIABLE}, for instance to the output of `openssl rand -hex 16`."
        )
    return token or None


def _watching(
    source: str,
    state: Path,
    rules: list[str] | None,
    every: str | None,
    repeat: str,
    webhook: str | None,
    mqtt: str | None,
) -> "Watch":
    from espalier_edge.durations import parse_duration
    from espalier_edge.watch.rules import Rule
    from espalier_edge.watch.watcher import Watch

    return Watch(
        source,
        state,
        [Rule.parse(text) for text in rules or []],
        every_seconds=parse_duration(every, "--every") if every else 0,
        repeat_seconds=parse_duration(repeat, "--repeat"),
        webhook=webhook,
        mqtt=mqtt,
    )


def _station(predictor: "Predictor | None", doubts: Path | None, megabytes: float, *, queued: bool) -> "Station":
    from espalier_edge.doubts.keeping import Doubts
    from espalier_edge.station import Station

    return Station(predictor, Doubts(doubts, megabytes) if doubts else None, queued=queued)


def _serve(station: "Station", listening: "Listening", listener: socket.socket, token: str | None, queue: int) -> None:
    from espalier_edge.server.app import create_app

    server = create_app(station, token, queue)
    logging.getLogger("espalier_edge").info("Listening on %s", listening.url(listener))
    listening.serve(server, listener)


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("espalier_edge").setLevel(logging.INFO)
    logging.getLogger("urllib3").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    run_command(app)
