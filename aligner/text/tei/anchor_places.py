"""Where an anchor may stand in TEI P5, and where it had better."""

from aligner.text.splitting.word_lists import words

# The elements of a text whose content model has `model.global`.
HOLDERS = words("""
    ab abbr accMat acquisition actor add addName additions addrLine address affiliation age argument
    author authority back bibl biblScope birth bloc body byline camera caption case castGroup
    castItem castList catchwords cell change cit citedRange cl closer collation colloc colophon
    condition corr country custEvent damage date dateline death decoNote def del dictScrap distinct
    distributor district div div1 div2 div3 div4 div5 div6 div7 docAuthor docDate docEdition
    docImprint docTitle edition editor education eg email emph entry entryFree epigraph epilogue
    etym expan explicit extent faith figure filiation finalRubric floatingText floruit foliation
    foreign forename form front fw gen genName geogFeat geogName gloss gram gramGrp group head
    headItem headLabel heraldry hi hom hyph iType imprimatur imprint incipit item l label lang
    layout lbl lem lg licence line list m material measure mentioned metamark mod mood musicNotation
    name nameLink nationality note num number objectName objectType occupation offset opener orgName
    orig origDate origPlace origin orth p per performance persName phr placeName pos postscript
    prologue pron provenance pubPlace publisher q quote rb rdg re ref reg region residence restore
    retrace rhyme role roleDesc roleName rs rubric s said salute secFol secl seg sense series set
    settlement sex sic signatures signed soCalled socecStatus sound source sourceDoc sp spGrp
    speaker stage stamp street stress subc summary supplied support surface surfaceGrp surname
    surplus surrogates syll table tech term text textLang time title titlePage titlePart tns trailer
    u unclear usg view w watermark writing xr zone
""")

# An anchor at the edge of one of these goes outside it. So words stay whole, and a site that shows
# another reading or layer does not lose the anchor.
WRAPPERS = words("""
    w pc m c g choice sic corr orig reg abbr expan am ex app lem rdg rdgGrp subst mod add del
    restore supplied unclear hi emph foreign name persName placeName ruby rb
""")
