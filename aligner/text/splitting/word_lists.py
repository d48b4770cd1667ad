"""The word lists with which sentence and line ends are judged."""


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


# Abbreviations that point at what follows, and so end no sentence. Letter case counts.
LEADING = words("""
    Mr Mrs Ms Messrs Dr Prof St Rev Hon Capt Col Gen Lieut Sr Sra Mme Mlle MM Mgr Sig Hr Hrn Frl
    vgl Vgl cf Cf viz vs bzw resp sog ca z.B d.h i.e e.g bspw insb inkl zit Zit hrsg Hrsg Hg
    übers Übers hl Hl Bd Bde Nr Abb Kap Tab Taf Vol vol Vols vols pp Fig Figs figs chap Chap
    см См ср Ср стр проф акад тов гр ул т.е т.к डॉ प्रो د أ
    им св кн напр рис табл гл ред изд доц вул див Див κ κα βλ Βλ πρβλ Πρβλ π.χ σελ κεφ δηλ αρ καθ Αγ
    श्री पं स्व कु प्रा திரு திருமதி ড ডা
""")

# Abbreviations that may also be a sentence's last word.
TRAILING = words("""
    etc &c usw usf ebd Ebd ebda ibid Ibid al ff Anm Aufl Ausg Jh Jhd Jahrh Jg Sp Abs Abt Abth
    Bl fol Fol Hs Ms geb gest verb erw ders Ders dgl desgl evtl ggf allg bes bezw betr gem vergl
    Vergl Mio Mrd Pfd Thlr Fr Chr Geol Zool Bot Soc Proc Journ Mag Phil Nat Hist Ann Acad Trans
    Transact Linn Edinb Jr Esq Co Inc Ltd ed eds edit trans op cit loc sq sqq var sp spec
    approx env av apr éd pág págs pag Jan Feb Febr Apr Aug Sept Okt Oct Nov Dez Dec гг вв др пр
    Alph Ch Chas Edw Friedr Geo Heinr Is Isid Joh Jos Ph Th Thos Wilh Wm
""")

# Further abbreviations that point at what follows, for one language each.
LEADING_IN = {
    language: words(listing)
    for languages, listing in {
        "en": "Gov Sen Rep Sgt Lt Maj Adm Mt Ft Pres Supp Cir Cf Sec Sect Eq Eqs Ex",
        "fr": "Mmes Mlles Me Pr Ste ch chap fig coll trad",
        "es ca gl": "Sres Srta Dra Dña Lic Ing Sto Sta Av Avda cap núm ej cfr Cfr Excmo Ilmo Fr",
        "pt": "Srs Srta Dra Profa Eng Exmo Exma Sto Sta Av cap ex cfr",
        "it": "sig Sigg dott Dott prof avv Avv ing Ing on On mons Mons cfr Cfr cap es",
        "nl af": "dhr Dhr mevr Mevr mw Mw dr drs ir mr prof bijv bv blz zgn nl o.a m.n ds",
        "sv da no nb nn": "t.ex bl.a s.k dvs jfr jf Jf Jfr hr f.eks kl kap prof dr hhv pga ifm",
        "fi": "esim Esim ks Ks vrt Vrt mm ns prof tri",
        "pl": "np tzw tj tzn por Por zob Zob prof dr inż mgr ks św ul gen płk hr red godz m.in",
        "cs sk": "např napr tzv tj srov Srov sv prof doc ing Ing MUDr JUDr PhDr ul nám str mj",
        "hr sr bs sl": "npr tzv tj sv prof dr gosp gđa str usp prim",
        "hu": "pl Pl ún dr id ifj özv ld vö Vö kb ill prof",
        "tr az": "bkz Bkz krş Krş örn Örn Doç Yrd Av Sn Hz Alb Gen Op Uzm Öğr Gör çev Çev haz Haz",
        "ro": "dl Dl dna Dna dr prof ing str Sf ex",
        "la": "Cn Sex Ti Tib Ser Sp Ap App Mam a.d",
    }.items()
    for language in languages.split()
}
TRAILING_IN = {
    "en": words("Corp Bros Ave Dept Univ Assn App Stat Reg Ct"),
    "la": words("Kal kal Non Id cos coss pl tr pr cet Ian Mart Quint Sext"),
    "tr": words("vb vd yy"),
}

# Cyrillic letters that stand for town, village, house, river, island and the like, before a name.
BEFORE_NAMES = words("г с д р о п м")

# Authors and books as they are cited, which a number follows.
CITED = words("""
    Gen Ex Exod Lev Num Deut Dtn Josh Judg Sam Kgs Chr Ps Prov Eccl Isa Jes Jer Ezek Dan Matt Mt Mk
    Lk Luk Jn Joh Apg Rom Röm Cor Kor Gal Eph Phil Col Kol Thess Tim Heb Hebr Pet Offb Il Od Aen
""")

# A single capital after one of these is a label, not an initial.
LETTERED = words("""
    appendix annex exhibit schedule table figure plate part section type group class vitamin plan
    witness manuscript anhang anlage tafel tabelle teil typ gruppe handschrift annexe anexo
    apéndice appendice allegato bijlage bilaga ek tablo приложение
""")

# These languages write an ordinal as a number and a full stop.
DOTTED_ORDINALS = words("de da no nb nn is fo fi et lv hu cs sk pl sl hr sr bs tr az eu lb")

# Their most usual first words, before which a number is no ordinal.
AFTER_CARDINAL = words("""
    Han Hun Det De Vi Jeg Men Og Så Hän Se Ne Mutta Sitten On Ona Oni Ale Pak Potom Poté Potem Ten
    Az Ez Ő Aztán Majd Bu Şu Ama Sonra Ancak Biz Onlar Ali Zatim Onda Tad Viņš Siis Ta Hann Það
""")

# Ordinary words that sentencex lists as abbreviations.
ORDINARY = words("I me Me no No may May ill miss art Art fed ore OK mich mag Bart mar re via te")

# With a capital, these all but always begin a sentence.
OPENERS = words("""
    The This That These Those There Then Thus Hence He She It We They You His Her Its Our Their My
    But And Yet If In On As At For When While What Why How Now So An Some Such However Nor Your
    Here Who Which Where After Before All Many Most Each Every Both Not To Of By From With Although
    Though Because Since Therefore Moreover Nevertheless Finally Lastly Again Indeed Perhaps Let
    Der Die Das Den Dem Des Ein Eine Einen Einem Dies Diese Dieser Dieses Er Sie Es Wir Ich Du Ihr
    Man Aber Und Doch Denn Dann Da Daher Auch Als Wenn Wie Was Wer Wo Im Am Auf Bei Mit Nach Von
    Zu Nun Nur Hier Dort So Sein Seine Ihre Nicht Noch Für Um Aus Danach Damit Dabei
    Endlich Später Jetzt Alle Allein Also Oder Weil Nachdem Während Durch Über Vor Jede Jeder Solche
    Le La Les Un Une Il Elle Ils Elles Nous Vous Je Ce Cette Ces Mais Et Puis Dans Pour Alors
    El Los Las Pero Él Ella Ma Lui Lei Het Een Hij Zij Maar
    Он Она Оно Они Мы Вы Это Этот Эта Но Потом Затем Однако Когда Если Так На
""")

# A German number before one of these is an ordinal, whatever precedes it.
COUNTED = words("""
    Jahrhundert Jahrhunderts Jahrhunderte Jh Auflage Aufl Ausgabe Band Bd Kapitel Capitel Teil
    Januar Februar März April Mai Juni Juli August September Oktober October November Dezember
""")

# A number after one of these is no ordinal.
LABELS = words("Seite Band Kapitel Capitel Nummer Zeile Vers Paragraph Figur Tafel Heft §") | words(
    "side sivu sivulla strana straně stronie sayfa nummer numero číslo"
)

# No heading or sentence ends in one of these, so a line that does was wrapped.
CONNECTIVES = words("""
    the a an of to in and or with for by from
    der die das den dem des ein eine einen einem einer und oder im am vom zum zur von mit für
    le la les un une de du et
""")

# In English, a question or a cry goes on into `Tom asked`.
SPEECH_VERBS = words("said asked cried replied answered exclaimed shouted whispered inquired")
