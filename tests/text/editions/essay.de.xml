<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>Über Ränder</title></titleStmt>
      <publicationStmt><p>A test file.</p></publicationStmt>
      <sourceDesc><p>Written for the tests.</p></sourceDesc>
    </fileDesc>
  </teiHeader>
  <text xml:lang="de">
    <body>
      <pb n="11"/>
      <div type="chapter" n="1">
        <head>Der leere Rand</head>
        <p>Der Rand ist der Teil der Seite, den der Drucker verschenkt.<note n="1" place="foot">Papier
          war der größte Kostenpunkt eines Buches. Breite Ränder waren daher Prahlerei.</note> Die
          Leser haben ihn <emph>nie</emph> leer gelassen.<note n="2" place="foot" type="translator">Im
          Original steht ein Wortspiel, das sich nicht übersetzen lässt.</note> Sie streiten darin,
          sie rechnen darin ihre Schulden zusammen,<note n="3" place="foot">Eine Rechnung dieser Art
          füllt einen ganzen Psalter.</note> und sie probieren neue Federn aus.</p>
        <pb n="12"/>
        <p>Der Buchbinder ist der Feind solcher Leser. Sooft ein Buch neu gebunden wird, nimmt sein
          Messer von jeder Seite einen Fingerbreit. Übrig bleibt die Hälfte jedes Wortes.</p>
      </div>
      <div type="chapter" n="2">
        <head>Die Anmerkung wandert nach unten</head>
        <p>Mit der Zeit sank der Kommentar an den Fuß der Seite. Die Franzosen nennen ihn
          <foreign rend="italic">note en bas de page</foreign>, was wenigstens ehrlich ist.<note n="4"
          place="foot">Das deutsche Wort ist kürzer und bedeutet dasselbe.</note> Seinen Platz neben
          dem Satz hatte er verloren. <pb n="13"/>Dafür bekam er eine Nummer.</p>
      </div>
    </body>
  </text>
</TEI>
