import json
import shutil

import duckdb
import polars as pl

from aligner.api.results import read_results
from aligner.cli.main import main

TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><p>{}</p></body></text></TEI>'
EDITION = {
    "letter/de.xml": TEI.format("Lieber Freund! Ich komme morgen."),
    "letter/en.txt": "Dear friend! I come tomorrow.",
    "novel/1818.txt": "It was night. It rained.",
    "novel/1831/chapter1.txt": "It was dark.",
    "novel/1831/chapter2.txt": "It poured.",
    "poem/b.txt": "Eins.\nZwei.\n",
    "poem/c.txt": "One.\nTwo.\n",
}


def write(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def empty(folder):
    shutil.rmtree(folder)
    folder.mkdir()


def cut(sentence):
    """Corrections that leave this source sentence unmatched."""
    return json.dumps({"format": 1, "corrections": [{"source": [{"text": sentence}]}]})


def night(corpus, out, *flags):
    return main(["run", str(corpus), "--out", str(out), *flags])


def links_of(out, pair):
    return read_results(out).links.filter(pair=pair).sort("link").collect()


def assert_globs_read(out):
    """polars, DuckDB and `read_results` see the same rows and columns in every table."""
    results = read_results(out)
    for name in results.run.tables:
        glob, table = f"{out}/current/{name}/*.parquet", results.scan(name).collect()
        assert pl.read_parquet(glob).shape == table.shape
        found = duckdb.sql(f"select * from '{glob}'")
        assert (len(found.fetchall()), found.columns) == (len(table), table.columns)
