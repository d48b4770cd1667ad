"""What the columns of a table mean, by the names that corpus builders give them."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from aligner.core.errors import UsageError
from aligner.tables.schema import SIDES
from aligner.text.language import language_code, primary_language

_TEXT = "(?:(?:full|raw)_?)?(?:text|txt|contents?|body|sentences?|sents|segments|doc(?:ument)?)"
_LANGUAGE = "(?:lang(?:uage)?(?:_?(?:code|id|tag))?|locale|lng)"
_SIDES = {
    "source": "(?:source|src|orig|original)",
    "target": "(?:target|tgt|trg|translat(?:ion|ed))",
}
_MARKS = {"source": "[1a]", "target": "[2b]"}
_METADATA = re.compile(r"^meta(?:data)?\.", re.IGNORECASE)


def _of_side(side: str, noun: str) -> str:
    return f"{_SIDES[side]}_?{noun}|{noun}_?(?:{_SIDES[side]}|{_MARKS[side]})"


# By role, patterns for its name. A later one counts only where no column fits an earlier one.
_DOCUMENT = {
    "text": [_TEXT],
    "work": [
        "work",
        "work_?(?:id|name|title)",
        "(?:book|group|cluster|article|pair)(?:_?id)?",
        "doc(?:ument)?_?id",
        "id",
        "title",
    ],
    "language": [_LANGUAGE],
    "version": ["version", "(?:version|edition|witness|variant|revision)(?:_?(?:id|name))?"],
}
_PAIR = {
    "source": [_of_side("source", _TEXT), _SIDES["source"], _TEXT],
    "target": [_of_side("target", _TEXT), _SIDES["target"]],
    "source_lang": [_of_side("source", _LANGUAGE)],
    "target_lang": [_of_side("target", _LANGUAGE)],
    "work": ["work", "work_?(?:id|name|title)"],
    "id": ["id", "pair(?:_?id)?", "(?:doc|document|row|example)_?id|uu?id|key", "idx|index|name"],
}


class Layout(NamedTuple):
    # By role.
    columns: dict[str, str]
    # By side, where its column is named after its language.
    languages: dict[str, str]


def named_columns(setting: Sequence[str]) -> dict[str, str]:
    """By role, from `text=body`."""
    named = {}
    for item in setting:
        role, _, column = item.partition("=")
        if role not in _DOCUMENT | _PAIR or not column:
            roles = ", ".join(_DOCUMENT | _PAIR)
            raise UsageError(f"--columns takes ROLE=COLUMN, not {item!r}. The roles are {roles}.")
        named[role] = column
    if not (named.keys() <= _DOCUMENT.keys() or named.keys() <= _PAIR.keys()):
        raise UsageError("--columns mixes the roles of a document and of a pair. Keep to one.")
    return named


def layout_of(names: Sequence[str], named: Mapping[str, str], unsorted: bool = False) -> Layout:
    """A row is a document if the layout has `text`, and otherwise a pair.

    Rows that are `unsorted` are documents, and need no more than a text.
    """
    listed = f"The columns are {', '.join(names)}."
    if absent := [column for column in named.values() if column not in names]:
        raise UsageError(f"There is no column {absent[0]!r}. {listed} Correct --columns.")
    document, pair = (_candidates(roles, names, named) for roles in (_DOCUMENT, _PAIR))
    if unsorted and not document.get("text"):
        raise UsageError(
            f"--pairing discover needs a row a document. {listed} Say which holds its text, as in "
            "--columns text=NAME."
        )
    if document:
        ids = _fitting(["id", "doc(?:ument)?_?id"], [n for n in names if n not in document["work"]])
        if unsorted:
            # A language tells rows apart only within a work.
            languages = document["language"] if document["work"] else []
            return _chosen(document | {"version": document["version"] or ids or languages})
        document["version"] = document["version"] or document["language"] or ids
    if pair and not pair["target"]:
        pair |= _by_language(names, named, listed)
    fitting = [
        found
        for found, needed in ((document, ("text", "work", "version")), (pair, ("id", *SIDES)))
        if found and all(found[role] for role in needed)
    ]
    if len(fitting) == 2:
        raise UsageError(
            f"A row may be a document or a pair. Say which, with --columns "
            f"text={document['text'][0]} or --columns source={pair['source'][0]}."
        )
    if not fitting:
        raise UsageError(
            f"A row needs work, version and text, or else id, source and target. {listed} Say "
            "which they are, as in --columns work=NAME, or add them."
        )
    return _chosen(fitting[0])


def _chosen(candidates: Mapping[str, Sequence[str]]) -> Layout:
    for role, columns in candidates.items():
        if len(columns) > 1:
            raise UsageError(
                f"Both {columns[0]} and {columns[1]} may be the {role}. Choose one, as in "
                f"--columns {role}={columns[0]}."
            )
    chosen = {role: columns[0] for role, columns in candidates.items() if columns}
    sides = (side for side in SIDES if side in chosen)
    return Layout(chosen, {side: code for side in sides if (code := _language_in(chosen[side]))})


def _candidates(
    roles: Mapping[str, Sequence[str]], names: Sequence[str], named: Mapping[str, str]
) -> dict[str, list[str]]:
    if not named.keys() <= roles.keys():
        return {}
    # A language may name the version too.
    free = [name for name in names if name not in named.values() or name == named.get("version")]
    return {
        role: [named[role]] if role in named else _fitting(patterns, free)
        for role, patterns in roles.items()
    }


def _fitting(patterns: Sequence[str], names: Sequence[str]) -> list[str]:
    for pattern in patterns:
        found = [name for name in names if re.fullmatch(pattern, _plain(name))]
        if found:
            return [name for name in found if not _METADATA.match(name)] or found
    return []


def _by_language(
    names: Sequence[str], named: Mapping[str, str], listed: str
) -> dict[str, list[str]]:
    """In alphabetical order, as in OPUS, since the keys of JSON have no order."""
    found = sorted(
        (code, n) for n in names if n not in named.values() and (code := _language_in(n))
    )
    sides = [side for side in SIDES if side not in named]
    if len(found) > len(sides) and not _fitting([_TEXT], names):
        raise UsageError(
            f"There are more than two languages. {listed} Choose two, as in --columns "
            f"source={found[0][1]} --columns target={found[1][1]}."
        )
    if len(found) != len(sides):
        return {}
    return {side: [name] for side, (_, name) in zip(sides, found, strict=True)}


def _language_in(name: str) -> str | None:
    """Of `de`, `text_de`, `deu_Latn`, `German` or `translation.de`."""
    plain = _plain(name)
    word = re.sub(f"^(?:{_TEXT}|translations?)_|_{_TEXT}$", "", plain)
    if not re.fullmatch(r"[a-z]{2,3}(?:_[a-z]{2}|_[a-z]{4})?|[a-z]+", word):
        return None
    if name.startswith("translation."):
        return language_code(word)
    # `id` is Indonesian, and nearly any three letters are a code too, as `src` and `url` are.
    code = None if "id" in word.split("_") else language_code(word)
    return code if len(primary_language(code) or "") == 2 else None


def _plain(name: str) -> str:
    """`src_lang` for srcLang, `Src Lang` and src.lang."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", _METADATA.sub("", name))
    return re.sub(r"[\W_]+", "_", words.lower()).strip("_")
