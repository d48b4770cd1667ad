<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>The Ferry</title></titleStmt>
      <publicationStmt><p>A test file.</p></publicationStmt>
      <sourceDesc><p>Written for the tests.</p></sourceDesc>
    </fileDesc>
  </teiHeader>
  <text xml:lang="en">
    <body>
      <div type="act" n="1">
        <head>Act I</head>
        <div type="scene" n="1">
          <head>Scene 1</head>
          <stage>A river bank at dusk. Enter the Ferryman and the Widow.</stage>
          <sp>
            <speaker>Widow</speaker>
            <l>Is this the boat that crosses to the town?</l>
          </sp>
          <sp>
            <speaker>Ferryman</speaker>
            <l>It was, until the river rose at noon.</l>
            <l>No oar of mine shall touch the flood tonight.</l>
          </sp>
          <sp>
            <speaker>Widow</speaker>
            <l>My son is to be tried at break of day,</l>
            <l n="5">And I <emph>alone</emph> can swear he was at home.</l>
            <l part="I">You have a son?</l>
          </sp>
          <sp>
            <speaker>Ferryman</speaker>
            <l part="F">I had. The river knows.</l>
          </sp>
          <stage>He unties the boat. Exeunt.</stage>
        </div>
        <div type="scene" n="2">
          <head>Scene 2</head>
          <stage>On the river. Thunder.</stage>
          <sp>
            <speaker>Ferryman</speaker>
            <l>Sit low, and hold the lantern to the left.</l>
            <l>The old mill's weir lies somewhere in the dark.</l>
            <l>Can you swim?</l>
          </sp>
          <sp>
            <speaker>Widow</speaker>
            <l>Yes.</l>
            <l n="5"><stage>Aside.</stage> That is the first lie I shall tell tonight.</l>
          </sp>
          <sp>
            <speaker>Ferryman</speaker>
            <l>And was he truly by your fire that day?</l>
          </sp>
          <sp>
            <speaker>Widow</speaker>
            <l>Yes.</l>
          </sp>
        </div>
      </div>
      <div type="act" n="2">
        <head>Act II</head>
        <div type="scene" n="1">
          <head>Scene 1</head>
          <stage>A court room. Morning. The Judge, and the Widow in wet clothes.</stage>
          <sp>
            <speaker>Judge</speaker>
            <l>Who brought you over, when no boat could cross?</l>
          </sp>
          <sp>
            <speaker>Widow</speaker>
            <l>A man who asked no fare but one true word.</l>
            <l>I owe it still, and I will pay it here:</l>
            <l>My son was <emph>not</emph> at home.</l>
          </sp>
          <stage>Silence. The curtain falls.</stage>
        </div>
      </div>
    </body>
  </text>
</TEI>
