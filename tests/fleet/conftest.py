import pytest

from espalier_fleet.client import Fleet
from espalier_fleet.controller import operator_token
from espalier_pipelines.launching import launched
from helpers import altered


@pytest.fixture
def versions(bundle, tmp_path):
    """Two good models, and one that passes its own self-test but finds nothing."""
    blind = altered(bundle, tmp_path / "blind", thresholds=[1.5] * 3, self_test=[])
    return bundle, altered(bundle, tmp_path / "second", recipe="second"), blind


@pytest.fixture
def controller(tmp_path, monkeypatch):
    """Starts a real one, on the same folder each time."""
    monkeypatch.setenv("ESPALIER_FLEET_TOKEN", operator_token(tmp_path / "fleet"))
    arguments = ("fleet", "serve", "--folder", tmp_path / "fleet", "--poll-seconds", 0.2)
    return lambda *more: launched("espalier_pipelines", *arguments, *more, cwd=tmp_path)


@pytest.fixture
def fleet(controller):
    with controller() as server:
        client = Fleet(server.url)
        client.url = server.url
        yield client
