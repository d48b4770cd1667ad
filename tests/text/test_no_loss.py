"""Every reader gives each visible character once, and no hidden one, under any markup."""

import random
from itertools import count

import pytest

from tests.text.helpers import book, pdf, read, tei, word

# Each shows its {0} and hides its {1}.
TEI = [
    *(
        f"<{tag}>{{0}}</{tag}>"
        for tag in [
            "p",
            "div",
            "head",
            "l",
            "s",
            "w",
            "hi",
            "add",
            "note",
            "figure",
            "stage",
            "mod",
        ]
    ),
    *(
        f"<{tag}>{{0}}</{tag}>"
        for tag in ["zone", "surface", "line", "restore", "g", "gloss", "unknown", "item"]
    ),
    "{0}<lb/>",
    "<pb/>{0}<fw>{1}</fw>",
    '<p part="I">{0}</p>',
    '<p part="F">{0}</p>',
    '<zone type="left_margin">{0}</zone>',
    "<choice><sic>{1}</sic><corr>{0}</corr></choice>",
    '<app><lem>{0}<wit>{1}</wit></lem><rdg wit="#B">{1}</rdg></app>',
    "<ruby><rb>{0}</rb><rt>{1}</rt></ruby>",
]
HTML = [
    *(
        f"<{tag}>{{0}}</{tag}>"
        for tag in ["div", "h2", "li", "blockquote", "b", "pre", "unknown", "button"]
    ),
    "{0}<br/>",
    '<aside class="footnote">{0}</aside>',
    '<div class="stanza">{0}</div>',
    '<span class="pagenum">12</span>{0}',
    '{0}<span style="display:none">{1}</span>',
    "<ruby>{0}<rt>{1}</rt></ruby>",
    "<switch><case>{1}</case><default>{0}</default></switch>",
]
WORD = [
    *(
        f"<w:{tag}>{{0}}</w:{tag}>"
        for tag in ["p", "ins", "hyperlink", "fldSimple", "sdt", "tc", "unknown"]
    ),
    "<m:oMath>{0}</m:oMath>",
    "<w:p><w:txbxContent><w:p>{0}</w:p></w:txbxContent></w:p>",
    '<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{0}</w:p>',
    '{0}<w:r><w:br w:type="page"/></w:r>',
    "{0}<w:del>{1}</w:del>",
    "<w:ruby><w:rt>{1}</w:rt><w:rubyBase>{0}</w:rubyBase></w:ruby>",
    "<mc:AlternateContent><mc:Choice>{0}</mc:Choice><mc:Fallback>{1}</mc:Fallback></mc:AlternateContent>",
]
MARKDOWN = [
    "*{0}*x",
    "[{0}](a)",
    "\n\n{0}\n\n",
    "\n\n# {0}\n\n",
    "\n\n> {0}",
    "{0}  \n",
    "{0}<!--{1}-->",
]


def cues(text, mark):
    lines = filter(None, map(str.strip, text.split("\n")))
    return "\n\n".join(
        f"{n}\n00:00:01{mark}000 --> 00:00:02{mark}000\n{e}" for n, e in enumerate(lines)
    )


def page(body):
    return f"<html><body>{body}</body></html>"


FORMATS = {
    "xml": (TEI, "{}", tei),
    "html": (HTML, "{}", page),
    "epub": (HTML, "{}", lambda body: book({"a.xhtml": page(body)})),
    "docx": (WORD, "<w:r><w:t>{}</w:t></w:r>", word),
    "md": (MARKDOWN, "{}", str),
    "txt": (["{0}\n", "{0}\n\n", "\n  {0}"], "{}", str),
    "srt": (["<i>{0}</i>", "{0}\n", "\n- {0}"], "{}", lambda text: cues(text, ",")),
    "vtt": (
        ["<c>{0}</c>", "{0}\n", "{0}<rt>{1}</rt>"],
        "{}",
        lambda text: "WEBVTT\n\n" + cues(text, "."),
    ),
}


def grow(rng, wrappers, leaf, letters, shown, depth=0):
    """Each leaf is a character that occurs nowhere else."""
    parts = []
    for _ in range(rng.randint(1, 3)):
        if depth < 4 and rng.random() < 0.7:
            inside = grow(rng, wrappers, leaf, letters, shown, depth + 1)
            parts.append(rng.choice(wrappers).format(inside, leaf.format(next(letters))))
        else:
            shown.append(next(letters))
            before, after = rng.choice(["", "a ", "The "]), rng.choice(["", " ", ". ", "-", ","])
            parts.append(leaf.format(before + shown[-1] + after))
    return "".join(parts)


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_visible_character_once(suffix):
    wrappers, leaf, make_file = FORMATS[suffix]
    for seed in range(150):
        shown = []
        markup = grow(random.Random(seed), wrappers, leaf, map(chr, count(0xAC00)), shown)
        content = make_file(markup)
        data = content.encode("utf-8-sig") if isinstance(content, str) else content
        found = "".join(read(data, f"a.{suffix}").texts)
        assert sorted(c for c in found if c >= "\uac00") == shown, markup


def test_each_word_of_a_pdf_once():
    for seed in range(60):
        rng = random.Random(seed)
        words = ("w" + "".join(chr(97 + int(d)) for d in str(n)) for n in count())
        pages = [
            [
                (
                    x + rng.choice([0, 0, 12]),
                    y,
                    " ".join(next(words) for _ in range(rng.randint(1, 6))) + rng.choice(["", "."]),
                    rng.choice([10, 10, 8, 12]),
                )
                for x in rng.choice([[40], [40, 320]])
                for y in rng.sample(range(40, 400, 14), rng.randint(1, 20))
            ]
            for _ in range(rng.randint(1, 5))
        ]
        shown = " ".join(line[2] for lines in pages for line in lines)
        found = read(pdf(pages), "a.pdf").text
        assert sorted(found.split()) == sorted(shown.split()), seed
