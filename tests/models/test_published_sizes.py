"""The papers' parameter counts, exactly, and their GFLOPs at 640 px. Where a paper rounds, ours stands."""

import pytest

from espalier.models.counting import parameters_of, size_of
from espalier.models.designs import Adl, Apple, Gc, Mie, Shrimp, Stock
from espalier.models.detector import Detector

PLAIN_ADL = {"adown": False, "dsis_layers": (), "head": "stock"}
PLAIN_MIE = {"eis": False, "add_cglu": False, "dec": False}


def size(design, classes):
    # FLOPs grow with the area, but for the little that works on pooled maps.
    small = size_of(Detector(design, classes), 320, 320)
    return small | {"gflops": 4 * small["gflops"]}


@pytest.mark.parametrize(
    ("switches", "classes", "fused", "gflops"),
    [
        (PLAIN_ADL, 11, 2_584_297, 6.3),
        (PLAIN_ADL | {"adown": True}, 11, 2_105_065, 5.3),
        (PLAIN_ADL | {"dsis_layers": (8, 22)}, 11, 2_511_285, 6.3),
        (PLAIN_ADL | {"head": "multi"}, 11, 2_852_066, 6.0),
        ({"head": "stock"}, 11, 2_032_053, 5.2),
        ({"dsis_layers": ()}, 11, 2_372_834, 5.0),
        ({"adown": False}, 11, 2_779_054, 5.9),
        ({}, 11, 2_299_822, 4.9),
        ({"dsis_form": "multi", "head": "dual"}, 11, 2_082_126, 4.4),
        ({"head": "dual"}, 11, 2_030_798, 4.4),
        ({"dsis_form": "multi"}, 11, 2_351_150, 4.9),
        ({"dsis_layers": (2, 4, 6, 8, 13, 16, 19, 22)}, 11, 2_266_719, 4.7),
        ({"dsis_layers": (4, 6, 8, 13, 16, 19, 22)}, 11, 2_266_864, 4.7),
        ({"dsis_layers": (6, 8, 13, 16, 19, 22)}, 11, 2_268_949, 4.8),
        ({"dsis_layers": (8, 16, 19, 22)}, 11, 2_286_444, 4.8),
        ({"dsis_layers": (8, 19, 22)}, 11, 2_288_529, 4.9),
        ({"dsis_layers": (8, 19)}, 11, 2_325_035, 4.9),
        ({"dsis_layers": (19, 22)}, 11, 2_325_035, 4.9),
        ({}, 20, 2_303_881, 4.9),
        ({}, 5, 2_297_116, 4.9),
    ],
)
def test_adl(switches, classes, fused, gflops):
    found = size(Adl(**switches), classes)
    assert (found["params_fused"], found["gflops"]) == (fused, pytest.approx(gflops, abs=0.1))


@pytest.mark.parametrize(
    ("base", "scale", "changes", "unfused"),
    [
        ("yolov10", "n", "", 2_708_600),
        ("yolov10", "n", "A", 1_981_424),
        ("yolov10", "n", "B", 2_244_164),
        ("yolov10", "n", "C", 2_654_200),
        ("yolov10", "n", "AB", 1_516_988),
        ("yolov10", "n", "BC", 2_189_764),
        ("yolov10", "n", "AC", 1_933_552),
        ("yolov10", "n", "ABC", 1_469_116),
        ("yolov10", "s", "", 8_069_448),
        ("yolov10", "s", "ABC", 4_858_200),
        ("yolov10", "l", "", 31_205_864),
        ("yolov10", "l", "ABC", 15_644_592),
        ("yolov8", "n", "", 3_011_628),
        ("yolov8", "n", "ABC", 1_484_980),
        ("yolov8", "s", "", 11_137_148),
        ("yolov8", "s", "ABC", 5_423_056),
    ],
)
def test_gc(base, scale, changes, unfused):
    design = Gc(base=base, scale=scale, two_levels="A" in changes, ghost="B" in changes, cib="C" in changes)
    assert parameters_of(Detector(design, 4)) == unfused


@pytest.mark.parametrize(
    ("design", "classes", "unfused", "fused", "gflops"),
    [
        (Adl(), 11, 2_309_693, 2_299_822, 4.9),
        (Gc(), 4, 1_469_116, 1_243_212, None),
        (Shrimp(repghost=False), 1, 2_590_035, None, 6.3),
        (Shrimp(), 1, 2_080_979, 2_068_371, 5.22),
        (Stock(family="yolo12"), 8, None, 2_558_288, 6.3),
        (Stock(family="yolo26"), 80, 2_572_280, None, None),
        (Mie(**PLAIN_MIE), 8, None, 2_509_904, 5.82),
        (Mie(**PLAIN_MIE | {"eis": True}), 8, None, 2_087_898, 5.52),
        (Mie(**PLAIN_MIE | {"add_cglu": True}), 8, None, 2_500_940, 5.96),
        (Mie(**PLAIN_MIE | {"dec": True}), 8, None, 2_186_947, 5.52),
        (Mie(), 8, 1_959_279, 1_755_977, 5.36),
        (Apple(pyramid="stock", lmca=False, ldconv=False), 1, None, 3_005_843, 8.1),
        (Apple(lmca=False, ldconv=False), 1, None, 2_302_132, None),
        (Apple(ldconv=False), 1, None, 2_487_028, None),
        (Apple(), 1, 2_267_492, 2_260_308, 11.8),
        (Apple(pyramid="p6"), 1, None, 2_252_404, 3.8),
    ],
)
def test_the_other_detectors(design, classes, unfused, fused, gflops):
    found = size(design, classes)
    expected = {"params": unfused, "params_fused": fused, "gflops": gflops and pytest.approx(gflops, abs=0.1)}
    assert found == {key: found[key] if value is None else value for key, value in expected.items()}


@pytest.mark.parametrize(
    ("design", "classes", "fused"),
    [(Adl(scale="l"), 11, 21_722_818), (Mie(scale="s"), 8, 6_871_093), (Apple(scale="s"), 1, 7_537_556)],
)
def test_the_teachers(design, classes, fused):
    assert parameters_of(Detector(design, classes).fold()) == fused
