"""Made-up alignments, and tables written from them."""

import random
import re
from dataclasses import replace
from itertools import product

import numpy as np
import pyarrow.parquet as pq

from aligner.core.alignment import Alignment, Link
from aligner.core.document import Document, Pair, Sentence, Version
from aligner.core.words import Words
from aligner.decoders.order import arrange
from aligner.tables.rows import to_tables
from aligner.tables.schema import SCHEMAS
from aligner.tables.tables import Tables


def document(texts, name="text", language=None, ids=None):
    """A text that starts with ¶ opens a paragraph."""
    text, sentences, paragraph = "", [], 0
    for index, sentence in enumerate(texts):
        if index:
            paragraph += sentence.startswith("¶")
            text += "\n\n" if sentence.startswith("¶") else " "
        start, text = len(text), text + sentence.removeprefix("¶")
        sentences.append(Sentence(start, len(text), paragraph, xml_id=ids and ids[index]))
    return Document(name, text + "\n", tuple(sentences), language)


def numbered(count, name="text", language=None):
    return document([f"{'¶' * (i % 4 == 0)}{name} {i}." for i in range(count)], name, language)


def pair(key, source="a", target="b", work="work"):
    return Pair(key, work, Version(source, (f"{source}.txt",)), Version(target, (f"{target}.txt",)))


def align(source, target, *beads):
    """The given beads, with every other sentence unmatched."""
    links = [bead if isinstance(bead, Link) else Link(*map(tuple, bead)) for bead in beads]
    left = set(range(len(source))).difference(*(link.source for link in links))
    right = set(range(len(target))).difference(*(link.target for link in links))
    links += [Link((i,), ()) for i in left] + [Link((), (j,)) for j in right]
    return Alignment(source, target, arrange(links))


def random_links(seed, sources, targets, noise=0.2):
    """Mostly 1:1 in order, with merges, gaps and a swap."""
    rng, links, i, j = random.Random(seed), [], 0, 0
    while i < sources or j < targets:
        odd = rng.choice([(1, 0), (0, 1), (1, 2), (2, 1), (2, 2)])
        left, right = odd if rng.random() < noise else (1, 1)
        # Keep near the diagonal, so that two seeds agree in part.
        left, right = (1, 2) if i > j + 1 else (2, 1) if j > i + 1 else (left, right)
        source, target = range(i, min(i + left, sources)), range(j, min(j + right, targets))
        if source and target:
            links.append(Link(tuple(source), tuple(target), rng.random()))
        else:
            links += [Link((k,), (), rng.random()) for k in source]
            links += [Link((), (k,), rng.random()) for k in target]
        i, j = i + len(source), j + len(target)
    matched = [index for index, link in enumerate(links) if link.matched]
    if len(matched) > 1:
        a, b = rng.sample(matched, 2)
        first, second = links[a], links[b]
        links[a] = first._replace(target=second.target)
        links[b] = second._replace(target=first.target)
    return links


def random_alignment(seed, sources=20, targets=22):
    documents = numbered(sources, "a", "de"), numbered(targets, "b", "en")
    return align(*documents, *random_links(seed, sources, targets))


def with_wording(alignment, seed=0):
    """Its words are runs of letters and single marks, with random partners inside their link."""
    rng = random.Random(seed)
    documents = alignment.source, alignment.target
    spans = [[found.span() for found in re.finditer(r"\w+|\S", one.text)] for one in documents]

    def inside(side, indices):
        sentences = [documents[side].sentences[index] for index in indices]
        return [
            n for n, (a, _) in enumerate(spans[side]) for s in sentences if s.start <= a < s.end
        ]

    partners = [[[] for _ in own] for own in spans]
    for link in alignment.links:
        for i, j in product(inside(0, link.source), inside(1, link.target)):
            if rng.random() < 0.4:
                partners[0][i].append(j)
                partners[1][j].append(i)
    wording = []
    for own, others in zip(spans, partners, strict=True):
        difference = np.array([rng.random() for _ in own], np.float32)
        offsets = np.cumsum([0, *map(len, others)], dtype=np.int32)
        flat = np.array([number for some in others for number in some], np.int32)
        bounds = np.array(own, np.int32).reshape(-1, 2).T
        wording.append(Words(*bounds, difference, difference > 0.5, offsets, flat))
    return replace(alignment, wording=tuple(wording))


def write_tables(folder, outcomes, per_part=2):
    outcomes, files = list(outcomes), {name: [] for name in SCHEMAS}
    for start in range(0, len(outcomes), per_part):
        for name, table in to_tables(outcomes[start : start + per_part]).items():
            (folder / name).mkdir(parents=True, exist_ok=True)
            files[name].append(str(folder / name / f"{start}.parquet"))
            pq.write_table(table, files[name][-1])
    return Tables(files)


def edition(*sections, name="text", **fields):
    """Each section is a path such as "Act 1/Scene 2", a count of sentences and perhaps a role.

    It opens with its heading, which is one of that count.
    """
    texts, details = [], []
    for path, count, *role in sections:
        section = tuple(path.split("/")) if path else ()
        for place in range(count):
            heading = bool(section) and not place
            texts.append("¶" + section[-1] if heading else f"{name} {len(texts)}.")
            own = role[0] if role else "heading" if heading else "body"
            details.append({"section": section, "heading": heading, "role": own} | fields)
    plain = document(texts, name)
    sentences = (s._replace(**own) for s, own in zip(plain.sentences, details, strict=True))
    return replace(plain, sentences=tuple(sentences))


def runs(*stretches):
    """1:1 beads: each stretch is its first source sentence, its first target one and a count."""
    return [([i + n], [j + n]) for i, j, count in stretches for n in range(count)]
