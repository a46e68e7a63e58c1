"""What a run settles before it trains, on one machine or on a cluster."""

from collections.abc import Iterable

from espalier.data.settings import DataSettings
from espalier.registry.fleet_link import heed_rollbacks
from espalier.registry.index import Index
from espalier.registry.registry import Registry
from espalier_edge.files import digest_of_json
from espalier_edge.profiles import LOCAL
from espalier_pipelines.settings import Settings


def preflight(settings: Settings) -> Registry:
    """Reach everything that the release will need, so that a wrong address or password costs no training."""
    registry = Registry(settings.registry)
    registry.check()
    heed_rollbacks(registry, settings.fleet)
    return registry


def data_digest(data: DataSettings, source_digests: Iterable[str]) -> str:
    """Of what the sources hold and how they are read, wherever they lie."""
    return digest_of_json([list(source_digests), data.model_dump(exclude={"source"})])


def warm_start_for(index: Index, pinned: str | None, new_data: bool) -> str | None:
    """The pinned bundle stands until the data changes or it is blocked. Then a champion with a checkpoint is."""
    start = index.find(pinned or "")
    if not (new_data or (start and index.blocking(start.weights))):
        return pinned
    champion = index.champion(LOCAL)
    return champion.bundle if champion and any(name.startswith("checkpoint/") for name in champion.files) else None
