"""Made-up findings of discovery, in a real output folder."""

import random
from collections import Counter, defaultdict
from itertools import pairwise

from msgspec.structs import replace

from aligner.store.output import Store, new_name
from aligner.store.parts import draft_of
from aligner.store.publishing import publish as publish_run
from aligner.store.record import Part
from aligner.tables.rows import Outcome, to_table
from aligner.tables.schema import schema_of
from tests.report.helpers import in_step, publish
from tests.tables.helpers import document, pair


def discovered(out, documents, works, passages):
    """A work is a list of names, and a passage one of names with their linked sentences."""
    documents = {one.name: one for one in documents}
    pairs = [pair(f"{a}--{b}", a, b, work[0]) for work in works for a, b in pairwise(work)]
    sides = [(documents[one.source.name], documents[one.target.name]) for one in pairs]
    publish(out, *map(Outcome, pairs, (in_step(*two) for two in sides)))
    rows, shared = defaultdict(list), Counter()
    for name, one in documents.items():
        about = {"lang": one.language, "date": one.date, "sentences": len(one)}
        for side in ("source", "target"):
            about[f"{side}_of"] = [p.id for p in pairs if getattr(p, side).name == name]
        work = next((work[0] for work in works if name in work), name)
        rows["documents"].append({"document": name, "work": work} | about)
        rows["index"] += [
            sentence._asdict() | {"document": name, "sentence": n, "text": one.texts[n]}
            for n, sentence in enumerate(one.sentences)
        ]
    for key, occurrences in passages.items():
        for number, ((source, ours), (target, theirs)) in enumerate(pairwise(occurrences)):
            ends = {"source_document": source, "target_document": target}
            ends |= {"source_occurrence": number, "target_occurrence": number + 1}
            for i, j in zip(ours, theirs, strict=True):
                rows["reuse"].append({"passage": key, "source": [i], "target": [j]} | ends)
            shared[min(source, target), max(source, target)] += len(ours)
    for (source, target), links in shared.items():
        shares = (min(links / len(documents[name]), 1) for name in (source, target))
        columns = "source_document", "target_document", "source_share", "target_share"
        rows["overlaps"].append(dict(zip(columns, (source, target, *shares), strict=True)))
    store = Store(out)
    run, tables = store.current(), {n: to_table(own, schema_of(n)) for n, own in rows.items()}
    part = store.write_part(*draft_of(Part(), tables))
    names = run.tables | {name: [part.name] for name in tables}
    publish_run(store, replace(run, id=new_name(run.id), tables=names))
    return out


def archive(out, count, passages, sentences=10):
    """Many short documents, most with a year in their name, and some in works of two."""
    rng = random.Random(0)
    years = (f"{rng.randrange(1925, 1976)}-" * (n % 10 > 0) for n in range(count))
    names = [f"{year}text{n}.txt" for n, year in enumerate(years)]
    documents = [
        document(
            [f"Sentence {i} of the text {name} says little." for i in range(sentences)], name, "en"
        )
        for name in names
    ]

    def occurrence(name):
        first = rng.randrange(sentences - 2)
        return name, range(first, first + 3)

    found = {f"{n:010x}": [*map(occurrence, rng.sample(names, 2))] for n in range(passages)}
    return discovered(out, documents, [names[n : n + 2] for n in range(0, count // 10, 2)], found)
