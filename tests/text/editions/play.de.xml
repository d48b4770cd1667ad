<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>Die Fähre</title></titleStmt>
      <publicationStmt><p>A test file.</p></publicationStmt>
      <sourceDesc><p>Written for the tests.</p></sourceDesc>
    </fileDesc>
  </teiHeader>
  <text xml:lang="de">
    <body>
      <div type="act" n="1">
        <head>Erster Aufzug</head>
        <div type="scene" n="1">
          <head>Erste Szene</head>
          <stage>Ein Flussufer in der Dämmerung. Der Fährmann und die Witwe treten auf.</stage>
          <sp>
            <speaker>Witwe</speaker>
            <l>Ist dies das Boot, das zu der Stadt hinüberfährt?</l>
          </sp>
          <sp>
            <speaker>Fährmann</speaker>
            <l>Es war's, bis heute Mittag stieg der Fluss.</l>
            <l>Kein Ruder tauch ich heut Nacht in die Flut.</l>
          </sp>
          <sp>
            <speaker>Witwe</speaker>
            <l>Mein Sohn steht vor Gericht, sobald es tagt,</l>
            <l n="5">Und ich <emph>allein</emph> kann schwören, er war daheim.</l>
            <l part="I">Habt Ihr einen Sohn?</l>
          </sp>
          <sp>
            <speaker>Fährmann</speaker>
            <l part="F">Ich hatte. Der Fluss weiß es.</l>
          </sp>
          <stage>Er bindet das Boot los. Beide ab.</stage>
        </div>
        <div type="scene" n="2">
          <head>Zweite Szene</head>
          <stage>Auf dem Fluss. Donner.</stage>
          <sp>
            <speaker>Fährmann</speaker>
            <l>Sitzt tief und haltet die Laterne links.</l>
            <l>Könnt Ihr schwimmen?</l>
          </sp>
          <sp>
            <speaker>Witwe</speaker>
            <l>Ja.</l>
            <l><stage>Beiseite.</stage> Das ist die erste Lüge dieser Nacht.</l>
          </sp>
          <sp>
            <speaker>Fährmann</speaker>
            <l n="5">Und saß er wirklich jenen Tag an Eurem Herd?</l>
          </sp>
          <sp>
            <speaker>Witwe</speaker>
            <l>Ja.</l>
          </sp>
        </div>
      </div>
      <div type="act" n="2">
        <head>Zweiter Aufzug</head>
        <div type="scene" n="1">
          <head>Erste Szene</head>
          <stage>Ein Gerichtssaal. Morgen. Der Richter und die Witwe in nassen Kleidern.</stage>
          <sp>
            <speaker>Richter</speaker>
            <l>Wer setzte Euch über, da kein Boot mehr fuhr?</l>
          </sp>
          <sp>
            <speaker>Witwe</speaker>
            <l>Ein Mann, der nur ein wahres Wort als Lohn verlangte.</l>
            <l>Sein Boot liegt nun zerschlagen an dem Wehr.</l>
            <l>Ich schuld es noch und will es hier bezahlen:</l>
            <l n="5">Mein Sohn war <emph>nicht</emph> daheim.</l>
          </sp>
          <stage>Stille. Der Vorhang fällt.</stage>
        </div>
      </div>
    </body>
  </text>
</TEI>
