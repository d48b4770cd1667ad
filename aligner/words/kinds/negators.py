"""The words and affixes that negate, by language, as patterns for lower-case words.

Those before the bar plainly negate. Those after it may, or may render another language's negation:
they answer one on the other side, but are not missed where they have none.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from typing import NamedTuple

import regex

from aligner.text.scripts import UNSPACED

_SLAVIC_SOUTH = (
    r"ne ni(je|sam|si|smo|ste|su) neć(u|eš|e|emo|ete) nem(a|am|aš|amo|ate|aju|oj|ojte) nikada? "
    r"ništa nit?ko не ни(је|сам|си|смо|сте|су) нећ\w+ нема\w* никада? ништа нико "
    r"| ne\w+ ni\w* bez\w* не\w+ ни\w* без\w*"
)
_NORWEGIAN = r"ikke ikkje aldri ingen intet ingenting h?verken | nei uten utan u\w{4,} \w+løse?"
_MALAY = "tidak(lah)? tak bukan(lah)? belum jangan(lah)? tiada | tanpa kurang hanya"
NEGATORS = {
    "af": r"nie nooit niks niemand geen nêrens moenie | nee sonder on\w{3,} \w+loos",
    "ar": r"[وف]?(لا|لم|لن|ليس|ليست|لست|ليسوا) | [وف]?(ما|غير|عدم|دون|بدون|بلا|ألا|إلا|لئلا|قط)",
    "az": r"deyil\w* yox\w* \w{2,}(mır|mir|mur|mür|madı|mədi|mayacaq|məyəcək|maz|məz)\w* "
    r"| heç nə \w+m[aə]\w* \w+s[ıiuü]z\w*",
    "be": r"не няма ніколі нічога ніхто | н[еяі]\w* б[ея]з\w*",
    "bg": r"не няма\w* никога нищо никой нито | н[еи]\w+ без\w*",
    "bn": r"না নয় নেই নাই নন | \w+নি ছাড়া অ\w{3,}",
    "bs": _SLAVIC_SOUTH,
    "ca": r"no mai ningú tampoc ni | res cap sense només i[nml]\w{4,} des\w{4,}",
    "cs": r"ne(?!b[eoy]|ž|r[ov]|ut|děl[ei]\b|chť|chal|s[elo]\b|věst)\w{2,} nikdy nic nikdo žádn\w+ "
    r"| ne\w* ani ni\w+ bez\w*",
    "cy": r"ddim nid nac byth neb | ni na nad dim heb an\w{4,} di\w{4,}",
    "da": r"ikke aldrig ingen intet ingenting hverken | nej ej uden u\w{4,} \w+løse?",
    "de": r"nicht(?! nur| blo(ß|ss)| allein\b.{1,200}sondern| wahr ?[?,]) "
    r"nichts(?! (anderes )?als| weniger als) kein(e[mnrs]?|s)? nie niemals niemand(e[mns])? "
    r"nirgends? nirgendwo weder keineswegs keinesfalls "
    r"| nichts? nein ohne kaum nur erst nimmer\w* nicht\w+ kein\w+ un(?!s|d\b|ter)\w{3,} "
    r"uns(?!e?r)\w{4,} \w+los(e[mnrs]?|igkeit)? wenig(e[mnrs]?)? (ge|ver)?fehl\w+ "
    r"(er)?mangel\w* mi(ss|ß)\w+ selten\w* au(ss|ß)er(stande)? (an)?statt "
    r"(ver|ge)?(weiger|mied|meid|hinder)\w+ ver(b[io]e?t|säum|schw[ei]{2}g|schw[iau]nd|zicht)\w* "
    r"verge(ss|b[el])\w+ verga(ss|ß)\w* unterl(ass|ie[sß])\w* (be)?zweif[el]\w+ (ge)?leugn\w+ "
    r"auf(ge|zu)?hör\w+ ab(ge|zu)?lehn\w+ ausgeschlossen abwesen\w+ fremd\w* überflüssig\w* "
    r"gleichgültig\w* schwerlich (ge)?schw[ei]{2}g\w*",
    "el": r"δεν? μην? ούτε ποτέ τίποτα κανείς οὐ[κχ]? μὴ μή οὐδ\w+ μηδ\w+ οὔτε μήτε "
    r"| όχι χωρίς καμία κανένα\w* [αἀ]\w{5,}",
    "en": r"(?<!\bor )not(?! only| merely) not(?<=\bor not)(?= \w) \w+n['’]t \w+n(?= ?['’] ?t\b) "
    r"cannot never nothing(?! but) nobody neither nowhere none(?! the less| but) "
    r"no(?! ?[,.!;]| doubt| sooner| less| matter| more than| other than) "
    r"| no not nothing none nor nay ne['’]er without hardly scarce(ly)? barely seldom rarely only "
    r"few little less lest unless except instead far(?= from) naught nought non\w* "
    r"un(?!der|til|i[tov]|cle)\w{3,} \w{3,}less(ly|ness)? "
    r"i(mp|ll|rr|mm|n[acdefjsv])\w+(ble|bly|ent|ate|ect|ete|al|ite|ant|ar|ive|ient|ity) "
    r"dis(like|agree|believ|approv|pleas|obey|regard|satisf|trust|appear|contin|honest)\w* "
    r"mis(tak|took|underst|trust|s(ed|ing))\w* (fail|lack|refus|den[yi]|ceas|stop|doubt)\w* "
    r"ignor\w+ absen\w+ devoid forg[eo]t\w* "
    r"(forb[ia]d|prevent|avoid|refrain|exclud|neglect|omit|abandon|reject|declin|vanish)\w*",
    "eo": r"ne neni\w+ nek | sen\w* mal\w+ ne\w+",
    "es": r"no(?! s[oó]lo) nunca jamás nada nadie ningun[oa]s? ningún tampoco ni "
    r"| no sin apenas s[oó]lo poco i[nml]\w{5,} des\w{5,} (falt|carec)\w+",
    "et": r"ei pole\w* mitte ära ärge ega | ilma \w+mat[au]\w* \w+tu eba\w+",
    "eu": r"ez ezin ezta | ez\w+ gabe\w* inoiz inor\w* \w+ezin\w*",
    "fa": r"نمی\w* نیست\w* نبود\w* ندار\w+ نخواه\w+ نکرد\w* نشد\w* هرگز هیچ "
    r"| ن\w+ بدون بی\w* غیر\w*",
    "fi": r"en et ei emme ette eivät eikä enkä älä älkää ettei\w* | ei\w+ e[nt]kö ilman epä\w+ "
    r"\w+t[oö]n \w+tt[oö]m\w+ \w+m[aä]tt[aä] ellei\w*",
    "fr": r"(ne|n['’])(?! ?est ?-ce pas)(?=( ?[\w'’-]+){0,5}? ?\b(pas|point|jamais|rien|aucune?|"
    r"personne|ni|(plus|guère)(?!( [\w'’-]+){0,4} qu[e'’]))\b(?! seulement)|"
    r"( ?(l['’]|l[ea]s?|lui|[mts]['’e]))? ?(p[eo]u[tvxr]|p[uû][ist]|sa[iuv]|os[ae])"
    r"(?!\w*( [\w'’-]+){0,4} qu[e'’])) "
    r"(?<!\b(un|le|les|des|ses|son|mes|deux|quelques|du|au|à|de|même|premiers?|ce) )pas"
    r"(?! seulement| à pas) aucune? nullement non(?! ?[,.!;-]| seulement| plus) "
    r"| ne n['’] non ni sans sinon jamais rien (?<!\b(une|la|sa|cette|[mt]a) )personne nul(le)? "
    r"guère (?<=à )peine peu seule?(ment)? sauf loin(?= d[eu'’]) rarement mal moins "
    r"i(mp|ll|rr|n)\w+(bles?|ue?s?|iles?|ée?s?|ante?s?|dèles?|ignes?|ain[es]{0,2}|[ae]nce) "
    r"(ignor|manqu|refus|cess|empêch|évit|dout|tard|oubli|néglig|renon[cç]|interdi|tromp)\w+ "
    r"dé(pourvu|favor|sagré|sappr|sobé|pla[iî])\w* mé(conn|content|fi|pri[st])\w* dispar[auî]\w* "
    r"absen\w+ faute défaut",
    "ga": r"ní níl níor nach nár ná cha | gan neamh\w+ riamh",
    "gl": r"non nunca nada ninguén ningún ningunha nin tampouco | sen i[nm]\w{5,} des\w{5,}",
    "gu": r"નથી નહિ નહીં? નહોત\w+ ન | ના નહ\w+ નકા\w+ વગર વિના અ\w{3,}",
    "he": r"[וש]?(לא|אין|אינ\w+) | ו?(אל|בלי|ללא|בלתי|אי|מעולם|לבלתי)",
    "hi": r"नहीं न मत | ना बिना गैर अ\w{3,}",
    "hr": _SLAVIC_SOUTH,
    "hu": r"nem ne sem se nincs\w* sincs\w* soha\w* sosem semmi\w* senki\w* "
    r"| nélkül\w* \w+t[ae]?l[ae]n\w* alig csak",
    "hy": r"չ(է|են|եմ|ես|ենք|եք|էր|էին|ի|կա) ոչ երբեք | չ\w+ մի առանց ան\w{3,}",
    "id": _MALAY,
    "is": r"ekki aldrei engin\w* ekkert hvorki | nei né án ó\w{3,} eng\w+",
    "it": r"non(?! solo| soltanto) nessun[oa]? niente nulla né neanche nemmeno neppure "
    r"| no non mai senza appena solo poco i[nml]\w{5,} dis\w{5,} manc\w+",
    "ja": r"(?<!少|危)な(い|かっ) ません なく(?!ては|ちゃ) | な[くけ] [ずぬ無不非未否] まい",
    "ka": r"არ ვერ ნუ არასოდეს არავინ არაფერი | არა\w* ვერ\w+ აღარ გარეშე უ\w{4,}",
    "kk": r"емес\w* жоқ\w* | еш\w* \w+[мбп][ае]\w* \w+с[ыі]з\w*",
    "ko": r"\w*않\w* \w*없\w* 안 못\w* 아니\w+ 아닌\w* 아닙\w+ "
    r"| 아[냐닐님]\w* 말\w* 마\w* 모[르른릅]\w* [불비무미]\w+",
    "la": r"non(?! solum| modo| tantum) nec neque haud nihil nemo n[uo][mn]quam null\w+ noli(te)? "
    r"| non ne sine nisi nil vix ne\w{3,} no[ln]\w+ i[nm]\w{5,}",
    "lt": r"ne nėra ne(?!t\b|s\b|gu\b|i\b)\w{3,} niek\w+ | ne\w+ be",
    "lv": r"nav ne(?!dēļ)\w{3,} | ne\w* nē bez\w*",
    "mk": r"не нема\w* никогаш ништо никој | н[еи]\w+ без\w*",
    "mr": r"नाही\w* नको नये नव्हत\w+ | न नस\w+ \w*शिवाय अ\w{3,}",
    "ms": _MALAY,
    "nb": _NORWEGIAN,
    "nl": r"niet(?! alleen) niets geen nooit niemand nergens noch "
    r"| niet nee zonder nauwelijks slechts pas on(?!der|ze|s\b|t)\w{3,} \w+lo(os|ze)",
    "nn": _NORWEGIAN,
    "no": _NORWEGIAN,
    "pl": r"nie(?! tylko) nigdy nic nikt ża?d(en|n\w+) ani | nie\w* ni[ckg]\w+ bez\w* brak\w*",
    "pt": r"não(?! só| apenas) nunca jamais nada ninguém nenhuma? nem "
    r"| não sem apenas só pouco i[nml]\w{5,} des\w{5,} falt\w+",
    "ro": r"nu n(?=-) nici\w* nimic nimeni | fără ne\w{4,} doar i[nm]\w{5,}",
    "ru": r"не(?! только) нет нельзя никогда ничего никто ничто | н[еи]\w* бе[зс]\w* едва лишь "
    r"только отсутств\w+",
    "sk": r"nie ne(?!b[eo]\b|ž|ch\b|m[e]c|deľ)\w{2,} nikdy nič nikto žiad\w+ "
    r"| ne\w* ani ni\w+ bez\w*",
    "sl": r"ne ni nis(em|i|mo|te|o|ta) nima\w* noče\w* nikoli nič nihče | n[ei]\w+ brez\w*",
    "sq": r"nuk mos s['’]\w* asnjë\w* asgjë askush kurrë | jo as pa\w*",
    "sr": _SLAVIC_SOUTH,
    "sv": r"inte icke ej aldrig ingen inget inga ingenting varken | nej utan o\w{4,} \w+lös[at]?",
    "sw": r"si siyo? ha(tu|wa|ku|ja|ta|m[ktjw]|[uiy]|ki|vi|zi|li)(?!ta\b)\w{3,} hapana hakuna "
    r"| ha\w{3,} si\w{2,} \w{1,3}si\w{3,} bila wala kuto\w+",
    "ta": r"\w*இல்லை \w+வில்லை அல்ல வேண்டாம் "
    r"| \w+ில்ல\w+ இல்ல\w+ \w+ாத\w* \w+ாமல் மாட்ட\w+ \w+மாட்ட\w+",
    "th": "ไม่ มิได้ อย่า(?!ง) | มิ ไร้ ปราศจาก ห้าม เปล่า",
    "tl": r"hindi wala(ng)? huwag di | ayaw",
    "tr": r"değil\w* yok(tu\w*)? asla "
    r"\w{2,}(m[ıiuü]yor|m[ae]d[ıi]|m[ae]y[ae]c[ae][kğ]|m[ae]m[ıi]ş)\w* "
    r"\w{2,}(?<!na|yıl)m[ae]z\w* "
    r"| hiç\w* ne hayır yok\w+ \w+m[ae][ymdszn]\w* \w+m[ae] \w+s[ıiuü]z\w*",
    "uk": r"не(?! тільки| лише) немає? ніколи нічого ніхто | н[еі]\w* без\w* жод\w+",
    "ur": "نہیں نہ مت | بغیر غیر نا\\w* بے",
    "vi": "không chưa chẳng đừng | chả chớ vô bất phi thiếu",
    "zh": "不(?![过過但仅僅管论論久少错錯禁由得免觉覺]) [没沒] 未(?![来來免]) "
    r"| [不无無非别別莫勿否未休甭难難]",
}
# In the others a negation may take several words, as "ne" and "pas" or "никто" and "не".
WITHOUT_CONCORD = {"da", "de", "en", "is", "la", "nb", "nl", "nn", "no", "sv"}
# A space inside brackets belongs to its pattern.
_PATTERN = regex.compile(r"(?:[^ ()]|(\((?:[^()]|(?1))*\)))+")
_CONTEXT = regex.compile(r"\(\?<?[=!](?:[^()]|(\((?:[^()]|(?1))*\)))*\)")
_OPEN = regex.compile(r"^\\w[+{]|\\w\{\d,\}$")
# Where words have no edges.
_RUN_ON = regex.compile(f"[{UNSPACED}]")


class Negators(NamedTuple):
    # Its groups `affixed` and `plain` are set for the plain ones.
    pattern: regex.Pattern[str]
    # Whether one may start with this word, by the word alone. None where words have no edges.
    may_open: Callable[[str], bool] | None

    def matches(self, text: str, starts: Sequence[int]) -> Iterator[regex.Match[str]]:
        """In lower-case text. Where words have edges, they are sought at these offsets alone."""
        if not self.may_open:
            return self.pattern.finditer(text)
        return filter(None, map(partial(self.pattern.match, text), starts))


@cache
def negators(languages: tuple[str, ...]) -> Negators | None:
    """None if there is no list."""
    lists = [NEGATORS[language].split(" | ") for language in languages if language in NEGATORS]
    if not lists:
        return None
    plain, possible = ([_split(patterns) for patterns in part] for part in zip(*lists, strict=True))
    # Those that take any letters hold a verb too.
    affixed = [[one for one in part if _OPEN.search(one)] for part in plain]
    pattern = f"(?P<plain>(?P<affixed>{_either(affixed)})|{_either(plain)})|{_either(possible)}"
    if _RUN_ON.search(pattern):
        return Negators(regex.compile(pattern), None)
    alone = regex.compile(_either([[_CONTEXT.sub("", one) for one in chain(*plain, *possible)]]))
    # A tokeniser may have parted a clitic from its apostrophe, as in "n' est".
    may_open = lru_cache(maxsize=1 << 15)(lambda word: bool(alone.match(f"{lower(word)}'")))
    return Negators(regex.compile(pattern), may_open)


def lower(text: str) -> str:
    # The one capital whose small letter is longer would shift all offsets.
    return text.replace("İ", "i").lower()


def _split(patterns: str) -> list[str]:
    return [match[0] for match in _PATTERN.finditer(patterns)]


def _either(by_language: list[list[str]]) -> str:
    joined = filter(None, map("|".join, by_language))
    bounded = (one if _RUN_ON.search(one) else rf"\m(?:{one})(?:\M|(?<=['’]))" for one in joined)
    return "|".join(bounded) or "(*FAIL)"
