<?xml version='1.0' encoding='UTF-8'?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">
  <Description>
    <MeasurementUnit>pixel</MeasurementUnit>
  </Description>
  <Layout>
    <Page ID="P1" PHYSICAL_IMG_NR="1" WIDTH="1440" HEIGHT="508">
      <PrintSpace>
        <TextBlock ID="HEAD1" HPOS="190" VPOS="159" WIDTH="337" HEIGHT="23">
          <TextLine HPOS="190" VPOS="159" WIDTH="337" HEIGHT="23">
            <String WC="0.00" CONTENT="Einwerkunrg" HPOS="190" VPOS="160" WIDTH="131" HEIGHT="22"/>
            <String WC="0.97" CONTENT="der" HPOS="329" VPOS="160" WIDTH="38" HEIGHT="17"/>
            <String WC="0.96" CONTENT="neuen" HPOS="373" VPOS="164" WIDTH="68" HEIGHT="13"/>
            <String WC="0.96" CONTENT="Brücke" HPOS="449" VPOS="159" WIDTH="78" HEIGHT="18"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="BODY1" HPOS="36" VPOS="201" WIDTH="650" HEIGHT="266">
          <TextLine HPOS="36" VPOS="201" WIDTH="647" HEIGHT="28">
            <String WC="0.73" CONTENT="Asn" HPOS="36" VPOS="207" WIDTH="36" HEIGHT="18"/>
            <String WC="0.85" CONTENT="vergangenen" HPOS="80" VPOS="210" WIDTH="145" HEIGHT="19"/>
            <String WC="0.96" CONTENT="Sonntag" HPOS="233" VPOS="206" WIDTH="91" HEIGHT="20"/>
            <String WC="0.93" CONTENT="wurde" HPOS="333" VPOS="203" WIDTH="69" HEIGHT="19"/>
            <String WC="0.97" CONTENT="die" HPOS="412" VPOS="203" WIDTH="33" HEIGHT="19"/>
            <String WC="0.97" CONTENT="neue" HPOS="452" VPOS="209" WIDTH="55" HEIGHT="13"/>
            <String WC="0.96" CONTENT="eiserne" HPOS="515" VPOS="207" WIDTH="81" HEIGHT="13"/>
            <String WC="0.94" CONTENT="Brücke" HPOS="604" VPOS="201" WIDTH="79" HEIGHT="18"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="234" WIDTH="646" HEIGHT="25">
            <String WC="0.97" CONTENT="über" HPOS="37" VPOS="240" WIDTH="50" HEIGHT="19"/>
            <String WC="0.97" CONTENT="die" HPOS="103" VPOS="240" WIDTH="33" HEIGHT="18"/>
            <String WC="0.66" CONTENT="lauter" HPOS="154" VPOS="240" WIDTH="68" HEIGHT="18"/>
            <String WC="0.97" CONTENT="dem" HPOS="242" VPOS="239" WIDTH="46" HEIGHT="17"/>
            <String WC="0.93" CONTENT="Verkehr" HPOS="305" VPOS="237" WIDTH="89" HEIGHT="19"/>
            <String WC="0.70" CONTENT="übergoben." HPOS="409" VPOS="236" WIDTH="125" HEIGHT="23"/>
            <String WC="0.81" CONTENT="Die" HPOS="551" VPOS="237" WIDTH="36" HEIGHT="18"/>
            <String WC="0.69" CONTENT="Rrörke" HPOS="605" VPOS="234" WIDTH="78" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="36" VPOS="269" WIDTH="647" HEIGHT="26">
            <String WC="0.96" CONTENT="wurde" HPOS="36" VPOS="275" WIDTH="70" HEIGHT="17"/>
            <String WC="0.96" CONTENT="von" HPOS="122" VPOS="279" WIDTH="38" HEIGHT="13"/>
            <String WC="0.67" CONTENT="dem" HPOS="176" VPOS="273" WIDTH="46" HEIGHT="19"/>
            <String WC="0.70" CONTENT="Ingenieur" HPOS="240" VPOS="274" WIDTH="108" HEIGHT="21"/>
            <String WC="0.93" CONTENT="Konrad" HPOS="363" VPOS="270" WIDTH="78" HEIGHT="19"/>
            <String WC="0.90" CONTENT="Felsenegger" HPOS="459" VPOS="270" WIDTH="132" HEIGHT="23"/>
            <String WC="0.09" CONTENT="=ıbaut" HPOS="610" VPOS="269" WIDTH="73" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="303" WIDTH="649" HEIGHT="26">
            <String WC="0.61" CONTENT="nd" HPOS="37" VPOS="309" WIDTH="40" HEIGHT="17"/>
            <String WC="0.96" CONTENT="hat" HPOS="89" VPOS="307" WIDTH="34" HEIGHT="19"/>
            <String WC="0.95" CONTENT="86" HPOS="132" VPOS="309" WIDTH="27" HEIGHT="17"/>
            <String WC="0.92" CONTENT="000" HPOS="167" VPOS="309" WIDTH="42" HEIGHT="16"/>
            <String WC="0.96" CONTENT="Mark" HPOS="220" VPOS="306" WIDTH="56" HEIGHT="19"/>
            <String WC="0.89" CONTENT="gekostet." HPOS="286" VPOS="306" WIDTH="101" HEIGHT="23"/>
            <String WC="0.97" CONTENT="Zur" HPOS="396" VPOS="306" WIDTH="41" HEIGHT="17"/>
            <String WC="0.93" CONTENT="Probe" HPOS="447" VPOS="305" WIDTH="63" HEIGHT="18"/>
            <String WC="0.96" CONTENT="ließ" HPOS="519" VPOS="303" WIDTH="41" HEIGHT="19"/>
            <String WC="0.97" CONTENT="man" HPOS="570" VPOS="309" WIDTH="46" HEIGHT="13"/>
            <String WC="0.91" CONTENT="zwölf" HPOS="625" VPOS="303" WIDTH="61" HEIGHT="18"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="338" WIDTH="646" HEIGHT="24">
            <String WC="0.96" CONTENT="mit" HPOS="37" VPOS="345" WIDTH="36" HEIGHT="16"/>
            <String WC="0.93" CONTENT="Steinen" HPOS="84" VPOS="343" WIDTH="84" HEIGHT="18"/>
            <String WC="0.91" CONTENT="boladene" HPOS="180" VPOS="340" WIDTH="101" HEIGHT="19"/>
            <String WC="0.94" CONTENT="Wagen" HPOS="292" VPOS="340" WIDTH="73" HEIGHT="22"/>
            <String WC="0.93" CONTENT="gleichzeitig" HPOS="378" VPOS="339" WIDTH="127" HEIGHT="23"/>
            <String WC="0.90" CONTENT="hinüberfahren." HPOS="518" VPOS="338" WIDTH="165" HEIGHT="18"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="372" WIDTH="646" HEIGHT="23">
            <String WC="0.97" CONTENT="Der" HPOS="37" VPOS="376" WIDTH="42" HEIGHT="19"/>
            <String WC="0.93" CONTENT="alte" HPOS="93" VPOS="376" WIDTH="40" HEIGHT="18"/>
            <String WC="0.89" CONTENT="Fährmann," HPOS="149" VPOS="375" WIDTH="117" HEIGHT="19"/>
            <String WC="0.95" CONTENT="weicher" HPOS="285" VPOS="373" WIDTH="87" HEIGHT="19"/>
            <String WC="0.96" CONTENT="vierzig" HPOS="386" VPOS="375" WIDTH="75" HEIGHT="20"/>
            <String WC="0.96" CONTENT="Jahre" HPOS="472" VPOS="372" WIDTH="63" HEIGHT="23"/>
            <String WC="0.85" CONTENT="lang" HPOS="551" VPOS="372" WIDTH="45" HEIGHT="22"/>
            <String WC="0.82" CONTENT="seinen" HPOS="613" VPOS="376" WIDTH="70" HEIGHT="13"/>
          </TextLine>
          <TextLine HPOS="39" VPOS="406" WIDTH="644" HEIGHT="26">
            <String WC="0.91" CONTENT="Dienst" HPOS="39" VPOS="411" WIDTH="70" HEIGHT="18"/>
            <String WC="0.92" CONTENT="gethan" HPOS="132" VPOS="409" WIDTH="77" HEIGHT="23"/>
            <String WC="0.92" CONTENT="hat," HPOS="233" VPOS="409" WIDTH="41" HEIGHT="19"/>
            <String WC="0.42" CONTENT="arhält" HPOS="300" VPOS="408" WIDTH="67" HEIGHT="17"/>
            <String WC="0.48" CONTENT="van" HPOS="391" VPOS="413" WIDTH="37" HEIGHT="12"/>
            <String WC="0.93" CONTENT="der" HPOS="454" VPOS="406" WIDTH="38" HEIGHT="19"/>
            <String WC="0.48" CONTENT="Gemeinde" HPOS="515" VPOS="406" WIDTH="111" HEIGHT="18"/>
            <String WC="0.96" CONTENT="ein" HPOS="651" VPOS="411" WIDTH="32" HEIGHT="13"/>
          </TextLine>
          <TextLine HPOS="39" VPOS="443" WIDTH="131" HEIGHT="24">
            <String WC="0.91" CONTENT="Ruhegehalt." HPOS="39" VPOS="443" WIDTH="131" HEIGHT="24"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="HEAD2" HPOS="900" VPOS="159" WIDTH="361" HEIGHT="24">
          <TextLine HPOS="900" VPOS="159" WIDTH="361" HEIGHT="24">
            <String WC="0.94" CONTENT="Eröffnung" HPOS="900" VPOS="159" WIDTH="109" HEIGHT="24"/>
            <String WC="0.93" CONTENT="der" HPOS="1019" VPOS="160" WIDTH="36" HEIGHT="17"/>
            <String WC="0.91" CONTENT="Uhrmacherschule" HPOS="1065" VPOS="160" WIDTH="196" HEIGHT="19"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="BODY2" HPOS="756" VPOS="203" WIDTH="648" HEIGHT="222">
          <TextLine HPOS="759" VPOS="203" WIDTH="644" HEIGHT="23">
            <String WC="0.90" CONTENT="Dir" HPOS="759" VPOS="206" WIDTH="34" HEIGHT="16"/>
            <String WC="0.93" CONTENT="neue" HPOS="804" VPOS="209" WIDTH="52" HEIGHT="13"/>
            <String WC="0.36" CONTENT="Uhmmscheischule" HPOS="867" VPOS="203" WIDTH="198" HEIGHT="19"/>
            <String WC="0.90" CONTENT="hat" HPOS="1075" VPOS="203" WIDTH="34" HEIGHT="19"/>
            <String WC="0.97" CONTENT="am" HPOS="1119" VPOS="209" WIDTH="32" HEIGHT="13"/>
            <String WC="0.95" CONTENT="Montag" HPOS="1164" VPOS="204" WIDTH="83" HEIGHT="22"/>
            <String WC="0.85" CONTENT="mit" HPOS="1258" VPOS="206" WIDTH="36" HEIGHT="16"/>
            <String WC="0.96" CONTENT="achtzehn" HPOS="1304" VPOS="203" WIDTH="99" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="237" WIDTH="646" HEIGHT="22">
            <String WC="0.75" CONTENT="Senülern" HPOS="757" VPOS="237" WIDTH="99" HEIGHT="19"/>
            <String WC="0.95" CONTENT="ihren" HPOS="869" VPOS="237" WIDTH="57" HEIGHT="19"/>
            <String WC="0.85" CONTENT="Unterricht" HPOS="940" VPOS="237" WIDTH="116" HEIGHT="19"/>
            <String WC="0.13" CONTENT="bestsimen." HPOS="1071" VPOS="239" WIDTH="113" HEIGHT="20"/>
            <String WC="0.97" CONTENT="Zum" HPOS="1199" VPOS="239" WIDTH="49" HEIGHT="17"/>
            <String WC="0.26" CONTENT="Direktor" HPOS="1261" VPOS="238" WIDTH="93" HEIGHT="18"/>
            <String WC="0.96" CONTENT="der" HPOS="1366" VPOS="239" WIDTH="37" HEIGHT="17"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="272" WIDTH="646" HEIGHT="23">
            <String WC="0.96" CONTENT="Schule" HPOS="757" VPOS="272" WIDTH="75" HEIGHT="17"/>
            <String WC="0.96" CONTENT="wurde" HPOS="852" VPOS="272" WIDTH="70" HEIGHT="19"/>
            <String WC="0.53" CONTENT="Herr" HPOS="945" VPOS="273" WIDTH="51" HEIGHT="16"/>
            <String WC="0.91" CONTENT="Albrecht" HPOS="1018" VPOS="272" WIDTH="94" HEIGHT="17"/>
            <String WC="0.81" CONTENT="Zumsteg" HPOS="1134" VPOS="273" WIDTH="96" HEIGHT="22"/>
            <String WC="0.28" CONTENT="emanmnt." HPOS="1251" VPOS="275" WIDTH="93" HEIGHT="16"/>
            <String WC="0.81" CONTENT="Pie" HPOS="1368" VPOS="272" WIDTH="35" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="759" VPOS="305" WIDTH="645" HEIGHT="23">
            <String WC="0.96" CONTENT="Lehrzeit" HPOS="759" VPOS="305" WIDTH="90" HEIGHT="19"/>
            <String WC="0.59" CONTENT="dauert" HPOS="863" VPOS="305" WIDTH="73" HEIGHT="19"/>
            <String WC="0.75" CONTENT="dres" HPOS="952" VPOS="306" WIDTH="43" HEIGHT="18"/>
            <String WC="0.95" CONTENT="Jahre" HPOS="1008" VPOS="305" WIDTH="61" HEIGHT="23"/>
            <String WC="0.93" CONTENT="und" HPOS="1085" VPOS="306" WIDTH="42" HEIGHT="18"/>
            <String WC="0.93" CONTENT="ıst" HPOS="1142" VPOS="308" WIDTH="26" HEIGHT="16"/>
            <String WC="0.97" CONTENT="für" HPOS="1184" VPOS="305" WIDTH="33" HEIGHT="19"/>
            <String WC="0.69" CONTENT="Söhne" HPOS="1231" VPOS="306" WIDTH="67" HEIGHT="18"/>
            <String WC="0.13" CONTENT="iesiger" HPOS="1315" VPOS="309" WIDTH="89" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="339" WIDTH="646" HEIGHT="23">
            <String WC="0.66" CONTENT="Bürger" HPOS="757" VPOS="339" WIDTH="78" HEIGHT="22"/>
            <String WC="0.74" CONTENT="unextgaltlich." HPOS="845" VPOS="339" WIDTH="153" HEIGHT="23"/>
            <String WC="0.93" CONTENT="Die" HPOS="1010" VPOS="341" WIDTH="36" HEIGHT="17"/>
            <String WC="0.21" CONTENT="Westbänke" HPOS="1058" VPOS="339" WIDTH="123" HEIGHT="19"/>
            <String WC="0.93" CONTENT="und" HPOS="1194" VPOS="339" WIDTH="40" HEIGHT="19"/>
            <String WC="0.42" CONTENT="slas" HPOS="1245" VPOS="339" WIDTH="38" HEIGHT="19"/>
            <String WC="0.90" CONTENT="Werkzeug" HPOS="1294" VPOS="339" WIDTH="109" HEIGHT="23"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="374" WIDTH="646" HEIGHT="18">
            <String WC="0.96" CONTENT="sind" HPOS="757" VPOS="375" WIDTH="45" HEIGHT="17"/>
            <String WC="0.97" CONTENT="ein" HPOS="823" VPOS="379" WIDTH="33" HEIGHT="13"/>
            <String WC="0.91" CONTENT="Geschenk" HPOS="877" VPOS="374" WIDTH="107" HEIGHT="18"/>
            <String WC="0.76" CONTENT="Jer" HPOS="1006" VPOS="375" WIDTH="38" HEIGHT="17"/>
            <String WC="0.18" CONTENT="vereinigten" HPOS="1063" VPOS="376" WIDTH="127" HEIGHT="16"/>
            <String WC="0.81" CONTENT="Fabrikanten" HPOS="1214" VPOS="374" WIDTH="130" HEIGHT="18"/>
            <String WC="0.97" CONTENT="des" HPOS="1367" VPOS="374" WIDTH="36" HEIGHT="18"/>
          </TextLine>
          <TextLine HPOS="756" VPOS="408" WIDTH="78" HEIGHT="17">
            <String WC="0.91" CONTENT="Thales." HPOS="756" VPOS="408" WIDTH="78" HEIGHT="17"/>
          </TextLine>
        </TextBlock>
      </PrintSpace>
    </Page>
  </Layout>
</alto>
