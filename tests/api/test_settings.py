import argparse
from collections import Counter

import pytest

from aligner.cli.options import add_settings, settings_of
from aligner.core.errors import UsageError
from aligner.settings.loading import CORPUS_SECTIONS, SECTIONS, load_settings
from aligner.settings.sections import Pairing
from jobs import write_settings


def config(tmp_path, text, encoding="utf-8"):
    (tmp_path / "settings.toml").write_bytes(text.encode(encoding))
    return tmp_path / "settings.toml"


def flags(line):
    parser = argparse.ArgumentParser()
    add_settings(parser, CORPUS_SECTIONS)
    return settings_of(parser.parse_args(line.split()))


def test_flags_file_and_keywords_give_the_same_settings(tmp_path):
    keywords = {
        "back": 3,
        "threshold": 0.5,
        "one_to_one": True,
        "drop": ["a", "b", "c"],
        "device": "cpu",
        "pairing": "all",
    }
    line = "--back 3 --threshold .5 --one-to-one --drop a,b --drop c --device cpu --pairing all"
    text = """
        back = 3
        threshold = 0.5
        one-to-one = true
        drop = ["a", "b", "c"]
        device = "cpu"
        pairing = "all"
    """
    settings = load_settings(keywords)
    assert (
        settings == load_settings(flags(line)) == load_settings({"config": config(tmp_path, text)})
    )
    assert (settings.recipe.window.back, settings.recipe.reading.drop) == (3, ("a", "b", "c"))
    assert (settings.runtime.device, settings.section(Pairing).pairing) == ("cpu", "all")


def test_flags_override_the_file_and_the_file_the_preset(tmp_path):
    path = config(tmp_path, 'preset = "paper"\ndecoder = "follow"\nback = 1\nahead = 2\nidf = true')
    recipe = load_settings(flags(f"--config {path} --back 7 --no-idf")).recipe
    assert (recipe.decoding.decoder, recipe.window.back, recipe.window.ahead) == ("follow", 7, 2)
    assert not recipe.window.idf


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    path = config(tmp_path, '# Größe\r\nabbreviations = ["Hrsg."]\r\n', encoding)
    assert load_settings({"config": path}).recipe.reading.abbreviations == ("Hrsg.",)


def test_paths_in_a_file_are_relative_to_it(tmp_path):
    settings = load_settings({"config": config(tmp_path, 'cache = "vectors"\nmodel = "our/model"')})
    assert (settings.runtime.cache, settings.recipe.model.model) == (
        f"{tmp_path}/vectors",
        "our/model",
    )
    (tmp_path / "our" / "model").mkdir(parents=True)
    assert (
        load_settings({"config": tmp_path / "settings.toml"}).recipe.model.model
        == f"{tmp_path}/our/model"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("treshold = 0.5", r"no setting 'treshold' in .*settings.toml. Did you mean 'threshold'"),
        ("preset = fast", "settings.toml is not valid TOML.*line 1"),
        ("[window]\nback = 3", r"has a table \[window\]"),
        ("back = -1", "back cannot be -1"),
        ("max-span = 1\nmax_span = 2", "sets max_span twice"),
        ('workers = "many"', "workers cannot be 'many'"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        load_settings({"config": config(tmp_path, text)})


def test_a_missing_file_is_a_wrong_call(tmp_path):
    with pytest.raises(UsageError, match=r"none\.toml"):
        load_settings({"config": tmp_path / "none.toml"})


def test_no_name_is_in_two_sections():
    names = Counter(name for section in SECTIONS for name in section.__struct_fields__)
    assert max(names.values()) == 1


def test_the_manual_and_the_keywords_list_every_setting_as_it_is():
    remedy = "Run: python jobs/write_settings.py"
    assert write_settings.PAGE.read_text("utf-8") == write_settings.page(), remedy
    assert write_settings.KEYWORDS.read_text("utf-8") == write_settings.keywords(), remedy
