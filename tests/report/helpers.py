"""A small pair with one of everything, and ways to read its page."""

import re
from dataclasses import replace

import numpy as np
from lxml import html

from aligner.core.alignment import Link
from aligner.core.correction import Correction, Quote
from aligner.core.words import Words
from aligner.corrections.file import parse_lines
from aligner.corrections.mending import mend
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
    source, target = mend(corrections, source, target)
    pinned, warnings = anchor(corrections, source, target)
    free = [
        link
        for link in links
        if not any({*link.source} & {*p.source} or {*link.target} & {*p.target} for p in pinned)
    ]
    alignment = align(source, target, *pinned, *free)
    return replace(alignment, corrections=tuple(corrections), warnings=tuple(warnings))


def correction(source, target, **fields):
    quotes = ((Quote(text=text),) if text else () for text in (source, target))
    return Correction(*quotes, **fields)


def pinned(corrections, german=GERMAN):
    """The links that a run would keep, as `0:1,2`."""
    links = walk(german, [], corrections).links
    return {":".join(",".join(map(str, side)) for side in x[:2]) for x in links if x.corrected}


def shown_links(page):
    """The visible links, as `0:1,2`."""
    return page.locator(".row:not(.arrival):visible").evaluate_all(
        "rows => rows.map(linkIn).map(link => `${link.source}:${link.target}`)"
    )


def current_text(page):
    return " ".join(page.locator(".row.current .s").all_text_contents())


def click_sentence(page, text, **options):
    page.locator(".row:not(.arrival) .s:visible", has_text=text).click(**options)


def pick_sentence(page, text):
    click_sentence(page, text, modifiers=["Shift"])


def edit(page):
    if page.locator("#editor").is_hidden():
        page.keyboard.press("e")
    return page


def decide(page, text, key):
    click_sentence(page, text)
    page.keyboard.press(key)


def save(page):
    if not page.input_value("#author"):
        page.fill("#author", "Editor A")
    with page.expect_download() as download:
        page.click("#save")
    return download.value.suggested_filename, download.value.path().read_bytes()


def saved(page):
    name, data = save(page)
    return parse_lines(data, name)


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


def worded(alignment, partners, differences):
    """Words are named by their text, which no two of a side share."""
    found = [list(re.finditer(r"\w+", own.text)) for own in (alignment.source, alignment.target)]

    def words(ours, theirs, couples):
        numbers = {word[0]: n for n, word in enumerate(theirs)}
        linked = [[numbers[b] for a, b in couples if a == word[0]] for word in ours]
        difference = np.array([differences.get(word[0], 0) for word in ours], np.float32)
        start, end = np.array([word.span() for word in ours], np.int32).T
        offsets = np.cumsum([0, *map(len, linked)], dtype=np.int32)
        flat = np.array([n for own in linked for n in own], np.int32)
        return Words(start, end, difference, difference > 0, offsets, flat)

    mirrored = [couple[::-1] for couple in partners]
    return replace(alignment, wording=(words(*found, partners), words(*found[::-1], mirrored)))


def middle_of(page, word):
    script = """(word) => {
      const span = all('.s').find((span) => span.textContent.includes(word));
      const at = span.textContent.indexOf(word);
      const box = rangeIn(span, at, at + word.length).getBoundingClientRect();
      return [box.x + box.width / 2, box.y + box.height / 2];
    }"""
    return page.evaluate(script, word)


def wait_for_light(page, word):
    page.wait_for_function("word => String(lit?.range ?? '') === word", arg=word)
    return lit(page, "partners")


def publish(out, *outcomes):
    """A run with the given alignments, and no model."""
    update = Update(Store(out), [outcome.pair for outcome in outcomes], Recipe())
    contents = {one.pair.id: str(one.alignment and one.alignment.links) for one in outcomes}
    update.add(draft_pairs(outcomes, contents))
    update.publish({})
    return out
