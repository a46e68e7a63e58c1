import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from espalier.compression.quantisation import TooLossyError, quantise
from espalier.models.detector import Detector
from espalier.models.export import to_onnx
from espalier_edge.bundle import Bundle
from espalier_edge.files import read_json
from espalier_edge.latency import working_predictors
from espalier_edge.runtimes import OnnxRuntime
from helpers import texture
from networks import settled

PHOTOS = [texture(seed, 128, 64) for seed in range(4)]


def operators_run(model, tmp_path):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(tmp_path / "optimised.onnx")
    onnxruntime.InferenceSession(model, options)
    return [node.op_type for node in onnx.load(tmp_path / "optimised.onnx").graph.node]


def test_a_trained_model_runs_in_integers_within_the_allowed_loss(trained, tmp_path):
    rows = read_json(trained[0] / "outputs" / "winner" / "leaderboard.json")
    assert rows["espalier+int8"]["gain"] >= -0.05
    bundle = Bundle.open(trained[0] / "outputs" / "candidates" / "espalier+int8")
    assert "QLinearConv" in operators_run(bundle.read("model.onnx"), tmp_path)
    assert [each.runtime_name for each in working_predictors(bundle)] == ["onnxruntime", "openvino"]


@pytest.fixture(scope="module")
def model():
    torch.manual_seed(0)
    return to_onnx(settled(Detector("espalier", 3)), 128, 64)


def test_decoding_stays_in_float_and_sensitive_blocks_go_back_until_the_loss_is_small(model, tmp_path):
    def scores(candidate):
        return OnnxRuntime({"model.onnx": candidate}.__getitem__, 1)(PHOTOS[0])[1]

    errors = []

    def loss_of(candidate):
        errors.append(float(np.abs(scores(candidate) - scores(model)).mean()))
        return errors[-1] / errors[0]

    result = quantise(model, iter(PHOTOS), PHOTOS, loss_of, 0.6)
    assert 1 <= result.blocks_in_float == len(errors) - 1
    assert len(np.unique(scores(result.model))) > 256
    assert {"QLinearConv", "Sigmoid", "Softmax"} <= set(operators_run(result.model, tmp_path))


def test_a_model_that_collapses_is_given_up(model):
    with pytest.raises(TooLossyError, match=r"loses 0\.400"):
        quantise(model, iter(PHOTOS), PHOTOS[:1], lambda _candidate: 0.4, 0.01)
