"""A key that is the same for the old and the new spelling of a word, and not for another word."""

import re
import unicodedata
from functools import cache, lru_cache

from aligner.text.fold import fold

# Accents, Hebrew points and Arabic vowel signs. The marks of other scripts are letters.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u0670\u0640]")
_EARLY_PRINT = "vv>w v>u j>i y>i"
_LEARNED = "ph>f th>t y>i"
# For each language, PATTERN>REPLACEMENT in order. A capital hides a letter from the later rules.
_RULES = {
    "da": "aa>å ø>O ö>O å>A (?<=[gk])j(?=[eæO])> x>ks ph>f qv>kv",
    "de": f"^&$>und ä>ae ö>oe ü>ue {_LEARNED} ^v(?=[nm])>u c(?=e|i|ae)>z c(?![hk])>k "
    "(?<=[lnr])ck>k "
    r"(?<=[lnr])tz>z (?<=[lnrp])ff>f (?<=[aei][iu])ff>f dt>t (?<=\w{3})ier>ir (?<=^g)ie(?=b|ng)>i "
    r"(?<=^[fh])ie(?=ng)>i niss$>nis aa(?=[rsm])>a (?<=l)oo>o (?<=h)oo>o (\w)\1\1>\1\1 "
    r"huelf>hilf aechte?(?=[nmrs]?$)>echte (?<=^seh|^geh)n$>en",
    "en": r"^&$>and ^can't$>cannot ^won't$>willnot n't$>not (?<=\w{4})'d$>ed ^shew>show "
    r"^chus>choos ^gaol>jail ^grey>gray ^sceptic>skeptic ^plough>plow (?<=m)ould>old "
    r"^despatch>dispatch ^compleat>complete ^odour>odor "
    r"æ>e œ>e (?<=\w)[ao]e(?=\w{3})>e (?<=\w{3})our>or "
    r"(?<=\w{3}[iy])z(?=[eia])>s (?<=\w\w[tb])re(?=s?$)>er (?<=\w\w[ft]en)c(?=es?$)>s "
    r"(?<=\w\w)([bdglmnpt])\1(?=[aou]\w\w)>\1 "
    r"(?<=\w{4})ll>l (?<=\w{3}i)ck(?=s?$)>c xion>ction ^e(?=n(qu|cl|cr|tr|tir|dors))>i "
    r"(?<=\w{3}og)ue$> mme$>m dge(?=ment)>dg ie$>y (?<=[lnrs][dkpt]|ll|ss)e$> "
    rf"(?<=(ea|ee|oo|ou|ai)[dklmnprt])e$> {_EARLY_PRINT}",
    "es": "ç>z ss>s qu(?=[ao])>cu ph>f th>t ^á$>a ^ó$>o ^é$>e y>i v>b g(?=[ei])>j ñ>N ó$>O",
    "fr": r"^&$>et œ>oe æ>ae (?<=\w\w)oi(?=[st]$|ent$|tre|ss|ble)>ai (?<=\w{3}[ae]n)s$>ts ^sç>s "
    rf"^tems$>temps ^(a|l|o)(à|ù)$>\1A ^à$>A é(?=e?s?$)>E {_EARLY_PRINT}",
    "it": "^è$>E ò$>O j>i ph>f th>t (?<=\\w\\w)ti(?=on)>zi ^h(?=uom|av|or|onor)> v>u",
    "ja": "ゐ>い ゑ>え っ>つ ゃ>や ゅ>ゆ ょ>よ ぢ>じ づ>ず",
    "la": f"^&$>et æ>e œ>e [ao]e>e (?<=\\w)ti(?=[aeou])>ci ph>f mpn>mn ichi>ihi {_EARLY_PRINT}",
    "nl": r"ph>f y>ij ae>aa gh>g ck>k (?<=\w\w)sch(?=e?n?$)>s ([eo])\1(?=[^aeiou][aeiou]|$)>\1",
    "pt": rf"{_LEARNED} ([cflmnpt])\1>\1 [cp](?=[tç])> ^é$>E",
    "ru": "ѣ>е і>и ѳ>ф ѵ>и ъ$> (?<=\\w\\w)аго$>ого (?<=\\w\\w)яго$>его (?<=\\w\\w)ыя$>ые "
    "(?<=^бе|^ра|^во)з(?=[кпстфхцчшщ])>с й>J",
    "sv": "^hv>v fv>v qv>kv dt>t w>v å>A ä>E ö>O",
}
_RULES |= dict.fromkeys(["nb", "nn", "no"], _RULES["da"])
# Here an accent makes another word.
_KEEPS_ACCENTS = {"az", "cs", "et", "fi", "hu", "is", "lt", "lv", "pl", "sk", "tr", "vi", "yo"}


@lru_cache(maxsize=1 << 15)
def spelling_key(word: str, language: str | None = None) -> str:
    """Without case, accents and apostrophes, and with the language's variants levelled."""
    key = fold(word).casefold().replace("’", "'")
    for pattern, replacement in _rules(language):
        key = pattern.sub(replacement, key)
    if not key.isascii() and language not in _KEEPS_ACCENTS:
        key = _ACCENTS.sub("", unicodedata.normalize("NFKD", key))
    return key.replace("'", "") or key


def has_rules(language: str) -> bool:
    return language in _RULES or language in _KEEPS_ACCENTS


@cache
def _rules(language: str | None) -> list[tuple[re.Pattern[str], str]]:
    rules = (rule.rsplit(">", 1) for rule in _RULES.get(language or "", "").split())
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]
