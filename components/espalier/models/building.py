"""From a design to its network."""

from ultralytics.nn.tasks import DetectionModel
from ultralytics.utils.torch_utils import initialize_weights

from espalier.models.designs import Design, Plugin, Stock
from espalier.models.families import adl, apple, espalier, gc, mie, shrimp
from espalier.models.families.surgery import assemble, stock_layout
from espalier.models.plugins import plugin_named

_FAMILIES = {"espalier": espalier, "adl": adl, "shrimp": shrimp, "apple": apple, "gc": gc, "mie": mie}


def build_network(design: Design, classes: int) -> DetectionModel:
    if isinstance(design, Stock):
        return assemble(stock_layout(design.title, classes))
    if isinstance(design, Plugin):
        return plugin_named(design.name).load()(classes, design.scale)
    network = _FAMILIES[design.family].build(design, classes)
    initialize_weights(network)  # gives the new layers' BatchNorms the stock epsilon
    return network
