<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>Der Obstgarten: Entwurf</title></titleStmt>
      <publicationStmt><p>A sample for aligner, under its licence.</p></publicationStmt>
      <sourceDesc>
        <listWit>
          <witness xml:id="H">An imagined manuscript</witness>
          <witness xml:id="T">An imagined typescript</witness>
        </listWit>
      </sourceDesc>
    </fileDesc>
  </teiHeader>
  <text xml:lang="de">
    <body>
      <head xml:id="h1">Der Obstgarten</head>
      <p xml:id="p1">Wer einen <subst><del>Apfelbaum</del><add>Birnbaum</add></subst> pflanzt,
        arbeitet für Leute, die er nicht kennt. Die erste gute Ernte kommt nach
        <app><lem wit="#H">zwölf</lem><rdg wit="#T">zwanzig</rdg></app> Jahren.<note
        xml:id="n1">Am Rand steht ein Fragezeichen.</note> Bis dahin verlangt der Baum nichts als
        Wasser und <choice><sic>Gedult</sic><corr>Geduld</corr></choice>.</p>
      <p xml:id="p2">Hinter unserem Haus stehen sieben Bäume aus dem 19. Jahrhundert. Niemand weiß
        mehr, wie die Sorten heißen. <del>Ich habe auch nie danach gefragt.</del> Im Sep-<lb/>tember
        liegen die Früchte im Gras, und die Wespen sind betrunken. Die Leiter hat mein Onkel
        <pb n="2"/>im Krieg gegen ein Fahrrad getauscht.</p>
      <p xml:id="p3">Ein Garten ist ein Brief ohne Anschrift. Wir antworten, indem wir nachpflanzen.</p>
    </body>
  </text>
</TEI>
