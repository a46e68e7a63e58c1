"""What a run settles before it trains, on one machine or on a cluster."""

import hashlib
import json

from espalier.data.sources.opening import open_source
from espalier.registry.fleet_link import heed_rollbacks
from espalier.registry.registry import Registry
from espalier_edge.profiles import LOCAL
from espalier_pipelines.settings import Settings


def preflight(settings: Settings) -> Registry:
    """Reach everything that the release will need, so that a wrong address or password costs no training."""
    registry = Registry(settings.registry)
    registry.check()
    heed_rollbacks(registry, settings.fleet)
    return registry


def data_digest(settings: Settings) -> str:
    listings = [open_source(source).listing_digest() for source in settings.data.sources]
    return hashlib.sha256(json.dumps([listings, settings.data.model_dump(exclude={"source"})]).encode()).hexdigest()


def warm_start_for(registry: Registry) -> str | None:
    """The champion's bundle, if it has a checkpoint to train on from."""
    champion = registry.index().champion(LOCAL)
    return champion.bundle if champion and any(name.startswith("checkpoint/") for name in champion.files) else None
