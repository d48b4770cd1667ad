import shutil
from pathlib import Path

import pytest

import aligner
from aligner.cli.main import main
from aligner.core.alignment import Link
from aligner.corrections.file import append
from aligner.training.adapting import Adaptation
from tests.corrections.helpers import decision, quotes

DATA = Path(__file__).parent.parent.parent / "data"


@pytest.mark.parametrize(
    ("gained", "lost", "unsettled", "better"),
    [(0, 0, 0, False), (4, 0, 0, False), (5, 0, 0, True), (18, 3, 1, True), (18, 3, 9, False)],
)
def test_only_a_clear_gain_counts_as_better(gained, lost, unsettled, better):
    assert Adaptation(200, 100, gained, lost, unsettled).better == better


@pytest.mark.model
def test_a_teams_habit_is_learnt_from_its_decisions(tmp_path, capsys):
    """This team links only the first sentences of a merged link, and leaves the rest unmatched."""
    (work := tmp_path / "w").mkdir()
    texts = [shutil.copy(DATA / f"maps.{name}.txt", work / f"{name}.txt") for name in ("de", "en")]
    shipped = aligner.align(*texts)
    decided = [
        part[:2]
        for source, target, *_ in shipped.links
        if len(source) + len(target) > 2
        for part in [Link(source[:1], target[:1]), *Link(source[1:], target[1:]).undone()]
    ]
    log, out = work / "w--de--en.corrections.jsonl", tmp_path / "own.npz"
    sides = shipped.source.texts, shipped.target.texts
    append(str(log), [decision("link", *map(quotes, sides, link)) for link in decided])
    assert main(["fit", str(work), "--adapt", "--out", str(out)]) == 0
    said = capsys.readouterr().out
    assert f"Of {len(decided)} decisions" in said and "shipped weights get 0 right" in said
    unaided = aligner.align(*texts, weights=str(out)).unaided
    assert 2 * len({link[:2] for link in unaided} & set(decided)) > len(decided)
