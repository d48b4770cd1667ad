"""A small pair with one of everything, and ways to read its page."""

from dataclasses import replace

from aligner.core.alignment import Correction, Link, Quote
from aligner.corrections.placement import anchor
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
