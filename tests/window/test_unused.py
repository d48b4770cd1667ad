"""A setting is read or refused, and never changes the decoder."""

import pytest

from aligner.core.errors import UsageError
from aligner.settings.sections import Window
from tests.window.helpers import recipe

NOT_FOR_THE_DEFAULT = {
    "back": 3,
    "ahead": 3,
    "centre": "text",
    "one_to_one": True,
    "max_span": 2,
    "span_penalty": 0.1,
    "threshold": 0.5,
    "shortlist": 3,
    "guide": "minilm",
    "idf": True,
    "ensemble": ["minilm"],
}


@pytest.mark.model
@pytest.mark.parametrize("name", [*Window.__struct_fields__, "ensemble"])
def test_the_default_decoder_is_not_swapped(name):
    with pytest.raises(UsageError, match=f"--{name.replace('_', '-')} .* --decoder follow"):
        recipe(preset="default", **{name: NOT_FOR_THE_DEFAULT[name]})


def test_a_scorer_without_weights_takes_a_window_as_it_is():
    assert recipe(preset="default", scorer="nli", max_span=2).decoding.decoder == "follow"


@pytest.mark.parametrize(
    ("setting", "unread", "read"),
    [
        ({"idf": True}, {}, {"ensemble": ["bertscore"]}),
        ({"shortlist": 3}, {"scorer": "bertscore"}, {"scorer": "nli"}),
        ({"guide": "minilm"}, {}, {"scorer": "nli"}),
        ({"guide": "minilm"}, {"scorer": "nli", "preset": "paper"}, {"scorer": "bertscore"}),
        ({"span_penalty": 0.1}, {"preset": "paper"}, {"preset": "paper", "max_span": 2}),
        ({"layers": 4}, {"scorer": "nli"}, {"scorer": "bertscore"}),
        ({"cascade_below": 0.5}, {}, {"cascade": "nli"}),
        ({"cascade_budget": 5}, {}, {"cascade": "nli"}),
        ({"llm_base_url": "http://localhost/v1"}, {}, {"cascade": "llm"}),
        ({"llm_effort": "omit"}, {"cascade": "nli"}, {"ensemble": ["llm"]}),
        ({"llm_mode": "strict"}, {"cascade": "llm"}, {"scorer": "llm"}),
        ({"llm_max_span": 2}, {"scorer": "llm", "llm_mode": "strict"}, {"scorer": "llm"}),
    ],
)
def test_a_setting_that_nothing_reads_is_refused(setting, unread, read):
    (name,) = setting
    with pytest.raises(UsageError, match=f"--{name.replace('_', '-')} would have no effect"):
        recipe(**setting, **unread)
    assert recipe(**setting, **read).digest != recipe(**read).digest


def test_a_folder_has_no_revision(tmp_path):
    with pytest.raises(UsageError, match="--revision"):
        recipe(model=str(tmp_path), revision="main")
