"""What the release stages share: the winners of a build, and the gate's question about each."""

from dataclasses import dataclass
from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.judging import CHAMPION, Entrant, Gate
from espalier.evaluation.leaderboard import CHOICE_FILE, PROFILE_FILE
from espalier.evaluation.settings import GateSettings
from espalier.outcome import TRAINED_ON_FILE
from espalier.registry.index import Decision, Index, Version
from espalier.registry.registry import Registry, weights_of
from espalier.search.settings import BASELINE
from espalier_edge.bundle import Bundle
from espalier_edge.files import read_json
from espalier_edge.profiles import LOCAL, read_profile

IMPORTED = "imported"


def winners_in(winner: Path) -> dict[str, Path]:
    """Each device profile's folder."""
    return {LOCAL: winner} | {folder.name: folder for folder in sorted(winner.glob("profiles/*/"))}


def entrant_in(folder: Path) -> Entrant:
    return Entrant(Bundle.open(folder / "bundle"), set(read_json(folder / TRAINED_ON_FILE)))


@dataclass(frozen=True)
class Release:
    settings: GateSettings
    registry: Registry
    winner: Path
    photos: Path
    test: Dataset

    def decide(self, profile: str) -> Decision:
        folder, index = winners_in(self.winner)[profile], self.registry.index()
        challenger, champion = entrant_in(folder), index.champion(profile)
        known, limit_ms = index.find(challenger.bundle.hash), read_json(folder / CHOICE_FILE)["limit_ms"]
        blocked = index.blocking(weights_of(challenger.bundle))
        question = {
            "profile": profile,
            "test_set": self.test.hash(),
            "settings": self.settings.model_dump() | {"limit_ms": limit_ms},
            "champion": champion and champion.bundle,
            "blocked": blocked,
        }
        # Asking again would only give chance another try. A champion keeps the decision that it was crowned after.
        for past in reversed(known.decisions if known else []):
            if question.items() <= past.items() or (known == champion and past["profile"] == profile):
                return past

        device = None if profile == LOCAL else read_profile(folder / PROFILE_FILE)
        gate = Gate(self.settings, self.test, PhotoStore(self.photos).read, limit_ms, device)
        answer = gate.judge(challenger, self._rivals(index, profile))
        if blocked:
            answer |= {"verdict": "reject", "reason": f"This model was rolled back, and is blocked ({blocked})"}
        # Test photos stay in test as the data grows, so readings of earlier test sets were of many of these too.
        earlier = index.readings()
        return (
            question | answer | {"test_readings": earlier.count(self.test.hash()) + 1, "all_readings": len(earlier) + 1}
        )

    def _rivals(self, index: Index, profile: str) -> dict[str, Entrant]:
        champion = index.champion(profile)
        rivals = {CHAMPION: self._entrant(champion)} if champion else {}
        if profile == LOCAL:  # the baselines' latencies are known on no other
            if (self.winner / BASELINE).exists():
                rivals[BASELINE] = entrant_in(self.winner / BASELINE)
            imported = [each for each in index.versions if each.recipe == IMPORTED and each != champion]
            rivals |= {f"imported version {each.number}": self._entrant(each) for each in imported}
        return rivals

    def _entrant(self, version: Version) -> Entrant:
        return Entrant(self.registry.bundle(version), *self.registry.photos(version))
