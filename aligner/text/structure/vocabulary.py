"""What books call their parts, in small letters."""

from aligner.text.splitting.word_lists import words

# The lower the rank, the larger the division.
DIVISION_RANKS = {
    name: rank
    for rank, names in enumerate(
        [
            "volume vol band tome tomo volumen tom том 卷 巻",
            """part teil theil abteilung abtheilung partie parte deel del część část díl rész osa
            pars часть частина μέρος kısım 部 篇 編""",
            """book buch livre libro livro boek bok bog księga kniha könyv kirja liber книга βιβλίο
            kitap act akt aufzug acte acto atto ato actus bedrijf dějství felvonás действие акт
            πράξη perde 幕""",
            """chapter chap kapitel capitel kap cap chapitre capítulo capitulo capítol capitolo
            capitolul hoofdstuk kapittel rozdział kapitola poglavlje poglavje fejezet luku caput
            глава розділ κεφάλαιο κεφαλαιο bölüm bab chương فصل الفصل פרק अध्याय canto gesang chant
            песнь letter brief lettre carta lettera письмо stave psalm sonnet 章 回 장""",
            """scene szene auftritt scène escena scena scaena cena toneel výstup jelenet сцена
            явление σκηνή sahne section abschnitt sección sezione seção раздел 場 场 節 节""",
            "§ article artikel artículo articolo artigo статья",
        ]
    )
    for name in names.split()
}


def _counted(*languages: str) -> dict[str, int]:
    """Each lists the numbers from one; after twenty come the tens. A slash parts two spellings."""
    return {
        spelling: place if place <= 20 else 10 * (place - 18)
        for language in languages
        for place, word in enumerate(language.split(), 1)
        for spelling in word.split("/")
    }


CARDINALS = _counted(
    """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty""",
    "eins/ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "uno dos/due tres/tre cuatro/quattro cinco/cinque seis siete/sette ocho/otto nueve/nove diez",
)
ORDINALS = _counted(
    """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth""",
    """premier/première deuxième/seconde troisième quatrième cinquième sixième septième huitième
    neuvième dixième onzième douzième treizième quatorzième quinzième seizième""",
    "eerste tweede derde vierde vijfde zesde zevende achtste negende tiende elfde twaalfde",
    "första/første andra/andet tredje fjärde/fjerde femte sjätte/sjette sjunde åttonde nionde",
    "birinci ikinci üçüncü dördüncü beşinci altıncı yedinci sekizinci dokuzuncu onuncu",
    "الأول الثاني الثالث الرابع الخامس السادس السابع الثامن التاسع العاشر",
)
# An ending of up to three letters follows.
ORDINAL_STEMS = _counted(
    """erst zweit/zweyt dritt viert fünft sechst siebent/siebt acht neunt zehnt elft/eilft zwölft
    dreizehnt vierzehnt fünfzehnt sechzehnt/sechszehnt siebzehnt/siebenzehnt achtzehnt neunzehnt
    zwanzigst dreißigst/dreissigst vierzigst fünfzigst""",
    """prim/primer/primeir second/secund/segund terz/terti/tercer/terceir quart/cuart quint
    sest/sext settim/septim/séptim/sétim ottav/octav/oitav non/noven decim/décim""",
    """перв втор трет четверт/четвёрт пят шест седьм восьм девят десят одиннадцат двенадцат
    тринадцат четырнадцат пятнадцат""",
    "pierwsz drug trzec czwart piąt szóst siódm ósm dziewiąt dziesiąt",
)


def _titles(listing: str) -> frozenset[str]:
    return frozenset(" ".join(title.split()) for title in listing.split(","))


_CONTENTS = _titles("""contents, table of contents, detailed contents, list of illustrations,
    illustrations, inhalt, inhaltsverzeichnis, inhaltsverzeichniss, inhaltsverzeichniß,
    inhaltsübersicht, table, table des matières, sommaire, índice, indice, índice general,
    contenido, sumario, sumário, sommario, inhoud, inhoudsopgave, innehåll, indhold, innhold,
    sisällys, sisältö, spis treści, obsah, sadržaj, kazalo, tartalom, tartalomjegyzék, cuprins,
    içindekiler, содержание, оглавление, зміст, съдържание, περιεχόμενα, المحتويات, الفهرس,
    فهرست, תוכן העניינים, विषय सूची, daftar isi, mục lục, 目录, 目錄, 目次, 목차, 차례""")
INDEXES = _titles("""index, general index, subject index, index of names, index nominum,
    index rerum, register, sachregister, namenregister, personenregister, sachverzeichnis,
    stichwortverzeichnis, índice alfabético, índice analítico, índice onomástico, índice remissivo,
    indice analitico, indice dei nomi, hakemisto, indeks, skorowidz, rejstřík, tárgymutató,
    névmutató, dizin, указатель, предметный указатель, именной указатель, ευρετήριο, 索引, 색인""")
LISTINGS = _CONTENTS | INDEXES

# A heading that starts with one of these stands beside the chapters, before or after them.
OUTER_PARTS = words("""
    introduction preface foreword prologue epilogue afterword postscript appendix glossary notes
    bibliography references acknowledgments acknowledgements dedication footnotes endnotes
    einleitung vorwort vorrede prolog epilog nachwort anhang anmerkungen literaturverzeichnis
    préface épilogue postface appendice annexe introducción prólogo prefacio epílogo apéndice
    introduzione prefazione prologo epilogo introdução prefácio inleiding voorwoord inledning
    förord forord wstęp przedmowa úvod předmluva введение предисловие пролог эпилог послесловие
    приложение примечания praefatio önsöz giriş 序 序言 前言 序章 后记 附录
""")
ENDINGS = _titles(
    "the end, end, finis, ende, fin, fine, fim, einde, slut, koniec, konec, конец, 完"
)

DRAMA = words(
    "act akt aufzug acte acto atto actus scene szene auftritt scène escena scena действие"
)
ENTRANCES = words("Enter Exit Exeunt Re-enter Manet Manent")
