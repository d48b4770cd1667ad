<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>On Margins</title></titleStmt>
      <publicationStmt><p>A test file.</p></publicationStmt>
      <sourceDesc><p>Written for the tests.</p></sourceDesc>
    </fileDesc>
  </teiHeader>
  <text xml:lang="en">
    <body>
      <pb n="3"/>
      <div type="chapter" n="1">
        <head>The Empty Edge</head>
        <p>A margin is the part of the page that the printer gives away.<note n="1" place="foot">Paper
          was the largest cost of a book. Wide margins were therefore a boast</note> Readers have
          <emph>never</emph> left it empty. They argue in it, they add up their debts in
          it,<note n="2" place="foot">one ledger of this kind fills a whole psalter.</note> and they
          try out new pens.</p>
        <p>The binder is the enemy of such readers. Each time a book is bound again, his
          <pb n="4"/>knife takes a finger's breadth from every side.<note type="editorial"
          resp="#editor">The manuscript has <hi rend="italic">thumb's</hi> here.</note> What remains
          is half of every word.</p>
      </div>
      <div type="chapter" n="2">
        <head>The Note Moves Down</head>
        <p>In time the comment sank to the foot of the page. The French call it
          <foreign rend="italic">note en bas de page</foreign>, which is at least honest.<ref
          target="#n3">3</ref> It had lost its place beside the sentence. <pb n="5"/>It gained a
          number instead.</p>
        <note xml:id="n3" place="end">The German word is shorter, and means the same.</note>
      </div>
    </body>
  </text>
</TEI>
