"""No XML makes the parser open another file."""

import pytest

from aligner.core.errors import InputError
from tests.text.helpers import read, tei, write

DOCTYPES = [
    '<!DOCTYPE TEI SYSTEM "{}">',
    '<!DOCTYPE TEI SYSTEM "{}" [<!ENTITY % A "INCLUDE">]>',
    '<!DOCTYPE TEI PUBLIC "-//X//DTD X//EN" "file://{}" [<!ENTITY % A "INCLUDE">]>',
    '<!DOCTYPE TEI [<!ENTITY % A SYSTEM "{}"> %A;]>',
    "<!DOCTYPE TEI [<!ENTITY % A \"<!ENTITY &#37; B SYSTEM '{}'>\"> %A; %B;]>",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("doctype", DOCTYPES)
def test_no_outside_file_is_opened(tmp_path, doctype, encoding):
    write(tmp_path, {"good.dtd": '<!ENTITY other "Fremd">', "broken.dtd": "<!<!"})
    file = doctype.format(tmp_path / "good.dtd") + tei("<p>a &other;</p>")
    with pytest.raises(InputError, match="external entities are never read"):
        read(file.encode(encoding), "a.xml")
    # This one would stop the parser that opened it.
    file = doctype.format(tmp_path / "broken.dtd") + tei("<p>a&mdash;b</p>")
    assert read(file.encode(encoding), "a.xml").text == "a—b"


def test_a_parameter_entity_may_declare_others():
    doctype = "<!DOCTYPE TEI [<!ENTITY % own \"<!ENTITY who 'Kant'>\"> %own;]>"
    assert read(doctype + tei("<p>&who; las.</p>"), "a.xml").text == "Kant las."


def test_the_header_may_use_entities_of_its_dtd():
    doctype = '<!DOCTYPE TEI SYSTEM "absent.dtd" [<!ENTITY terms SYSTEM "terms.xml">]>'
    file = doctype + tei("<p>Text.</p>", header="&project.funder; &terms;")
    assert read(file, "a.xml").text == "Text."
