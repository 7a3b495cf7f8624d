<?xml version='1.0' encoding='UTF-8'?>
<mets xmlns="http://www.loc.gov/METS/" xmlns:mods="http://www.loc.gov/mods/v3" xmlns:xlink="http://www.w3.org/1999/xlink">
  <dmdSec ID="ISSUE">
    <mdWrap MDTYPE="MODS">
      <xmlData>
        <mods:mods>
          <mods:titleInfo>
            <mods:title>Erlenfurter Bote</mods:title>
          </mods:titleInfo>
          <mods:originInfo>
            <mods:dateIssued>1881-09-17</mods:dateIssued>
          </mods:originInfo>
          <mods:language>
            <mods:languageTerm type="code">de</mods:languageTerm>
          </mods:language>
        </mods:mods>
      </xmlData>
    </mdWrap>
  </dmdSec>
  <fileSec>
    <fileGrp USE="IMAGE">
      <file ID="IMAGE" MIMETYPE="image/png">
        <FLocat LOCTYPE="URL" xlink:href="images/0001.png"/>
      </file>
    </fileGrp>
    <fileGrp USE="FULLTEXT">
      <file ID="FULLTEXT" MIMETYPE="text/xml">
        <FLocat LOCTYPE="URL" xlink:href="alto/0001.xml"/>
      </file>
    </fileGrp>
  </fileSec>
  <structMap TYPE="PHYSICAL">
    <div TYPE="ISSUE">
      <div TYPE="PAGE" ORDER="1">
        <fptr FILEID="IMAGE"/>
        <fptr FILEID="FULLTEXT"/>
      </div>
    </div>
  </structMap>
  <structMap TYPE="LOGICAL">
    <div TYPE="ISSUE" DMDID="ISSUE">
      <div ID="ART1" TYPE="ARTICLE" LABEL="Einweihung der neuen Brücke">
        <div TYPE="HEADING">
          <fptr>
            <area FILEID="FULLTEXT" BETYPE="IDREF" BEGIN="HEAD1"/>
          </fptr>
        </div>
        <div TYPE="BODY">
          <fptr>
            <area FILEID="FULLTEXT" BETYPE="IDREF" BEGIN="BODY1"/>
          </fptr>
        </div>
      </div>
      <div ID="ART2" TYPE="ARTICLE" LABEL="Eröffnung der Uhrmacherschule">
        <div TYPE="HEADING">
          <fptr>
            <area FILEID="FULLTEXT" BETYPE="IDREF" BEGIN="HEAD2"/>
          </fptr>
        </div>
        <div TYPE="BODY">
          <fptr>
            <area FILEID="FULLTEXT" BETYPE="IDREF" BEGIN="BODY2"/>
          </fptr>
        </div>
      </div>
    </div>
  </structMap>
</mets>
