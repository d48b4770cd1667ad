"""A small pair with one of everything, and ways to read its page."""

from dataclasses import replace

from lxml import html

from aligner.core.alignment import Link
from aligner.core.correction import Correction, Quote
from aligner.corrections.placement import anchor
from aligner.report.pages import pair_page
from aligner.settings.recipe import Recipe
from aligner.store.output import Store
from aligner.store.parts import draft_pairs
from aligner.store.update import Update
from tests.tables.helpers import align, document

GERMAN = [
    "Der Hund schläft.",
    "Wir eſſen Brot.",
    "Es regnet, und niemand kommt.",
    "¶Der Ofen ist kalt.",
    "Die Uhr schlägt.",
    "Es ist Mitternacht.",
    "Alle gehen heim.",
]
ENGLISH = [
    "The dog sleeps.",
    "It rains.",
    "Nobody comes.",
    "¶The clock strikes midnight.",
    "Tariffs rose in May.",
    "Everybody goes home.",
    "We eat bread.",
]
LINKS = [
    Link((0,), (0,), 0.99),
    Link((1,), (6,), 0.9),
    Link((2,), (1, 2), 0.7),
    Link((4, 5), (3,), 0.95),
    Link((6,), (5,), 0.4),
]


def walk(german=GERMAN, links=LINKS, corrections=()):
    source, target = document(german, "de.txt", "de"), document(ENGLISH, "en.txt", "en")
    pinned, warnings = anchor(corrections, source, target)
    free = [
        link
        for link in links
        if not any({*link.source} & {*p.source} or {*link.target} & {*p.target} for p in pinned)
    ]
    alignment = align(source, target, *pinned, *free)
    return replace(alignment, corrections=tuple(corrections), warnings=tuple(warnings))


def correction(source, target):
    return Correction(*((Quote(text=text),) if text else () for text in (source, target)))


def shown_links(page):
    """The visible links, as `0:1,2`."""
    return page.locator(".row:not(.arrival):visible").evaluate_all(
        "rows => rows.map(linkIn).map(link => `${link.source}:${link.target}`)"
    )


def current_text(page):
    return " ".join(page.locator(".row.current .s").all_text_contents())


def click_sentence(page, text):
    page.locator(".row:not(.arrival) .s:visible", has_text=text).click()


def save(page):
    with page.expect_download() as download:
        page.click("#save")
    return download.value.suggested_filename, download.value.path().read_bytes()


def parsed(alignment):
    return html.fromstring(pair_page(alignment))


def texts(root, path):
    return [element.text_content() for element in root.xpath(path)]


def with_fields(text, fields):
    """The document, with these fields for the sentences of these numbers."""
    sentences = (own._replace(**fields.get(n, {})) for n, own in enumerate(text.sentences))
    return replace(text, sentences=tuple(sentences))


def in_step(source, target):
    return align(source, target, *(([n], [n]) for n in range(min(len(source), len(target)))))


def lit(page, name):
    """The texts of a highlight."""
    return page.evaluate("name => [...CSS.highlights.get(name) ?? []].map(String)", name)


def publish(out, *outcomes):
    """A run with the given alignments, and no model."""
    update = Update(Store(out), [outcome.pair for outcome in outcomes], Recipe())
    contents = {one.pair.id: str(one.alignment and one.alignment.links) for one in outcomes}
    update.add(draft_pairs(outcomes, contents))
    update.publish({})
    return out
