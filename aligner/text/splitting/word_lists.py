"""The word lists with which sentence and line ends are judged."""


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


# Abbreviations that point at what follows, and so end no sentence. Letter case counts.
LEADING = words("""
    Mr Mrs Ms Messrs Dr Prof St Rev Hon Capt Col Gen Lieut Sr Sra Mme Mlle MM Mgr Sig Hr Hrn Frl
    vgl Vgl cf Cf viz vs bzw resp sog ca z.B d.h i.e e.g bspw insb inkl zit Zit hrsg Hrsg Hg
    übers Übers hl Hl Bd Bde Nr Abb Kap Tab Taf Vol vol Vols vols pp Fig Figs figs chap Chap
    см См ср Ср стр проф акад тов гр ул т.е т.к डॉ प्रो د أ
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

# A German number after one of these is no ordinal.
LABELS = words("Seite Band Kapitel Capitel Nummer Zeile Vers Paragraph Figur Tafel Heft §")

# No heading or sentence ends in one of these, so a line that does was wrapped.
CONNECTIVES = words("""
    the a an of to in and or with for by from
    der die das den dem des ein eine einen einem einer und oder im am vom zum zur von mit für
    le la les un une de du et
""")

# In English, a question or a cry goes on into `Tom asked`.
SPEECH_VERBS = words("said asked cried replied answered exclaimed shouted whispered inquired")
