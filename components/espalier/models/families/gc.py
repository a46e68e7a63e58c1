"""Double-headed GC-YOLO: two levels, a Ghost backbone, and C2fCIB at stride 16."""

from torch import nn
from ultralytics.nn.modules import CIB, GhostBottleneck
from ultralytics.nn.tasks import DetectionModel

from espalier.models.designs import Gc
from espalier.models.families.surgery import assemble, stock_layout

_BACKBONE_BLOCKS = (2, 4, 6, 8)


def build(design: Gc, classes: int) -> DetectionModel:
    layout = stock_layout(f"{design.base}{design.scale}", classes)
    neck, (levels, *head) = layout["head"][:-1], layout["head"][-1]
    if design.scale == "l":
        # The paper's YOLOv10l has plain blocks in the neck, but for the last.
        neck[:-1] = [[*row[:2], "C2f", row[3][:1]] if row[2] == "C2fCIB" else row for row in neck[:-1]]
    if design.two_levels:
        neck, levels = neck[:-3], levels[:-1]
    # Blocks are swapped afterwards: a C2fCIB in the list would give YOLOv8 the newer, thinner head.
    network = assemble(layout | {"head": [*neck, [levels, *head]]})

    for number in _BACKBONE_BLOCKS if design.ghost else ():
        block = network.model[number]
        block.m = nn.ModuleList(GhostBottleneck(block.c, block.c) for _ in block.m)
    if design.cib:
        # The paper does not say when the kernel is large; its counts do.
        block, large = network.model[levels[1]], design.two_levels and design.scale != "l"
        block.m = nn.ModuleList(CIB(block.c, block.c, e=1.0, lk=large) for _ in block.m)
    return network
