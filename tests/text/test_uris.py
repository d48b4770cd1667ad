"""A corpus under a URI, in pyarrow's in-memory file system."""

import subprocess
import sys

from aligner.core.files import open_filesystem, write_file
from aligner.corpus.listing import corpus_root, list_pairs
from aligner.settings.sections import Reading
from aligner.text.bundle import gather
from aligner.text.documents import read_document
from tests.text.helpers import tei

FILES = {
    "w/a.xml": tei('<xi:include href="../_parts/p.xml"/>'),
    "w/b/1.txt": "Zwei.",
    "w/w--a--b.corrections.json": "{}",
    "_parts/p.xml": "<p>Eins.</p>",
    "_lists/pairs.csv": "id,source,target\nx,../w/b,../w/b/1.txt\n",
}


def test_folders_manifests_and_includes():
    corpus = "mock:///edition"
    filesystem, path = open_filesystem(corpus)
    for name, text in FILES.items():
        filesystem.create_dir(f"{path}/{name}".rpartition("/")[0])
        write_file(f"{corpus}/{name}", text.encode())
    (pair,) = list_pairs(corpus)
    assert pair.corrections == (f"{corpus}/w/w--a--b.corrections.json",)
    assert read_document(gather(pair.source, corpus_root(corpus)), Reading()).texts == ["Eins."]
    (listed,) = list_pairs(f"{corpus}/_lists/pairs.csv")
    assert listed.source.files == listed.target.files == pair.target.files


def test_threads_share_one_folder_of_copies():
    program = (
        "import os; from aligner.core import files; uri = 's3://edition/a';"
        "paths = list(files.map_at(uri, lambda n: files.on_disk(uri, b''), range(64)));"
        "print(len({os.path.dirname(path) for path in paths}))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "1"
