import pytest

from tests.text.helpers import read

SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}We met <i>Mr.</i>

2
00:00:02,100 --> 00:00:03,000 X1:1 X2:2
Pike &amp; his <inaudible>.

3
00:00:03,100 --> 00:00:04,000
[door slams]

4
00:00:04,100 --> 00:00:05,000
- Who is it?
- <font color="red">me</font>, born in
1848
"""
VTT = """WEBVTT - a film
Language: en

STYLE
::cue { color: red }

NOTE not
spoken

opening
00:01.000 --> 00:02.000 align:start
<v Ann>We <00:01.500><c.loud>met</c> Mr.

00:02.100 --> 00:03.000
Pike &amp; his &lt;inaudible&gt;.

00:03.100 --> 00:04.000
[door slams]

00:04.100 --> 00:05.000
- Who is it?
- me, born in 1848
"""
EXPECTED = [
    "We met Mr. Pike & his <inaudible>.",
    "[door slams]",
    "- Who is it?",
    "- me, born in 1848",
]


@pytest.mark.parametrize(
    ("name", "text"), [("a.srt", SRT), ("a.vtt", VTT), ("a.txt", SRT), ("a.srt", VTT)]
)
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: ("\n" + text.replace("\n", " \n")).encode("utf-8-sig"),
        lambda text: text.replace("\n\n", "\n\n\n").rstrip().encode(),
        lambda text: (
            text.replace("\n", "\n\n")
            .encode()
            .replace(b"\n\n::", b"\n::")
            .replace(b"\n\nspoken", b"")
        ),
    ],
)
def test_however_they_were_saved(name, text, save):
    document = read(save(text), name)
    assert (document.texts, document.warnings) == (EXPECTED, ())


@pytest.mark.parametrize(("name", "text"), [("a.srt", SRT), ("a.vtt", VTT)])
def test_a_cue_with_broken_times_keeps_its_text(name, text):
    document = read(text.replace("--> 00:00:03,000", "-->").replace("--> 00:03.000", "-->"), name)
    assert document.texts == EXPECTED and "times cannot be read" in document.warnings[0]


def test_a_cue_a_sentence():
    assert read(SRT, "a.srt", split="lines").texts[:2] == ["We met Mr.", "Pike & his <inaudible>."]


def test_scrolling_captions_give_each_line_once():
    cues = ["so we went", "so we went\ndown the road", "down the road\nand home"]
    text = "\n\n".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{cue}" for n, cue in enumerate(cues))
    assert read(f"WEBVTT\n\n{text}", "a.vtt").texts == ["so we went", "down the road", "and home"]
