"""The files of a whole report, one at a time, so that memory does not grow with the corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from aligner.core.natural import natural
from aligner.report.edition import MAP, has_map, map_page
from aligner.report.index import Index
from aligner.report.names import file_name, short_names
from aligner.report.pages import PairPage
from aligner.report.reuse import Reuse, reuse_names
from aligner.report.templating import STATIC
from aligner.report.work import ShownPair, in_reading_order, work_page
from aligner.tables.collation import Bridge
from aligner.tables.schema import SIDES
from aligner.tables.synopsis import follow_passages
from aligner.tables.tables import Tables
from aligner.tables.witnesses import witnesses

INDEX = "index.html"


def report_names(tables: Tables) -> list[str]:
    pages = map(file_name, tables.aligned.select("pair").collect()["pair"])
    assets = (f"assets/{asset.name}" for asset in STATIC.iterdir())
    maps = [MAP] * has_map(tables, witnesses(tables))
    return [INDEX, *pages, *_works(tables)[1].values(), *maps, *reuse_names(tables), *assets]


def report_files(tables: Tables, run: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each file's path in the report and its text. `run` holds the fields of the run's record."""
    for asset in sorted(STATIC.iterdir()):
        yield f"assets/{asset.name}", asset.read_text("utf-8")

    to_come, work_files = _works(tables)
    work_pages = {work: quote(name) for work, name in work_files.items()}
    waiting: dict[str, list[ShownPair]] = defaultdict(list)
    index, bridges = Index(), tables.bridges(work_files)
    documents = witnesses(tables)
    reuse = Reuse(tables, documents)
    for pair, alignment in tables.alignments(wording=True):
        name, work = file_name(pair.id), pair.work
        notes = [reuse.notes(pair.id, side) for side in SIDES]
        page = PairPage(alignment, pair.id, (pair.source.name, pair.target.name), notes)
        for side, column in zip(SIDES, (page.source, page.target), strict=True):
            reuse.locate(pair.id, side, column, quote(name))
        yield name, page.render(title=work, root="", work_page=work_pages.get(work))
        index.add(pair, page, quote(name))
        if work in work_files:
            notes = [reuse.notes(pair.id, side, "../") for side in SIDES]
            waiting[work].append(
                ShownPair(pair, replace(alignment, wording=None), page.words, notes)
            )
            if len(waiting[work]) == to_come[work]:
                yield work_files[work], _work_page(work, waiting.pop(work), bridges(work), run)
    yield from reuse.files()
    if mapped := has_map(tables, documents):
        yield MAP, map_page(tables, documents, index.entries, reuse)
    yield INDEX, index.render(tables, run, work_pages, MAP if mapped else None, reuse.longest())


def _works(tables: Tables) -> tuple[Counter[str], dict[str, str]]:
    """Each work's number of pairs, and the file of each that has three or more versions."""
    pairs = tables.aligned.select("work", "source_version", "target_version")
    sizes: Counter[str] = Counter()
    versions: dict[str, set[str]] = defaultdict(set)
    for work, *names in pairs.collect().iter_rows():
        sizes[work] += 1
        versions[work].update(names)
    return sizes, {work: f"works/{file_name(work)}" for work in sizes if len(versions[work]) > 2}


def _work_page(
    work: str, shown: list[ShownPair], bridges: list[Bridge], run: Mapping[str, Any]
) -> str:
    shown = sorted(shown, key=lambda own: natural(own.pair.id))
    aligned = [(own.pair, own.alignment) for own in shown]
    pair_pages = {
        f"../{quote(file_name(pair.id))}": short_names([pair.source.name, pair.target.name])
        for pair, _ in aligned
    }
    outdated = {pair.id: run["failed"][pair.id] for pair, _ in aligned if pair.id in run["failed"]}
    synopsis, uncollated = follow_passages(aligned, bridges), run["uncollated"].get(work)
    synopsis = in_reading_order(synopsis, [pair for pair, _ in aligned])
    return work_page(work, synopsis, pair_pages, outdated, "../", uncollated, shown)
