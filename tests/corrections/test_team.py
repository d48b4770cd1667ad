"""Three editors, stale pages, git and edits of the text: no decision is lost, revived or moved.

The texts are made of clauses, each known by its first word, which no edit touches. What the runs
must give is worked out from those words and from what the editors handed in, never from quotes.
"""

import random
import re
import string
import subprocess
from collections import defaultdict

import pytest

from aligner.api.results import read_results
from aligner.corrections.file import append, format_lines
from aligner.corrections.placement import place
from tests.corrections.helpers import decision, quote, quotes
from tests.store.helpers import night

PAIRS = {"w--a--b": "ab", "w--a--c": "ac"}
SIDES = ("source", "target")


def names_in(text):
    return re.findall(r"[A-C][a-z]+\d+", text)


def names_of(alignment, link):
    return {name for text in alignment.texts(link) for name in names_in(text)}


def standing(lines):
    replaced = {key for line in lines for key in line.replaces}
    return [line for line in lines if line.kind != "withdraw" and line.id not in replaced]


class Editor:
    def __init__(self, name, folder):
        self.name, self.clone, self.pages = name, folder / name, {}
        self.clone.mkdir()
        # By pair: all that she has made, and how many of them are in a file of her clone.
        self.made, self.saved = defaultdict(list), defaultdict(int)
        # By file: what it held at her last merge.
        self.bases = defaultdict(bytes)


class Team:
    def __init__(self, seed, folder):
        self.rng, self.folder, self.count = random.Random(seed), folder, 0
        self.work, self.out = folder / "w", folder / "out"
        self.work.mkdir()
        self.texts = {version: [self.clause(version) for _ in range(14)] for version in "abc"}
        self.editors = [Editor(name, folder) for name in ("A", "B", "C")]
        # By id: the clauses of a link, or the two around a sentence end; and its quoted text.
        self.about, self.handed_in = {}, defaultdict(dict)
        self.seen = set()
        self.run()
        for editor in self.editors:
            self.open_page(editor)

    def clause(self, version):
        self.count += 1
        words = ["".join(self.rng.choices(string.ascii_lowercase, k=6)) for _ in range(7)]
        end = self.rng.choice("...;")
        return f"{version.upper()}{words[0]}{self.count} {' '.join(words[1:])}{end}"

    def edit_text(self, _):
        clauses = self.texts[version := self.rng.choice("aabc")]
        at, how = self.rng.randrange(len(clauses)), self.rng.choice(["add", "delete", "typo"])
        typo = f"{clauses[at][:25]}é{clauses[at][26:]}"
        new = {"add": [self.clause(version), clauses[at]], "delete": [], "typo": [typo]}[how]
        clauses[at : at + 1] = new

    def open_page(self, editor):
        editor.pages = dict(self.latest)

    def known(self, editor, key):
        return standing([*editor.pages[key].corrections, *editor.made[key]])

    def note(self, editor, key, kind, about, rivals, **sides):
        line = decision(kind, **sides, replaces=rivals, author=editor.name)
        self.about[line.id] = about
        editor.made[key].append(line)

    def link(self, editor):
        page, sides, about = editor.pages[key := self.rng.choice([*PAIRS])], {}, set()
        for side in self.rng.choice([SIDES, SIDES, SIDES, SIDES[:1], SIDES[1:]]):
            texts = getattr(page, side).texts
            first = self.rng.randrange(len(texts))
            chosen = range(first, min(first + self.rng.choice([1, 1, 2]), len(texts)))
            sides[side] = quotes(texts, chosen)
            about.update(name for n in chosen for name in names_in(texts[n]))
        links = (line for line in self.known(editor, key) if line.kind == "link")
        self.note(
            editor, key, "link", about, [x for x in links if self.about[x.id] & about], **sides
        )

    def mend(self, editor):
        page, side = editor.pages[key := self.rng.choice([*PAIRS])], self.rng.choice(SIDES)
        clauses = re.split(r"(?<=[.;]) ", " ".join(getattr(page, side).texts))
        at = self.rng.randrange(4)
        about = tuple(names_in(" ".join(clauses[at : at + 2])))
        is_end = any(text.endswith(clauses[at]) for text in getattr(page, side).texts)
        rivals = [line for line in self.known(editor, key) if self.about[line.id] == about]
        sides = {side: (quote(clauses, [at, at + 1]),)}
        self.note(editor, key, "join" if is_end else "cut", about, rivals, **sides)

    def withdraw(self, editor):
        if lines := self.known(editor, key := self.rng.choice([*PAIRS])):
            self.note(editor, key, "withdraw", None, [self.rng.choice(lines)])

    def save(self, editor):
        for key, lines in editor.made.items():
            shared = editor.clone / f"{key}.corrections.jsonl"
            how = self.rng.choice(["download", "append", "append after a kill"])
            if how == "download":
                self.count += 1
                text = format_lines(lines).decode().replace("\n", self.rng.choice(["\n", "\r\n"]))
                name = f"{key}.corrections.{editor.name} ({self.count}).jsonl"
                (editor.clone / name).write_text(text, self.rng.choice(["utf-8", "utf-8-sig"]))
            else:
                if "kill" in how:
                    torn = format_lines([decision("link", "Größe " * 9)])
                    with shared.open("ab") as file:
                        file.write(torn[: self.rng.randrange(len(torn) - 2)])
                append(str(shared), lines[editor.saved[key] :])
            editor.saved[key] = len(lines)

    def merge(self, editor):
        """Whatever git makes of it is committed, markers and all."""
        for hers in sorted(editor.clone.iterdir()):
            (ours := self.work / hers.name).touch()
            (base := self.folder / "base").write_bytes(editor.bases[hers.name])
            style = self.rng.choice(["--union", "--diff3", "--quiet"])
            assert subprocess.call(["git", "merge-file", style, ours, base, hers]) < 128
            editor.bases[hers.name] = ours.read_bytes()
            hers.write_bytes(ours.read_bytes())
        for key, lines in editor.made.items():
            self.handed_in[key] |= {line.id: line for line in lines[: editor.saved[key]]}

    def overwrite(self, _):
        """A file is emptied by mistake. The run stops for that, or has its decisions elsewhere."""
        if files := sorted(self.work.glob("*.jsonl")):
            self.run()
            data = (file := self.rng.choice(files)).read_bytes()
            file.write_bytes(b"")
            self.seen.add(("overwritten", night(self.work, self.out)))
            for pair, alignment in read_results(self.out).alignments():
                before = self.latest[pair.id]
                assert {*alignment.corrections} == {*before.corrections}
                assert alignment.links == before.links
            file.write_bytes(data)

    def run(self, _=None):
        for version, clauses in self.texts.items():
            (self.work / f"{version}.txt").write_text(" ".join(clauses), "utf-8")
        assert night(self.work, self.out) == 0
        results = read_results(self.out)
        self.latest = {pair.id: alignment for pair, alignment in results.alignments()}
        assert set(results.synopsis.collect()["version"]) == set("abc")
        for key, alignment in self.latest.items():
            self.check(key, alignment)

    def check(self, key, alignment):
        everything = [line for own in self.handed_in.values() for line in own.values()]
        assert self.handed_in[key].keys() <= {line.id for line in alignment.corrections}
        expected = {
            line.id: line
            for line in standing(everything)
            if line.id in self.handed_in[key] or (line.is_mend and self.about[line.id][0][0] == "A")
        }
        placed = place(alignment.corrections, alignment.source, alignment.target)
        assert {one.correction.id for one in placed} == expected.keys()
        for one in placed:
            self.seen.add((one.correction.kind, one.state))
            self.check_placement(one, alignment)
        applied = [one for one in placed if one.applied]
        self.check_ends([one.correction for one in applied if one.correction.is_mend], alignment)
        decided = [one for one in applied if one.correction.kind == "link"]
        corrected = [link for link in alignment.links if link.corrected]
        assert set().union(*(names_of(alignment, link) for link in corrected)) == set().union(
            *(names_of(alignment, one) for one in decided)
        )
        for one in (one for one in decided if one.matched):
            assert any(names_of(alignment, one) <= names_of(alignment, k) for k in corrected)

    def check_placement(self, one, alignment):
        line, about = one.correction, set(self.about[one.correction.id])
        texts = [*alignment.source.texts, *alignment.target.texts]
        if not one.applied:
            assert any(
                line.id in warning.partition("not applied")[0] for warning in alignment.warnings
            )
        if one.state == "lost":
            intact = all(" ".join(q.text.split()) in " ".join(texts) for q in line.quotes)
            assert not intact or "only part of a sentence" in one.reason
            return
        # The sentences that hold its clauses today. One that holds much else is reported.
        holders = {name for text in texts if about & {*names_in(text)} for name in names_in(text)}
        assert names_of(alignment, one) <= holders
        # A sentence that has lost a clause is still that sentence.
        quoted = (sentence for q in line.quotes for sentence in q.text.split("\n"))
        assert all(holders & {*names_in(sentence)} for sentence in quoted)
        assert names_of(alignment, one) == holders or one.reason or line.is_mend
        assert all(about & set(self.about[rival]) for rival in one.rivals)

    def check_ends(self, mends, alignment):
        wanted = {self.about[line.id][0]: line.kind == "cut" for line in mends}
        for document in (alignment.source, alignment.target):
            clauses = self.texts[document.texts[0][0].lower()]
            ends = {names_in(text)[-1] for text in document.texts}
            for clause in clauses[:-1]:
                (name,) = names_in(clause)
                assert (name in ends) == wanted.get(name, clause.endswith("."))

    def play(self, steps):
        moves = {self.link: 8, self.mend: 3, self.withdraw: 2, self.save: 5, self.merge: 4}
        moves |= {self.open_page: 2, self.edit_text: 2, self.run: 2, self.overwrite: 0.3}
        for move in self.rng.choices([*moves], [*moves.values()], k=steps):
            move(self.rng.choice(self.editors))
        for editor in self.editors:
            self.save(editor)
            self.merge(editor)
        self.run()


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.long) for n in range(2, 8))]
)
def test_no_decision_is_lost_revived_or_moved(seed, tmp_path):
    team = Team(seed, tmp_path)
    team.play(120)
    assert ("link", "applied") in team.seen and len(team.seen) > 2
