"""Where events go. A sender returns once the other side has the event, and raises OSError if it has not."""

import logging
import os
import threading
from collections.abc import Callable
from urllib.parse import SplitResult, unquote, urlsplit

import urllib3

from espalier_edge.errors import InputError
from espalier_edge.watch.sources import without_secrets

Sender = Callable[[bytes], None]

_TIMEOUT_SECONDS = 10
# The receiver will never take this event, and it must not hold up the later ones.
_HOPELESS_STATUSES = (400, 413, 422)

_log = logging.getLogger(__name__)


def _parts(url: str, example: str, *schemes: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise InputError(f"{without_secrets(url)} is not an address like {example}.")


def webhook(url: str) -> Sender:
    parts = _parts(url, "https://host/path", "http", "https")
    headers = {"Content-Type": "application/json"}
    if parts.username:
        headers |= urllib3.make_headers(basic_auth=f"{unquote(parts.username)}:{unquote(parts.password or '')}")
    if token := os.environ.get("ESPALIER_WEBHOOK_TOKEN"):
        headers["authorization"] = f"Bearer {token}"
    pool = urllib3.PoolManager(timeout=_TIMEOUT_SECONDS, retries=False)

    def send(event: bytes) -> None:
        try:
            status = pool.request("POST", url, body=event, headers=headers, redirect=False).status
        except urllib3.exceptions.HTTPError as error:
            raise OSError(f"{parts.hostname} cannot be reached ({type(error).__name__})") from None
        if status in _HOPELESS_STATUSES:
            _log.warning("%s refused an event with status %d; it was dropped.", parts.hostname, status)
        elif status >= 300:
            raise OSError(f"{parts.hostname} answered {status}")

    return send


def mqtt(url: str) -> Sender:
    from paho.mqtt.client import Client
    from paho.mqtt.enums import CallbackAPIVersion

    parts = _parts(url, "mqtt://host:1883/plant/line-1", "mqtt", "mqtts")
    topic, secure = unquote(parts.path[1:]) or "espalier/events", parts.scheme == "mqtts"
    if set(topic) & set("+#"):
        raise InputError(f"The MQTT topic {topic} holds a wildcard. Name one topic.")
    client, connected = Client(CallbackAPIVersion.VERSION2), threading.Event()
    if parts.username:
        client.username_pw_set(unquote(parts.username), unquote(parts.password or ""))
    if secure:
        client.tls_set()
    client.on_connect = lambda _client, _data, _flags, reason, _more: None if reason.is_failure else connected.set()
    client.on_disconnect = lambda *_: connected.clear()
    client.reconnect_delay_set(1, 30)
    client.connect_async(str(parts.hostname), parts.port or (8883 if secure else 1883))
    client.loop_start()

    def send(event: bytes) -> None:
        if not connected.wait(2):
            raise OSError(f"{parts.hostname} cannot be reached, or refuses the user and password")
        try:
            message = client.publish(topic, event, qos=1)
            message.wait_for_publish(_TIMEOUT_SECONDS)
            if not message.is_published():
                raise OSError(f"{parts.hostname} did not confirm the event")
        except (RuntimeError, ValueError) as error:
            raise OSError(str(error)) from error

    return send
