import pytest

from tests.text.helpers import read

# ` / ` marks the ends; `/` alone, those with no space.
CASES = {
    "de": [
        "Er blieb stehen. / „Kommst du mit?“, rief sie.",
        "Im 19. Jahrhundert wuchs die Stadt. / Am 4. Mai brannte sie.",
        "Vgl. Bd. 2, S. 14 und ebd. Anm. 3. / Das genügt.",
        "Siehe S. 14. / Darwin widerspricht.",
        "Er kam 1848. / Preußen schwieg. / Es war am 3. / Dann ging er.",
        "Unter Ludwig XIV. Krieg zu führen, war teuer.",
        "Das gilt z. B. Hunden, d.h. Tieren usw. / Dann kam J. G. Herder.",
        "Die königl. Akademie tagte.",
        "»Komm her. / Sieh mich an!« / Sie kam. / »Wozu?« fragte sie.",
        "»Denk an mich.« / Gleich ging er. / Es war seine Art. / Keiner folgte.",
        "Das ist Geschichte. / 2014 war alles anders.",
        "1. Es regnet. / 2. Es schneit.",
        "Er ging (vgl. Die Welt, Nr. 3) fort. / Sie blieb.",
        "Das iſt gut. / Fuͤr ihn iſt es das Beſte uſw. / Daher ging er.",
        "Er sagte […] nichts. / Gut.",
    ],
    "en": [
        "Berg et al. [1999] doubt this. / Mr. Smith agrees.",
        'She said, "We are done." / Then she left.',
        '"Stop. / Go home!" he cried. / "Why?" Tom asked. / "No." / "Please."',
        "He was ill. / Doctors came to me. / Nothing helped.",
        "It is John's. / Mary knows it. / So do I. / Tom does not.",
        "See fig. 3 and p. 5 in the U.S. Army file, etc. / The rest is lost.",
        "It costs 3.50 at www.example.org today.[12] / Prices rose.¹ / _Nobody_ paid.",
        "It ended.--/Then it began.",
        'She lent me "Stop! Where Is the Key?" last week. / I liked it.',
        "“Stop! Where Is the Key?” is a novel. / He sang “Oh! Susanna” twice.",
        "He came (at last! We had waited) and sat down. / Nobody spoke.",
        "See Cic. Att. 4.2 and Verg. Aen. 6.851. / Compare Matt. 5:3 and Ps. 23. / Both agree.",
        "See Roe v. Dent, 410 U.S. 113 (1973). / It rests on Fed. R. Civ. P. 12(b). / We affirm.",
        "It is in Appendix B. / Darwin knew it. / He went to Rome. / 20 men followed.",
        "1 In the beginning was light. / 2 And it was day. / 3 Then came night.",
        "The word λόγος; Plato uses it.",
        "The letter says he lived в г. Москве, на р. Яузе. / It is lost.",
        "all in lower case. / still two sentences.",
    ],
    "fr": [
        "M. Dupont est là. / « Viens-tu ? » dit-il. / « Oui. » / Le XIXe s. fut long.",
        "Quelle idée ! / Cf. p. 3. / C’est l’art. / Rien ne reste.",
    ],
    "es": ["¿Qué pasa? / ¡Nada! / El Sr. Gil vio el mar. / Volvió."],
    "ru": ["В 1812 г. Наполеон пришёл. / А. С. Пушкин жил, т. е. писал. / — Да? — сказал он."],
    # Too short for its language to be detected.
    None: ["Он жил в г. Москве. / Это я. / Ну и что."],
    "cs": ["Dne 4. května přišel. / Karel IV. byl král."],
    "da": ["Han kom under 2. Verdenskrig. / Hun var 25. / Det var sent."],
    "fi": ["Hän syntyi 4. toukokuuta. / Se oli 2. Mooseksen kirjassa."],
    "hu": ["Ekkor II. József uralkodott. / Lásd pl. Petőfi verseit."],
    "pl": ["Był tam m.in. Jan i św. Piotr. / Potem wyszli."],
    "it": ["Il dott. Rossi arrivò. / Cfr. Dante, Inf. V, 103. / Poi partì."],
    "nl": ["Daar kwam mevr. Jansen, bijv. Piet niet. / Het regende."],
    "pt": ["O Sr. Silva e a Dra. Costa saíram. / Choveu."],
    "tr": ["Bunu III. Ahmet yaptı. / Doç. Dr. Kaya geldi."],
    "la": [
        "Cn. Pompeius a. d. VIII. Kal. Apr. venit. / ibi mansit. / quid fecit? / nihil.",
        '"quis es?" inquit Marcus. / tum abiit.',
    ],
    "grc": ["Κῦρος ἦλθεν· οἱ δὲ ἔφυγον. / τί δέ\u037e / οὐδὲν εἶπεν."],
    "el": ["Τι κάνεις; / Καλά.", "«Πού πας;» ρώτησε ο κ. Νίκος. / Έφυγε."],
    "hy": ["Անձրև է գալիս։ / Մենք տանն ենք: / Նա եկավ։"],
    "am": ["ዝናብ ነው።/ማን መጣ፧ / እሱ ነው:: / ደህና ነው።"],
    "bo": ["༄༅། །ཆར་པ་འབབ་བོ། །/ང་འགྲོ་གི་འདུག / ཁོ་ཡོང་། / ཡིན།"],
    "sa": [
        "बालः गच्छति | / सः खादति || १ || / माता पश्यति॥१.२॥/सा हसति।",
        "bālo gacchati | / mātā paśyati || 1 || / sā hasati",
    ],
    "bn": ["বৃষ্টি হচ্ছে।/আমরা যাব। / কে এল?"],
    "my": ["မိုးရွာသည်၊ လေတိုက်သည်။ / သူလာသည်။"],
    "km": ["ភ្លៀងធ្លាក់។ / យើងទៅផ្ទះ។"],
    "ur": ["بارش ہو رہی ہے۔ / ہم گھر میں ہیں۔"],
    "ar": ["ذهب الولد، ثم عاد. / هل أنت هنا؟ / قال د. أحمد ذلك."],
    "he": ["ירד גשם. / מי בא? / אף אחד."],
    "hi": ["बारिश हो रही है। / डॉ. राम आए।", "ए. पी. जे. कलाम आए। / वे गए।"],
    "zh": ["他说：“下雨了。/我们走吧！”/她没回答。/“真的？！”他问。/是的。"],
    "ja": [
        "「雨だ。」と彼は言った。/そうか。/「行こう。」",
        "『走れ！メロス』を読んだ。/１．５倍だ．/終わり｡/はい",
    ],
    "ko": ["비가 온다. / 우리는 간다."],
    "ka": ["წვიმს. / ჩვენ მივდივართ."],
    "th": ["วันนี้ฝนตกหนักมากจนถนนทุกสายในเมืองมีน้ำท่วมสูง / เราจึงอยู่บ้าน ไม่ไปไหนและอ่านหนังสือกันทั้งวัน"],
}


def _split(marked):
    return marked.replace(" / ", " ").replace("/", ""), [s.strip() for s in marked.split("/")]


@pytest.mark.parametrize(
    ("language", "marked"), [(language, case) for language in CASES for case in CASES[language]]
)
def test_sentence_ends(language, marked):
    text, expected = _split(marked)
    assert read(text, language=language).texts == expected


@pytest.mark.parametrize("marked", [*CASES["de"][:3], *CASES["en"][:2], *CASES["zh"], *CASES["ar"]])
def test_the_language_need_not_be_given(marked):
    text, expected = _split(marked)
    assert read(text).texts == expected


def test_odd_punctuation_loses_nothing():
    text = "Siehe (Bd. 2, 1908(1909) und Abb. ??"
    assert read(text).texts == [text]


@pytest.mark.parametrize("entry", ["Denktgb.", "Denktgb", "denktgb."])
def test_own_abbreviations(entry):
    text = "Das steht im Denktgb. Heft drei."
    assert len(read(text, language="de")) == 2
    assert read(text, language="de", abbreviations=(entry,)).texts == [text]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Im 19. Jahrhundert wuchs die Stadt, und niemand hielt sie auf.", "de"),
        ("The town grew through the century, and nobody stopped it.", "en"),
        ("Город рос целое столетие, и никто не мог его остановить.", "ru"),
        ("这座城市在整个世纪里不断发展，没有人能够阻止它。", "zh"),
        ("12.", None),
    ],
)
def test_language_is_detected(text, language):
    assert read(text).language == language


def test_long_sentences_become_clauses():
    clauses = [
        "Ihr Schlag drang in die Werkstatt ebenso wie in die Krankenstube;",
        "er fragte nicht, ob man ihn hören wollte, wenn man müde war,",
        "und er machte keinen Unterschied zwischen dem Meister und dem Lehrling.",
        "Kurz, aber gut; mehr nicht.",
    ]
    assert read(" ".join(clauses), unit="clause").texts == clauses


def test_chinese_clauses_are_shorter():
    clauses = ["钟声传进了作坊和病人的房间；", "它从来不问人们是否愿意听见。"]
    assert read("".join(clauses), unit="clause").texts == clauses
