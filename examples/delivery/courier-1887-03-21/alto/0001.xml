<?xml version='1.0' encoding='UTF-8'?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">
  <Description>
    <MeasurementUnit>pixel</MeasurementUnit>
  </Description>
  <Layout>
    <Page ID="P1" PHYSICAL_IMG_NR="1" WIDTH="1440" HEIGHT="896">
      <PrintSpace>
        <TextBlock ID="HEAD1" HPOS="120" VPOS="156" WIDTH="480" HEIGHT="21">
          <TextLine HPOS="120" VPOS="156" WIDTH="480" HEIGHT="21">
            <String WC="0.93" CONTENT="THE" HPOS="120" VPOS="156" WIDTH="55" HEIGHT="21"/>
            <String WC="0.81" CONTENT="SEW" HPOS="185" VPOS="156" WIDTH="61" HEIGHT="20"/>
            <String WC="0.96" CONTENT="LIGHT" HPOS="259" VPOS="156" WIDTH="82" HEIGHT="21"/>
            <String WC="0.87" CONTENT="GN" HPOS="351" VPOS="156" WIDTH="34" HEIGHT="21"/>
            <String WC="0.87" CONTENT="GANNET" HPOS="395" VPOS="156" WIDTH="113" HEIGHT="21"/>
            <String WC="0.24" CONTENT="POUT" HPOS="519" VPOS="156" WIDTH="81" HEIGHT="21"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="BODY1" HPOS="37" VPOS="200" WIDTH="646" HEIGHT="264">
          <TextLine HPOS="37" VPOS="200" WIDTH="646" HEIGHT="25">
            <String WC="0.96" CONTENT="The" HPOS="37" VPOS="200" WIDTH="43" HEIGHT="20"/>
            <String WC="0.93" CONTENT="new" HPOS="90" VPOS="207" WIDTH="45" HEIGHT="15"/>
            <String WC="0.00" CONTENT="ti¢htheuse" HPOS="147" VPOS="200" WIDTH="114" HEIGHT="25"/>
            <String WC="0.93" CONTENT="on" HPOS="272" VPOS="207" WIDTH="24" HEIGHT="13"/>
            <String WC="0.89" CONTENT="Gannet" HPOS="309" VPOS="201" WIDTH="77" HEIGHT="19"/>
            <String WC="0.97" CONTENT="Point" HPOS="401" VPOS="200" WIDTH="54" HEIGHT="20"/>
            <String WC="0.95" CONTENT="was" HPOS="468" VPOS="207" WIDTH="42" HEIGHT="13"/>
            <String WC="0.91" CONTENT="he" HPOS="521" VPOS="200" WIDTH="20" HEIGHT="20"/>
            <String WC="0.96" CONTENT="for" HPOS="554" VPOS="202" WIDTH="30" HEIGHT="20"/>
            <String WC="0.95" CONTENT="the" HPOS="595" VPOS="200" WIDTH="35" HEIGHT="20"/>
            <String WC="0.44" CONTENT="firs" HPOS="640" VPOS="200" WIDTH="43" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="234" WIDTH="646" HEIGHT="26">
            <String WC="0.38" CONTENT="firme" HPOS="37" VPOS="236" WIDTH="48" HEIGHT="19"/>
            <String WC="0.93" CONTENT="on" HPOS="100" VPOS="242" WIDTH="25" HEIGHT="13"/>
            <String WC="0.93" CONTENT="Saturday" HPOS="143" VPOS="234" WIDTH="99" HEIGHT="26"/>
            <String WC="0.73" CONTENT="eveuing." HPOS="259" VPOS="236" WIDTH="90" HEIGHT="23"/>
            <String WC="0.90" CONTENT="in" HPOS="368" VPOS="236" WIDTH="17" HEIGHT="19"/>
            <String WC="0.90" CONTENT="the" HPOS="404" VPOS="234" WIDTH="33" HEIGHT="21"/>
            <String WC="0.96" CONTENT="presence" HPOS="454" VPOS="242" WIDTH="94" HEIGHT="18"/>
            <String WC="0.93" CONTENT="of" HPOS="564" VPOS="236" WIDTH="22" HEIGHT="19"/>
            <String WC="0.70" CONTENT="@" HPOS="601" VPOS="242" WIDTH="10" HEIGHT="13"/>
            <String WC="0.29" CONTENT="tare." HPOS="628" VPOS="236" WIDTH="55" HEIGHT="24"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="267" WIDTH="644" HEIGHT="28">
            <String WC="0.79" CONTENT="company." HPOS="37" VPOS="275" WIDTH="103" HEIGHT="18"/>
            <String WC="0.96" CONTENT="The" HPOS="163" VPOS="267" WIDTH="42" HEIGHT="22"/>
            <String WC="0.92" CONTENT="tower" HPOS="226" VPOS="273" WIDTH="58" HEIGHT="16"/>
            <String WC="0.95" CONTENT="was" HPOS="309" VPOS="275" WIDTH="40" HEIGHT="14"/>
            <String WC="0.93" CONTENT="designed" HPOS="369" VPOS="269" WIDTH="96" HEIGHT="26"/>
            <String WC="0.93" CONTENT="by" HPOS="488" VPOS="270" WIDTH="24" HEIGHT="25"/>
            <String WC="0.85" CONTENT="Mr." HPOS="534" VPOS="269" WIDTH="36" HEIGHT="20"/>
            <String WC="0.51" CONTENT="Edmird" HPOS="592" VPOS="269" WIDTH="89" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="39" VPOS="302" WIDTH="644" HEIGHT="26">
            <String WC="0.78" CONTENT="Harrowgate." HPOS="39" VPOS="302" WIDTH="137" HEIGHT="26"/>
            <String WC="0.97" CONTENT="and" HPOS="190" VPOS="303" WIDTH="39" HEIGHT="19"/>
            <String WC="0.64" CONTENT="stands" HPOS="243" VPOS="302" WIDTH="71" HEIGHT="21"/>
            <String WC="0.96" CONTENT="112" HPOS="329" VPOS="303" WIDTH="40" HEIGHT="20"/>
            <String WC="0.96" CONTENT="feet" HPOS="383" VPOS="303" WIDTH="39" HEIGHT="20"/>
            <String WC="0.96" CONTENT="above" HPOS="436" VPOS="303" WIDTH="61" HEIGHT="19"/>
            <String WC="0.96" CONTENT="high" HPOS="511" VPOS="302" WIDTH="47" HEIGHT="26"/>
            <String WC="0.81" CONTENT="water," HPOS="572" VPOS="307" WIDTH="69" HEIGHT="16"/>
            <String WC="0.55" CONTENT="Tia" HPOS="655" VPOS="303" WIDTH="28" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="336" WIDTH="646" HEIGHT="26">
            <String WC="0.96" CONTENT="lamp" HPOS="37" VPOS="336" WIDTH="53" HEIGHT="26"/>
            <String WC="0.93" CONTENT="burns" HPOS="99" VPOS="336" WIDTH="61" HEIGHT="20"/>
            <String WC="0.91" CONTENT="colza" HPOS="170" VPOS="336" WIDTH="55" HEIGHT="20"/>
            <String WC="0.94" CONTENT="oil," HPOS="235" VPOS="338" WIDTH="33" HEIGHT="20"/>
            <String WC="0.97" CONTENT="and" HPOS="278" VPOS="336" WIDTH="38" HEIGHT="20"/>
            <String WC="0.96" CONTENT="may" HPOS="328" VPOS="343" WIDTH="43" HEIGHT="19"/>
            <String WC="0.97" CONTENT="be" HPOS="382" VPOS="336" WIDTH="23" HEIGHT="20"/>
            <String WC="0.93" CONTENT="seen" HPOS="415" VPOS="343" WIDTH="47" HEIGHT="13"/>
            <String WC="0.93" CONTENT="in" HPOS="472" VPOS="339" WIDTH="19" HEIGHT="17"/>
            <String WC="0.91" CONTENT="clear" HPOS="502" VPOS="336" WIDTH="54" HEIGHT="20"/>
            <String WC="0.96" CONTENT="weather" HPOS="565" VPOS="336" WIDTH="88" HEIGHT="22"/>
            <String WC="0.96" CONTENT="at" HPOS="663" VPOS="342" WIDTH="20" HEIGHT="14"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="370" WIDTH="646" HEIGHT="26">
            <String WC="0.53" CONTENT="«" HPOS="37" VPOS="378" WIDTH="10" HEIGHT="11"/>
            <String WC="0.95" CONTENT="distance" HPOS="60" VPOS="370" WIDTH="89" HEIGHT="21"/>
            <String WC="0.89" CONTENT="of" HPOS="160" VPOS="372" WIDTH="19" HEIGHT="19"/>
            <String WC="0.86" CONTENT="vighteen" HPOS="193" VPOS="370" WIDTH="92" HEIGHT="26"/>
            <String WC="0.95" CONTENT="miles." HPOS="298" VPOS="370" WIDTH="61" HEIGHT="21"/>
            <String WC="0.95" CONTENT="The" HPOS="372" VPOS="370" WIDTH="43" HEIGHT="21"/>
            <String WC="0.96" CONTENT="fishermen" HPOS="426" VPOS="370" WIDTH="107" HEIGHT="21"/>
            <String WC="0.96" CONTENT="of" HPOS="544" VPOS="372" WIDTH="23" HEIGHT="19"/>
            <String WC="0.97" CONTENT="the" HPOS="577" VPOS="370" WIDTH="33" HEIGHT="21"/>
            <String WC="0.77" CONTENT="town." HPOS="621" VPOS="375" WIDTH="62" HEIGHT="16"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="405" WIDTH="646" HEIGHT="26">
            <String WC="0.82" CONTENT="who" HPOS="37" VPOS="405" WIDTH="45" HEIGHT="20"/>
            <String WC="0.93" CONTENT="have" HPOS="102" VPOS="405" WIDTH="48" HEIGHT="20"/>
            <String WC="0.82" CONTENT="petitioned" HPOS="170" VPOS="405" WIDTH="108" HEIGHT="26"/>
            <String WC="0.93" CONTENT="for" HPOS="298" VPOS="405" WIDTH="31" HEIGHT="20"/>
            <String WC="0.87" CONTENT="a" HPOS="348" VPOS="412" WIDTH="10" HEIGHT="12"/>
            <String WC="0.00" CONTENT="lyrht" HPOS="379" VPOS="405" WIDTH="48" HEIGHT="26"/>
            <String WC="0.96" CONTENT="these" HPOS="448" VPOS="405" WIDTH="56" HEIGHT="20"/>
            <String WC="0.31" CONTENT="twenty" HPOS="524" VPOS="409" WIDTH="74" HEIGHT="22"/>
            <String WC="0.84" CONTENT="years." HPOS="617" VPOS="412" WIDTH="66" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="438" WIDTH="491" HEIGHT="26">
            <String WC="0.96" CONTENT="afterwards" HPOS="37" VPOS="438" WIDTH="119" HEIGHT="20"/>
            <String WC="0.94" CONTENT="kindled" HPOS="166" VPOS="438" WIDTH="77" HEIGHT="21"/>
            <String WC="0.94" CONTENT="a" HPOS="253" VPOS="446" WIDTH="11" HEIGHT="12"/>
            <String WC="0.93" CONTENT="bonfire" HPOS="272" VPOS="438" WIDTH="76" HEIGHT="21"/>
            <String WC="0.00" CONTENT="ujot" HPOS="358" VPOS="445" WIDTH="50" HEIGHT="19"/>
            <String WC="0.92" CONTENT="the" HPOS="419" VPOS="439" WIDTH="32" HEIGHT="19"/>
            <String WC="0.90" CONTENT="sands." HPOS="461" VPOS="438" WIDTH="67" HEIGHT="21"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="HEAD2" HPOS="140" VPOS="542" WIDTH="434" HEIGHT="25">
          <TextLine HPOS="140" VPOS="542" WIDTH="434" HEIGHT="25">
            <String WC="0.96" CONTENT="OPENING" HPOS="140" VPOS="545" WIDTH="121" HEIGHT="22"/>
            <String WC="0.96" CONTENT="OF" HPOS="270" VPOS="545" WIDTH="35" HEIGHT="20"/>
            <String WC="0.97" CONTENT="THE" HPOS="313" VPOS="544" WIDTH="55" HEIGHT="21"/>
            <String WC="0.96" CONTENT="FREE" HPOS="378" VPOS="544" WIDTH="70" HEIGHT="20"/>
            <String WC="0.92" CONTENT="LIBRARY" HPOS="459" VPOS="542" WIDTH="115" HEIGHT="22"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="BODY2" HPOS="36" VPOS="585" WIDTH="650" HEIGHT="271">
          <TextLine HPOS="36" VPOS="585" WIDTH="645" HEIGHT="30">
            <String WC="0.96" CONTENT="The" HPOS="36" VPOS="591" WIDTH="43" HEIGHT="22"/>
            <String WC="0.96" CONTENT="Free" HPOS="97" VPOS="591" WIDTH="51" HEIGHT="20"/>
            <String WC="0.96" CONTENT="Library" HPOS="165" VPOS="591" WIDTH="83" HEIGHT="24"/>
            <String WC="0.96" CONTENT="in" HPOS="266" VPOS="591" WIDTH="19" HEIGHT="19"/>
            <String WC="0.96" CONTENT="Chandler" HPOS="302" VPOS="588" WIDTH="100" HEIGHT="20"/>
            <String WC="0.93" CONTENT="Street" HPOS="421" VPOS="588" WIDTH="66" HEIGHT="20"/>
            <String WC="0.93" CONTENT="was" HPOS="504" VPOS="594" WIDTH="40" HEIGHT="13"/>
            <String WC="0.86" CONTENT="opened" HPOS="562" VPOS="585" WIDTH="77" HEIGHT="25"/>
            <String WC="0.94" CONTENT="on" HPOS="657" VPOS="592" WIDTH="24" HEIGHT="13"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="620" WIDTH="646" HEIGHT="30">
            <String WC="0.72" CONTENT="Wednesday" HPOS="37" VPOS="625" WIDTH="125" HEIGHT="25"/>
            <String WC="0.96" CONTENT="by" HPOS="176" VPOS="624" WIDTH="26" HEIGHT="26"/>
            <String WC="0.95" CONTENT="Lady" HPOS="218" VPOS="624" WIDTH="54" HEIGHT="26"/>
            <String WC="0.18" CONTENT="Honora" HPOS="288" VPOS="622" WIDTH="87" HEIGHT="22"/>
            <String WC="0.79" CONTENT="Thistlewood." HPOS="391" VPOS="621" WIDTH="140" HEIGHT="22"/>
            <String WC="0.92" CONTENT="The" HPOS="548" VPOS="620" WIDTH="42" HEIGHT="21"/>
            <String WC="0.35" CONTENT="sbeives" HPOS="604" VPOS="620" WIDTH="79" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="36" VPOS="655" WIDTH="645" HEIGHT="29">
            <String WC="0.96" CONTENT="already" HPOS="36" VPOS="660" WIDTH="81" HEIGHT="24"/>
            <String WC="0.94" CONTENT="hold" HPOS="132" VPOS="658" WIDTH="44" HEIGHT="21"/>
            <String WC="0.96" CONTENT="4,200" HPOS="193" VPOS="658" WIDTH="65" HEIGHT="22"/>
            <String WC="0.09" CONTENT="volumes," HPOS="272" VPOS="657" WIDTH="96" HEIGHT="20"/>
            <String WC="0.97" CONTENT="of" HPOS="382" VPOS="655" WIDTH="22" HEIGHT="22"/>
            <String WC="0.89" CONTENT="whieh" HPOS="418" VPOS="657" WIDTH="63" HEIGHT="19"/>
            <String WC="0.96" CONTENT="the" HPOS="497" VPOS="655" WIDTH="33" HEIGHT="21"/>
            <String WC="0.00" CONTENT="greater" HPOS="545" VPOS="660" WIDTH="79" HEIGHT="20"/>
            <String WC="0.96" CONTENT="part" HPOS="640" VPOS="658" WIDTH="41" HEIGHT="22"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="687" WIDTH="646" HEIGHT="32">
            <String WC="0.92" CONTENT="were" HPOS="37" VPOS="700" WIDTH="52" HEIGHT="14"/>
            <String WC="0.91" CONTENT="beqneathed" HPOS="102" VPOS="693" WIDTH="123" HEIGHT="26"/>
            <String WC="0.97" CONTENT="by" HPOS="238" VPOS="693" WIDTH="24" HEIGHT="24"/>
            <String WC="0.92" CONTENT="a" HPOS="275" VPOS="698" WIDTH="11" HEIGHT="13"/>
            <String WC="0.92" CONTENT="retired" HPOS="299" VPOS="690" WIDTH="72" HEIGHT="21"/>
            <String WC="0.69" CONTENT="surgeon" HPOS="383" VPOS="697" WIDTH="87" HEIGHT="19"/>
            <String WC="0.63" CONTENT="ot" HPOS="482" VPOS="691" WIDTH="22" HEIGHT="18"/>
            <String WC="0.91" CONTENT="thix" HPOS="515" VPOS="688" WIDTH="39" HEIGHT="21"/>
            <String WC="0.58" CONTENT="town." HPOS="567" VPOS="694" WIDTH="60" HEIGHT="15"/>
            <String WC="0.95" CONTENT="The" HPOS="640" VPOS="687" WIDTH="43" HEIGHT="21"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="723" WIDTH="646" HEIGHT="30">
            <String WC="0.91" CONTENT="reading" HPOS="37" VPOS="727" WIDTH="83" HEIGHT="26"/>
            <String WC="0.96" CONTENT="room" HPOS="133" VPOS="733" WIDTH="55" HEIGHT="14"/>
            <String WC="0.72" CONTENT="is" HPOS="203" VPOS="728" WIDTH="15" HEIGHT="18"/>
            <String WC="0.97" CONTENT="lighted" HPOS="233" VPOS="724" WIDTH="73" HEIGHT="27"/>
            <String WC="0.97" CONTENT="by" HPOS="322" VPOS="724" WIDTH="24" HEIGHT="26"/>
            <String WC="0.88" CONTENT="yas." HPOS="359" VPOS="731" WIDTH="45" HEIGHT="19"/>
            <String WC="0.91" CONTENT="and" HPOS="416" VPOS="724" WIDTH="39" HEIGHT="20"/>
            <String WC="0.81" CONTENT="woll" HPOS="471" VPOS="723" WIDTH="37" HEIGHT="20"/>
            <String WC="0.96" CONTENT="be" HPOS="524" VPOS="723" WIDTH="23" HEIGHT="20"/>
            <String WC="0.00" CONTENT="pen" HPOS="560" VPOS="730" WIDTH="50" HEIGHT="19"/>
            <String WC="0.91" CONTENT="every" HPOS="624" VPOS="728" WIDTH="59" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="757" WIDTH="646" HEIGHT="30">
            <String WC="0.93" CONTENT="day" HPOS="37" VPOS="761" WIDTH="38" HEIGHT="26"/>
            <String WC="0.87" CONTENT="but" HPOS="103" VPOS="761" WIDTH="34" HEIGHT="21"/>
            <String WC="0.86" CONTENT="Sunday" HPOS="167" VPOS="760" WIDTH="81" HEIGHT="24"/>
            <String WC="0.85" CONTENT="until" HPOS="276" VPOS="758" WIDTH="50" HEIGHT="22"/>
            <String WC="0.63" CONTENT="nine" HPOS="355" VPOS="760" WIDTH="44" HEIGHT="19"/>
            <String WC="0.03" CONTENT="o'rock." HPOS="427" VPOS="758" WIDTH="80" HEIGHT="19"/>
            <String WC="0.39" CONTENT="Miss" HPOS="538" VPOS="757" WIDTH="48" HEIGHT="20"/>
            <String WC="0.66" CONTENT="Aguer" HPOS="616" VPOS="757" WIDTH="67" HEIGHT="25"/>
          </TextLine>
          <TextLine HPOS="39" VPOS="790" WIDTH="647" HEIGHT="29">
            <String WC="0.91" CONTENT="Fairbrother" HPOS="39" VPOS="796" WIDTH="127" HEIGHT="20"/>
            <String WC="0.87" CONTENT="has" HPOS="179" VPOS="794" WIDTH="37" HEIGHT="20"/>
            <String WC="0.97" CONTENT="been" HPOS="229" VPOS="794" WIDTH="49" HEIGHT="19"/>
            <String WC="0.93" CONTENT="appointed" HPOS="292" VPOS="791" WIDTH="106" HEIGHT="28"/>
            <String WC="0.47" CONTENT="libraviun." HPOS="412" VPOS="791" WIDTH="99" HEIGHT="21"/>
            <String WC="0.93" CONTENT="at" HPOS="525" VPOS="796" WIDTH="20" HEIGHT="14"/>
            <String WC="0.38" CONTENT="a" HPOS="560" VPOS="797" WIDTH="11" HEIGHT="13"/>
            <String WC="0.84" CONTENT="salary" HPOS="584" VPOS="791" WIDTH="66" HEIGHT="25"/>
            <String WC="0.88" CONTENT="of" HPOS="666" VPOS="790" WIDTH="20" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="39" VPOS="829" WIDTH="220" HEIGHT="27">
            <String WC="0.68" CONTENT="sixty" HPOS="39" VPOS="830" WIDTH="53" HEIGHT="26"/>
            <String WC="0.97" CONTENT="pounds" HPOS="100" VPOS="829" WIDTH="78" HEIGHT="27"/>
            <String WC="0.94" CONTENT="a" HPOS="186" VPOS="836" WIDTH="10" HEIGHT="13"/>
            <String WC="0.92" CONTENT="year." HPOS="207" VPOS="834" WIDTH="52" HEIGHT="19"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="HEAD3" HPOS="816" VPOS="154" WIDTH="527" HEIGHT="25">
          <TextLine HPOS="816" VPOS="154" WIDTH="527" HEIGHT="25">
            <String WC="0.63" CONTENT="DESTRUCTIVE" HPOS="816" VPOS="157" WIDTH="192" HEIGHT="22"/>
            <String WC="0.95" CONTENT="FIRE" HPOS="1019" VPOS="156" WIDTH="60" HEIGHT="21"/>
            <String WC="0.95" CONTENT="AT" HPOS="1089" VPOS="156" WIDTH="33" HEIGHT="21"/>
            <String WC="0.82" CONTENT="A" HPOS="1135" VPOS="157" WIDTH="16" HEIGHT="19"/>
            <String WC="0.82" CONTENT="COTTON" HPOS="1161" VPOS="156" WIDTH="106" HEIGHT="20"/>
            <String WC="0.77" CONTENT="MILL" HPOS="1278" VPOS="154" WIDTH="65" HEIGHT="22"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="BODY3" HPOS="756" VPOS="200" WIDTH="648" HEIGHT="261">
          <TextLine HPOS="757" VPOS="200" WIDTH="646" HEIGHT="27">
            <String WC="0.97" CONTENT="Shortly" HPOS="757" VPOS="202" WIDTH="80" HEIGHT="25"/>
            <String WC="0.96" CONTENT="before" HPOS="847" VPOS="202" WIDTH="69" HEIGHT="20"/>
            <String WC="0.96" CONTENT="midnight" HPOS="926" VPOS="202" WIDTH="96" HEIGHT="25"/>
            <String WC="0.93" CONTENT="on" HPOS="1033" VPOS="207" WIDTH="26" HEIGHT="13"/>
            <String WC="0.92" CONTENT="Thureday" HPOS="1069" VPOS="200" WIDTH="106" HEIGHT="26"/>
            <String WC="0.78" CONTENT="dames" HPOS="1185" VPOS="200" WIDTH="69" HEIGHT="20"/>
            <String WC="0.97" CONTENT="were" HPOS="1264" VPOS="206" WIDTH="52" HEIGHT="13"/>
            <String WC="0.96" CONTENT="seen" HPOS="1325" VPOS="206" WIDTH="48" HEIGHT="13"/>
            <String WC="0.83" CONTENT="to" HPOS="1383" VPOS="203" WIDTH="20" HEIGHT="16"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="233" WIDTH="646" HEIGHT="29">
            <String WC="0.96" CONTENT="issue" HPOS="757" VPOS="237" WIDTH="53" HEIGHT="19"/>
            <String WC="0.96" CONTENT="from" HPOS="819" VPOS="236" WIDTH="51" HEIGHT="20"/>
            <String WC="0.96" CONTENT="the" HPOS="880" VPOS="236" WIDTH="33" HEIGHT="20"/>
            <String WC="0.97" CONTENT="upper" HPOS="922" VPOS="242" WIDTH="61" HEIGHT="20"/>
            <String WC="0.97" CONTENT="storey" HPOS="992" VPOS="239" WIDTH="67" HEIGHT="21"/>
            <String WC="0.97" CONTENT="of" HPOS="1069" VPOS="234" WIDTH="22" HEIGHT="21"/>
            <String WC="0.97" CONTENT="the" HPOS="1098" VPOS="234" WIDTH="34" HEIGHT="21"/>
            <String WC="0.93" CONTENT="Albury" HPOS="1142" VPOS="233" WIDTH="75" HEIGHT="26"/>
            <String WC="0.10" CONTENT="corton" HPOS="1227" VPOS="237" WIDTH="67" HEIGHT="16"/>
            <String WC="0.93" CONTENT="mul." HPOS="1304" VPOS="233" WIDTH="46" HEIGHT="20"/>
            <String WC="0.96" CONTENT="The" HPOS="1360" VPOS="233" WIDTH="43" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="267" WIDTH="646" HEIGHT="26">
            <String WC="0.97" CONTENT="fire" HPOS="757" VPOS="270" WIDTH="35" HEIGHT="20"/>
            <String WC="0.97" CONTENT="at" HPOS="800" VPOS="275" WIDTH="20" HEIGHT="15"/>
            <String WC="0.93" CONTENT="the" HPOS="830" VPOS="270" WIDTH="35" HEIGHT="20"/>
            <String WC="0.80" CONTENT="inill" HPOS="874" VPOS="270" WIDTH="39" HEIGHT="20"/>
            <String WC="0.97" CONTENT="was" HPOS="922" VPOS="276" WIDTH="43" HEIGHT="13"/>
            <String WC="0.96" CONTENT="caused" HPOS="973" VPOS="269" WIDTH="73" HEIGHT="20"/>
            <String WC="0.97" CONTENT="by" HPOS="1056" VPOS="269" WIDTH="25" HEIGHT="24"/>
            <String WC="0.89" CONTENT="an" HPOS="1091" VPOS="276" WIDTH="24" HEIGHT="13"/>
            <String WC="0.58" CONTENT="overturi.ed" HPOS="1126" VPOS="267" WIDTH="118" HEIGHT="22"/>
            <String WC="0.55" CONTENT="lantern" HPOS="1254" VPOS="267" WIDTH="76" HEIGHT="21"/>
            <String WC="0.96" CONTENT="in" HPOS="1341" VPOS="269" WIDTH="18" HEIGHT="19"/>
            <String WC="0.96" CONTENT="the" HPOS="1370" VPOS="267" WIDTH="33" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="756" VPOS="300" WIDTH="645" HEIGHT="29">
            <String WC="0.91" CONTENT="carding" HPOS="756" VPOS="305" WIDTH="83" HEIGHT="24"/>
            <String WC="0.51" CONTENT="reata," HPOS="853" VPOS="310" WIDTH="60" HEIGHT="13"/>
            <String WC="0.97" CONTENT="The" HPOS="927" VPOS="303" WIDTH="44" HEIGHT="20"/>
            <String WC="0.93" CONTENT="engines" HPOS="983" VPOS="305" WIDTH="83" HEIGHT="24"/>
            <String WC="0.09" CONTENT="ariived" HPOS="1079" VPOS="302" WIDTH="78" HEIGHT="21"/>
            <String WC="0.58" CONTENT="within" HPOS="1168" VPOS="302" WIDTH="70" HEIGHT="20"/>
            <String WC="0.93" CONTENT="the" HPOS="1252" VPOS="302" WIDTH="34" HEIGHT="20"/>
            <String WC="0.74" CONTENT="huur." HPOS="1300" VPOS="300" WIDTH="56" HEIGHT="22"/>
            <String WC="0.97" CONTENT="but" HPOS="1370" VPOS="302" WIDTH="31" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="335" WIDTH="646" HEIGHT="29">
            <String WC="0.97" CONTENT="the" HPOS="757" VPOS="339" WIDTH="33" HEIGHT="19"/>
            <String WC="0.85" CONTENT="canal" HPOS="803" VPOS="338" WIDTH="56" HEIGHT="20"/>
            <String WC="0.97" CONTENT="being" HPOS="872" VPOS="338" WIDTH="59" HEIGHT="26"/>
            <String WC="0.94" CONTENT="frozen." HPOS="942" VPOS="338" WIDTH="74" HEIGHT="20"/>
            <String WC="0.57" CONTENT="little" HPOS="1029" VPOS="338" WIDTH="49" HEIGHT="20"/>
            <String WC="0.94" CONTENT="water" HPOS="1091" VPOS="343" WIDTH="61" HEIGHT="13"/>
            <String WC="0.38" CONTENT="could" HPOS="1164" VPOS="336" WIDTH="57" HEIGHT="20"/>
            <String WC="0.97" CONTENT="be" HPOS="1234" VPOS="336" WIDTH="24" HEIGHT="20"/>
            <String WC="0.93" CONTENT="had." HPOS="1270" VPOS="335" WIDTH="44" HEIGHT="21"/>
            <String WC="0.93" CONTENT="No" HPOS="1328" VPOS="335" WIDTH="31" HEIGHT="20"/>
            <String WC="0.97" CONTENT="life" HPOS="1371" VPOS="335" WIDTH="32" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="369" WIDTH="647" HEIGHT="27">
            <String WC="0.75" CONTENT="was" HPOS="757" VPOS="379" WIDTH="42" HEIGHT="13"/>
            <String WC="0.71" CONTENT="fost," HPOS="826" VPOS="372" WIDTH="44" HEIGHT="22"/>
            <String WC="0.88" CONTENT="though" HPOS="897" VPOS="371" WIDTH="76" HEIGHT="25"/>
            <String WC="0.72" CONTENT="340" HPOS="1000" VPOS="372" WIDTH="44" HEIGHT="19"/>
            <String WC="0.77" CONTENT="lands" HPOS="1069" VPOS="370" WIDTH="65" HEIGHT="21"/>
            <String WC="0.91" CONTENT="are" HPOS="1159" VPOS="376" WIDTH="33" HEIGHT="15"/>
            <String WC="0.70" CONTENT="thrown" HPOS="1219" VPOS="369" WIDTH="78" HEIGHT="22"/>
            <String WC="0.67" CONTENT="out" HPOS="1324" VPOS="373" WIDTH="33" HEIGHT="16"/>
            <String WC="0.67" CONTENT="of" HPOS="1384" VPOS="369" WIDTH="20" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="402" WIDTH="647" HEIGHT="30">
            <String WC="0.90" CONTENT="employment." HPOS="757" VPOS="406" WIDTH="141" HEIGHT="26"/>
            <String WC="0.97" CONTENT="The" HPOS="910" VPOS="405" WIDTH="43" HEIGHT="20"/>
            <String WC="0.97" CONTENT="building" HPOS="966" VPOS="405" WIDTH="86" HEIGHT="26"/>
            <String WC="0.84" CONTENT="wes" HPOS="1065" VPOS="411" WIDTH="42" HEIGHT="14"/>
            <String WC="0.91" CONTENT="insured" HPOS="1119" VPOS="403" WIDTH="81" HEIGHT="22"/>
            <String WC="0.97" CONTENT="for" HPOS="1211" VPOS="403" WIDTH="31" HEIGHT="21"/>
            <String WC="0.87" CONTENT="about" HPOS="1254" VPOS="403" WIDTH="59" HEIGHT="21"/>
            <String WC="0.92" CONTENT="haif" HPOS="1325" VPOS="402" WIDTH="43" HEIGHT="22"/>
            <String WC="0.96" CONTENT="its" HPOS="1378" VPOS="403" WIDTH="26" HEIGHT="21"/>
          </TextLine>
          <TextLine HPOS="759" VPOS="441" WIDTH="63" HEIGHT="20">
            <String WC="0.96" CONTENT="value." HPOS="759" VPOS="441" WIDTH="63" HEIGHT="20"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="HEAD4" HPOS="882" VPOS="542" WIDTH="398" HEIGHT="25">
          <TextLine HPOS="882" VPOS="542" WIDTH="398" HEIGHT="25">
            <String WC="0.73" CONTENT="A" HPOS="882" VPOS="544" WIDTH="18" HEIGHT="20"/>
            <String WC="0.73" CONTENT="MEDAL" HPOS="909" VPOS="542" WIDTH="93" HEIGHT="22"/>
            <String WC="0.96" CONTENT="FOR" HPOS="1012" VPOS="544" WIDTH="52" HEIGHT="20"/>
            <String WC="0.93" CONTENT="THE" HPOS="1075" VPOS="544" WIDTH="54" HEIGHT="21"/>
            <String WC="0.67" CONTENT="COXSWAIN" HPOS="1138" VPOS="545" WIDTH="142" HEIGHT="22"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="BODY4" HPOS="756" VPOS="585" WIDTH="648" HEIGHT="165">
          <TextLine HPOS="759" VPOS="585" WIDTH="645" HEIGHT="32">
            <String WC="0.00" CONTENT="\" HPOS="759" VPOS="587" WIDTH="15" HEIGHT="18"/>
            <String WC="0.90" CONTENT="silver" HPOS="793" VPOS="585" WIDTH="60" HEIGHT="22"/>
            <String WC="0.91" CONTENT="medal" HPOS="870" VPOS="587" WIDTH="65" HEIGHT="20"/>
            <String WC="0.87" CONTENT="was" HPOS="952" VPOS="594" WIDTH="42" HEIGHT="14"/>
            <String WC="0.96" CONTENT="presented" HPOS="1012" VPOS="589" WIDTH="106" HEIGHT="25"/>
            <String WC="0.96" CONTENT="on" HPOS="1135" VPOS="595" WIDTH="26" HEIGHT="15"/>
            <String WC="0.96" CONTENT="Thursday" HPOS="1179" VPOS="589" WIDTH="106" HEIGHT="28"/>
            <String WC="0.95" CONTENT="to" HPOS="1303" VPOS="597" WIDTH="21" HEIGHT="14"/>
            <String WC="0.74" CONTENT="Jabez" HPOS="1341" VPOS="591" WIDTH="63" HEIGHT="21"/>
          </TextLine>
          <TextLine HPOS="760" VPOS="619" WIDTH="641" HEIGHT="32">
            <String WC="0.40" CONTENT="Trelawney." HPOS="760" VPOS="619" WIDTH="122" HEIGHT="26"/>
            <String WC="0.79" CONTENT="coxswain" HPOS="895" VPOS="622" WIDTH="100" HEIGHT="20"/>
            <String WC="0.97" CONTENT="of" HPOS="1006" VPOS="622" WIDTH="23" HEIGHT="20"/>
            <String WC="0.97" CONTENT="the" HPOS="1039" VPOS="622" WIDTH="35" HEIGHT="21"/>
            <String WC="0.94" CONTENT="lifeboat." HPOS="1085" VPOS="622" WIDTH="87" HEIGHT="22"/>
            <String WC="0.97" CONTENT="for" HPOS="1187" VPOS="624" WIDTH="28" HEIGHT="20"/>
            <String WC="0.95" CONTENT="his" HPOS="1228" VPOS="624" WIDTH="30" HEIGHT="20"/>
            <String WC="0.11" CONTENT="gallantry" HPOS="1271" VPOS="625" WIDTH="100" HEIGHT="26"/>
            <String WC="0.96" CONTENT="at" HPOS="1383" VPOS="631" WIDTH="18" HEIGHT="14"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="654" WIDTH="646" HEIGHT="31">
            <String WC="0.97" CONTENT="the" HPOS="757" VPOS="654" WIDTH="32" HEIGHT="20"/>
            <String WC="0.94" CONTENT="wreck" HPOS="801" VPOS="654" WIDTH="66" HEIGHT="20"/>
            <String WC="0.97" CONTENT="of" HPOS="879" VPOS="655" WIDTH="21" HEIGHT="20"/>
            <String WC="0.97" CONTENT="the" HPOS="910" VPOS="654" WIDTH="33" HEIGHT="21"/>
            <String WC="0.97" CONTENT="Marigold" HPOS="955" VPOS="655" WIDTH="96" HEIGHT="28"/>
            <String WC="0.96" CONTENT="three" HPOS="1062" VPOS="657" WIDTH="57" HEIGHT="20"/>
            <String WC="0.38" CONTENT="winters" HPOS="1131" VPOS="658" WIDTH="83" HEIGHT="19"/>
            <String WC="0.80" CONTENT="ago." HPOS="1224" VPOS="665" WIDTH="44" HEIGHT="19"/>
            <String WC="0.97" CONTENT="The" HPOS="1281" VPOS="658" WIDTH="42" HEIGHT="20"/>
            <String WC="0.96" CONTENT="Mayor" HPOS="1337" VPOS="659" WIDTH="66" HEIGHT="26"/>
          </TextLine>
          <TextLine HPOS="756" VPOS="688" WIDTH="647" HEIGHT="30">
            <String WC="0.91" CONTENT="added" HPOS="756" VPOS="688" WIDTH="63" HEIGHT="20"/>
            <String WC="0.91" CONTENT="a" HPOS="842" VPOS="695" WIDTH="10" HEIGHT="13"/>
            <String WC="0.95" CONTENT="purse" HPOS="873" VPOS="695" WIDTH="60" HEIGHT="19"/>
            <String WC="0.96" CONTENT="of" HPOS="953" VPOS="690" WIDTH="22" HEIGHT="20"/>
            <String WC="0.80" CONTENT="25" HPOS="995" VPOS="691" WIDTH="27" HEIGHT="19"/>
            <String WC="0.31" CONTENT="sovereigns." HPOS="1043" VPOS="692" WIDTH="121" HEIGHT="25"/>
            <String WC="0.72" CONTENT="sulecribed" HPOS="1187" VPOS="692" WIDTH="114" HEIGHT="21"/>
            <String WC="0.33" CONTENT="te" HPOS="1324" VPOS="692" WIDTH="23" HEIGHT="26"/>
            <String WC="0.85" CONTENT="the" HPOS="1370" VPOS="694" WIDTH="33" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="721" WIDTH="255" HEIGHT="29">
            <String WC="0.79" CONTENT="shipowners" HPOS="757" VPOS="721" WIDTH="123" HEIGHT="26"/>
            <String WC="0.97" CONTENT="of" HPOS="890" VPOS="724" WIDTH="22" HEIGHT="19"/>
            <String WC="0.97" CONTENT="the" HPOS="919" VPOS="724" WIDTH="33" HEIGHT="19"/>
            <String WC="0.84" CONTENT="port." HPOS="960" VPOS="730" WIDTH="52" HEIGHT="20"/>
          </TextLine>
        </TextBlock>
      </PrintSpace>
    </Page>
  </Layout>
</alto>
