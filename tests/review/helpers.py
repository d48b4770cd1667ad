"""A small edition, and plain requests to the server that a test has started for it."""

import http.client
import random
import re
import zlib
from urllib.parse import urlsplit

import numpy as np
from lxml import html

import aligner
from aligner.core.correction import Correction, Quote
from aligner.corrections.file import format_lines, read_log


class WordCounter:
    def encode(self, sentences):
        counts = np.zeros((len(sentences), 2048))
        for row, sentence in zip(counts, sentences, strict=True):
            row[[zlib.crc32(word.encode()) % 2048 for word in re.findall(r"\w+", sentence)]] = 1
        return counts


def versions(seed, size):
    """Sentences of made-up words. The second version rewords every fourth, and lacks the sixth."""
    rng = random.Random(seed)

    def words(count):
        return " ".join("".join(rng.choices("bdklmnrstaeiou", k=6)) for _ in range(count))

    first = [f"Line{seed}x{n} {words(7)}." for n in range(size)]
    second = [
        f"{' '.join(text.split()[:3])} {words(5 + n // 4 % 3)}." if n % 4 == 3 else text
        for n, text in enumerate(first)
    ]
    return first, second[:5] + second[6:]


class Edition:
    """The pairs `one--a--b` and `two--a--b`, aligned."""

    def __init__(self, folder, size=12):
        self.corpus, self.out = folder / "corpus", folder / "out"
        self.texts = {"one": versions(1, size), "two": versions(2, size)}
        for work, both in self.texts.items():
            (self.corpus / work).mkdir(parents=True)
            for name, texts in zip("ab", both, strict=True):
                (self.corpus / work / f"{name}.txt").write_text(" ".join(texts), "utf-8")
        self.run()

    def run(self):
        run = aligner.run(self.corpus, self.out, scorer=WordCounter(), revision="1")
        assert not run.failed and not run.detached
        return aligner.read_results(self.out).alignment(ONE)

    def serve(self, port=0):
        return serve(self.corpus, self.out, port)

    def link(self, source, target, **fields):
        """A decision about the first pair, by sentence numbers."""
        sides = zip(self.texts["one"], (source, target), strict=True)
        return Correction(*(tuple(Quote(text=own[n]) for n in ns) for own, ns in sides), **fields)

    @property
    def log(self):
        return read_log(map(str, sorted(self.corpus.glob("one/*.jsonl")))).corrections


ONE, TWO = "one--a--b", "two--a--b"


def serve(corpus, out, port=0):
    return aligner.serve_review(corpus, out, author="Editor A", port=port, scorer=WordCounter())


def request(url, path="", body=None, **headers):
    address = urlsplit(url)
    connection = http.client.HTTPConnection("127.0.0.1", address.port, timeout=20)
    try:
        path = path if path.startswith("/") else address.path + path
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def send(url, *lines, **headers):
    return request(url, f"pairs/{ONE}/log", format_lines(lines), **headers)


def links_at(url, kind="row", pair=ONE):
    """Those of the served page, as `0:1,2`."""
    status, text = request(url, f"pairs/{pair}.html")
    assert status == 200, text
    rows = (row for row in html.fromstring(text).find_class(kind) if "row" in row.classes)
    return [
        ":".join(",".join(cell.xpath("span/@data-n")) for cell in row.findall("p"))
        for row in rows
        if "arrival" not in row.classes
    ]
