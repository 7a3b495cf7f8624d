<?xml version='1.0' encoding='UTF-8'?>
<mets xmlns="http://www.loc.gov/METS/" xmlns:mods="http://www.loc.gov/mods/v3" xmlns:xlink="http://www.w3.org/1999/xlink">
  <dmdSec ID="ISSUE">
    <mdWrap MDTYPE="MODS">
      <xmlData>
        <mods:mods>
          <mods:titleInfo>
            <mods:title>Saltmere Courier</mods:title>
          </mods:titleInfo>
          <mods:originInfo>
            <mods:dateIssued>1887-03-21</mods:dateIssued>
          </mods:originInfo>
          <mods:language>
            <mods:languageTerm type="code">en</mods:languageTerm>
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
      <div ID="ART1" TYPE="ARTICLE" LABEL="THE NEW LIGHT ON GANNET POINT">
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
      <div ID="ART2" TYPE="ARTICLE" LABEL="OPENING OF THE FREE LIBRARY">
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
      <div ID="ART3" TYPE="ARTICLE" LABEL="DESTRUCTIVE FIRE AT A COTTON MILL">
        <div TYPE="HEADING">
          <fptr>
            <area FILEID="FULLTEXT" BETYPE="IDREF" BEGIN="HEAD3"/>
          </fptr>
        </div>
        <div TYPE="BODY">
          <fptr>
            <area FILEID="FULLTEXT" BETYPE="IDREF" BEGIN="BODY3"/>
          </fptr>
        </div>
      </div>
      <div ID="ART4" TYPE="ARTICLE" LABEL="A MEDAL FOR THE COXSWAIN">
        <div TYPE="HEADING">
          <fptr>
            <area FILEID="FULLTEXT" BETYPE="IDREF" BEGIN="HEAD4"/>
          </fptr>
        </div>
        <div TYPE="BODY">
          <fptr>
            <area FILEID="FULLTEXT" BETYPE="IDREF" BEGIN="BODY4"/>
          </fptr>
        </div>
      </div>
    </div>
  </structMap>
</mets>
