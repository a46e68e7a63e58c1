"""Judges the winner on the test split, against the champion if there is one. No other stage scores on test."""

from pathlib import Path
from typing import Any

from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.latency import measure
from espalier.evaluation.scoring import score
from espalier.evaluation.settings import GateSettings
from espalier.evaluation.verdict import Standing, Verdict, against_champion, against_floor
from espalier.registry.registry import Entry, Registry
from espalier.registry.settings import RegistrySettings
from espalier_edge.bundle import ONNX_FILE, Bundle
from espalier_edge.files import write_json


def run(
    gate: GateSettings, registry: RegistrySettings, winner: Path, photos: Path, test_set: Path, decision: Path
) -> None:
    challenger, test, models = Bundle.open(winner / "bundle"), Dataset.load(test_set), Registry(registry)
    champion, known = models.champion(), models.find(challenger.hash)
    question = {
        "test_set": test.hash(),
        "settings": gate.model_dump(),
        "champion": champion and champion.bundle_hash,
    }
    answer = _answered_before(known, question) or question | _judge(challenger, champion, test, photos, gate)
    write_json(decision / "decision.json", answer)


def _answered_before(entry: Entry | None, question: dict[str, Any]) -> dict[str, Any] | None:
    """Asking again would only give chance another try. A champion keeps the decision that made it one."""
    if not entry:
        return None
    for past in reversed(entry.decisions):
        if question.items() <= past.items() or (entry.champion and past["verdict"] == "promote"):
            return dict(past)
    return None


def _judge(
    challenger: Bundle, champion: Entry | None, test: Dataset, photos: Path, settings: GateSettings
) -> dict[str, Any]:
    store = PhotoStore(photos)
    scores = score(challenger, test.examples(store.read), test.classes)
    verdict, reason = against_floor(scores["map50"], settings)
    if champion and verdict == "promote":
        verdict, reason = _compare(challenger, champion, test, store, settings)
    elif verdict == "promote":
        reason += " There was no champion to beat."
    return {"verdict": verdict, "reason": reason, "test": scores, "test_photos": len(test.images)}


def _compare(
    challenger: Bundle, champion: Entry, test: Dataset, store: PhotoStore, settings: GateSettings
) -> tuple[Verdict, str]:
    bundles = [challenger, champion.bundle]
    ours, theirs = (
        (manifest.files[ONNX_FILE], manifest.classes, manifest.framing, manifest.iou)
        for manifest in (bundle.manifest for bundle in bundles)
    )
    if ours == theirs:
        return "reject", "It is the same model as the champion."

    seen_groups = test.images.loc[test.images["photo"].isin(champion.trained_on), "group"]
    fair = test.where(~test.images["group"].isin(seen_groups))
    if fair.boxes.empty:
        return "undecided", "The champion trained on every labelled test photo, so no fair comparison exists."
    examples = fair.examples(store.read)
    challenger_standing, champion_standing = (
        Standing(score(bundle, examples, fair.classes)["map50_95"], latency["median_ms"])
        for bundle, latency in zip(bundles, measure(bundles, examples), strict=True)
    )
    return against_champion(challenger_standing, champion_standing, settings)
