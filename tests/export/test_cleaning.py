import random

import pytest

from aligner.export.cleaning import Unit, is_untranslated, is_wordless
from aligner.export.numbers import numbers_disagree


def unit(source, target, languages=("de", "en")):
    return Unit("p", 0, *languages, source, target, 1, False, False)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("1.000 Mark", "1,000 marks"),
        ("1\u202f234,50 €", "€1,234.5"),
        ("12'000 Fr.", "12000 francs"),
        ("1,00,000 rupees", "100 000 roupies"),
        ("سنة ١٩٨٤", "in 1984"),
        ("१२ लोग", "１２人"),
        ("drei Tage", "3 days"),
        ("drei Tage im Jahr 1900", "3 days in 1900"),
        ("am 03.10.1990", "on 10/3/1990"),
        ("1914–18", "1914 to 1918"),
        ("um 20.30 Uhr", "at 8:30 pm"),
        ("um 15.30 Uhr", "vers 15 h. 30"),
        ("1,5 Millionen", "1,500,000"),
        ("3万人", "30,000 people"),
        ("on page 5 200 people", "200 Leute auf Seite 5"),
        ("7" * 5000, "7" * 5000),
    ],
)
def test_numbers_agree_however_they_are_written(source, target):
    assert not numbers_disagree(source, target) and not numbers_disagree(target, source)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("1.000 Mark", "100 marks"),
        ("1.000 Mark", "1 mark"),
        ("1,5 Liter", "15 litres"),
        ("سنة ١٩٨٤", "in 1948"),
        ("3 Tage im Jahr 1900", "4 days in 1900"),
        ("2 Millionen", "3 million"),
    ],
)
def test_other_numbers_disagree(source, target):
    assert numbers_disagree(source, target) and numbers_disagree(target, source)


def test_only_the_value_of_a_whole_number_counts():
    rng = random.Random(0)

    def written(number):
        digits = rng.choice(["0123456789", "٠١٢٣٤٥٦٧٨٩", "०१२३४५६७८९"])
        spelling = str.maketrans("0123456789,", digits + rng.choice(".,'\u00a0"))
        return f"about {format(number, rng.choice(['', ','])).translate(spelling)} sheep"

    for _ in range(500):
        number = rng.randrange(1, 10 ** rng.randint(1, 10))
        assert not numbers_disagree(written(number), written(number))
        assert numbers_disagree(written(number), written(number + rng.randint(1, 99)))


def test_a_copy_is_untranslated_only_between_two_languages():
    assert is_untranslated(unit("»Read more!«", '"Read More"'))
    assert not is_untranslated(unit("Read more.", "Read more.", ("en-GB", "en-US")))
    assert not is_untranslated(unit("काम", "कम", ("hi", "mr")))


def test_words_are_letters_of_any_script():
    assert is_wordless(unit("* * *", "Stars")) and is_wordless(unit("12.", "½"))
    assert not is_wordless(unit("好。", "نعم"))
