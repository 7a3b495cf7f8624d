<?xml version='1.0' encoding='UTF-8'?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">
  <Description>
    <MeasurementUnit>pixel</MeasurementUnit>
  </Description>
  <Layout>
    <Page ID="P1" PHYSICAL_IMG_NR="1" WIDTH="1440" HEIGHT="896">
      <PrintSpace>
        <TextBlock ID="HEAD1" HPOS="103" VPOS="156" WIDTH="514" HEIGHT="21">
          <TextLine HPOS="103" VPOS="156" WIDTH="514" HEIGHT="21">
            <String WC="0.95" CONTENT="WRECK" HPOS="103" VPOS="156" WIDTH="99" HEIGHT="20"/>
            <String WC="0.96" CONTENT="OF" HPOS="213" VPOS="156" WIDTH="33" HEIGHT="20"/>
            <String WC="0.96" CONTENT="THE" HPOS="256" VPOS="156" WIDTH="55" HEIGHT="20"/>
            <String WC="0.95" CONTENT="SCHOONER" HPOS="320" VPOS="157" WIDTH="142" HEIGHT="20"/>
            <String WC="0.95" CONTENT="MARIGOLD" HPOS="475" VPOS="157" WIDTH="142" HEIGHT="20"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="BODY1" HPOS="36" VPOS="199" WIDTH="648" HEIGHT="259">
          <TextLine HPOS="39" VPOS="199" WIDTH="637" HEIGHT="29">
            <String WC="0.97" CONTENT="During" HPOS="39" VPOS="199" WIDTH="77" HEIGHT="27"/>
            <String WC="0.97" CONTENT="the" HPOS="126" VPOS="200" WIDTH="34" HEIGHT="20"/>
            <String WC="0.97" CONTENT="gale" HPOS="170" VPOS="200" WIDTH="45" HEIGHT="26"/>
            <String WC="0.97" CONTENT="of" HPOS="223" VPOS="200" WIDTH="23" HEIGHT="20"/>
            <String WC="0.58" CONTENT="Tuesday" HPOS="256" VPOS="200" WIDTH="92" HEIGHT="26"/>
            <String WC="0.96" CONTENT="night" HPOS="359" VPOS="200" WIDTH="56" HEIGHT="27"/>
            <String WC="0.97" CONTENT="the" HPOS="426" VPOS="200" WIDTH="34" HEIGHT="22"/>
            <String WC="0.82" CONTENT="schooner" HPOS="471" VPOS="202" WIDTH="97" HEIGHT="20"/>
            <String WC="0.80" CONTENT="Marigo!d" HPOS="580" VPOS="200" WIDTH="96" HEIGHT="28"/>
          </TextLine>
          <TextLine HPOS="39" VPOS="233" WIDTH="643" HEIGHT="27">
            <String WC="0.97" CONTENT="laden" HPOS="39" VPOS="233" WIDTH="56" HEIGHT="20"/>
            <String WC="0.96" CONTENT="with" HPOS="106" VPOS="233" WIDTH="49" HEIGHT="22"/>
            <String WC="0.78" CONTENT="slates," HPOS="165" VPOS="234" WIDTH="70" HEIGHT="21"/>
            <String WC="0.95" CONTENT="was" HPOS="245" VPOS="240" WIDTH="41" HEIGHT="15"/>
            <String WC="0.97" CONTENT="driven" HPOS="298" VPOS="234" WIDTH="67" HEIGHT="21"/>
            <String WC="0.88" CONTENT="upon" HPOS="378" VPOS="242" WIDTH="52" HEIGHT="18"/>
            <String WC="0.93" CONTENT="the" HPOS="441" VPOS="236" WIDTH="31" HEIGHT="19"/>
            <String WC="0.92" CONTENT="Whelk" HPOS="485" VPOS="234" WIDTH="72" HEIGHT="22"/>
            <String WC="0.95" CONTENT="Racks" HPOS="570" VPOS="234" WIDTH="64" HEIGHT="22"/>
            <String WC="0.84" CONTENT="and" HPOS="645" VPOS="237" WIDTH="37" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="267" WIDTH="647" HEIGHT="23">
            <String WC="0.92" CONTENT="hecame" HPOS="37" VPOS="267" WIDTH="80" HEIGHT="21"/>
            <String WC="0.92" CONTENT="a" HPOS="130" VPOS="275" WIDTH="12" HEIGHT="13"/>
            <String WC="0.74" CONTENT="toral" HPOS="157" VPOS="267" WIDTH="48" HEIGHT="21"/>
            <String WC="0.90" CONTENT="wreck." HPOS="218" VPOS="267" WIDTH="73" HEIGHT="22"/>
            <String WC="0.96" CONTENT="The" HPOS="306" VPOS="267" WIDTH="43" HEIGHT="22"/>
            <String WC="0.96" CONTENT="master" HPOS="362" VPOS="273" WIDTH="75" HEIGHT="16"/>
            <String WC="0.82" CONTENT="of" HPOS="449" VPOS="270" WIDTH="19" HEIGHT="19"/>
            <String WC="0.93" CONTENT="the" HPOS="484" VPOS="269" WIDTH="33" HEIGHT="20"/>
            <String WC="0.42" CONTENT="~chooner" HPOS="531" VPOS="269" WIDTH="98" HEIGHT="21"/>
            <String WC="0.92" CONTENT="was" HPOS="643" VPOS="276" WIDTH="41" HEIGHT="14"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="302" WIDTH="646" HEIGHT="26">
            <String WC="0.92" CONTENT="Captain" HPOS="37" VPOS="302" WIDTH="85" HEIGHT="26"/>
            <String WC="0.92" CONTENT="Tobias" HPOS="132" VPOS="302" WIDTH="73" HEIGHT="20"/>
            <String WC="0.72" CONTENT="Penhallow." HPOS="216" VPOS="302" WIDTH="120" HEIGHT="21"/>
            <String WC="0.97" CONTENT="who" HPOS="348" VPOS="303" WIDTH="44" HEIGHT="19"/>
            <String WC="0.97" CONTENT="was" HPOS="402" VPOS="309" WIDTH="42" HEIGHT="14"/>
            <String WC="0.97" CONTENT="the" HPOS="455" VPOS="303" WIDTH="32" HEIGHT="20"/>
            <String WC="0.26" CONTENT="Just" HPOS="498" VPOS="303" WIDTH="36" HEIGHT="19"/>
            <String WC="0.90" CONTENT="ic" HPOS="548" VPOS="312" WIDTH="19" HEIGHT="11"/>
            <String WC="0.11" CONTENT="'eave" HPOS="577" VPOS="303" WIDTH="54" HEIGHT="20"/>
            <String WC="0.91" CONTENT="her." HPOS="641" VPOS="305" WIDTH="42" HEIGHT="18"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="335" WIDTH="646" HEIGHT="28">
            <String WC="0.97" CONTENT="The" HPOS="37" VPOS="335" WIDTH="43" HEIGHT="21"/>
            <String WC="0.96" CONTENT="lifeboat" HPOS="92" VPOS="336" WIDTH="80" HEIGHT="20"/>
            <String WC="0.97" CONTENT="put" HPOS="183" VPOS="341" WIDTH="35" HEIGHT="21"/>
            <String WC="0.96" CONTENT="off" HPOS="229" VPOS="336" WIDTH="29" HEIGHT="20"/>
            <String WC="0.93" CONTENT="at" HPOS="266" VPOS="340" WIDTH="20" HEIGHT="16"/>
            <String WC="0.34" CONTENT="daybrenk" HPOS="298" VPOS="336" WIDTH="100" HEIGHT="26"/>
            <String WC="0.92" CONTENT="and," HPOS="409" VPOS="336" WIDTH="46" HEIGHT="22"/>
            <String WC="0.94" CONTENT="after" HPOS="467" VPOS="337" WIDTH="51" HEIGHT="21"/>
            <String WC="0.43" CONTENT="avis" HPOS="531" VPOS="345" WIDTH="39" HEIGHT="11"/>
            <String WC="0.00" CONTENT="-icempts." HPOS="594" VPOS="343" WIDTH="89" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="36" VPOS="369" WIDTH="647" HEIGHT="29">
            <String WC="0.96" CONTENT="brought" HPOS="36" VPOS="369" WIDTH="86" HEIGHT="26"/>
            <String WC="0.96" CONTENT="the" HPOS="133" VPOS="370" WIDTH="35" HEIGHT="21"/>
            <String WC="0.87" CONTENT="crew" HPOS="177" VPOS="376" WIDTH="52" HEIGHT="15"/>
            <String WC="0.90" CONTENT="of" HPOS="242" VPOS="370" WIDTH="21" HEIGHT="21"/>
            <String WC="0.94" CONTENT="seven" HPOS="272" VPOS="376" WIDTH="59" HEIGHT="15"/>
            <String WC="0.87" CONTENT="meu" HPOS="343" VPOS="378" WIDTH="45" HEIGHT="13"/>
            <String WC="0.96" CONTENT="safely" HPOS="399" VPOS="370" WIDTH="63" HEIGHT="28"/>
            <String WC="0.49" CONTENT="ashore." HPOS="474" VPOS="371" WIDTH="79" HEIGHT="20"/>
            <String WC="0.96" CONTENT="They" HPOS="564" VPOS="370" WIDTH="56" HEIGHT="26"/>
            <String WC="0.96" CONTENT="were" HPOS="631" VPOS="378" WIDTH="52" HEIGHT="14"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="403" WIDTH="647" HEIGHT="28">
            <String WC="0.71" CONTENT="lodged" HPOS="37" VPOS="403" WIDTH="69" HEIGHT="26"/>
            <String WC="0.96" CONTENT="at" HPOS="124" VPOS="408" WIDTH="19" HEIGHT="16"/>
            <String WC="0.97" CONTENT="the" HPOS="162" VPOS="405" WIDTH="33" HEIGHT="19"/>
            <String WC="0.96" CONTENT="Anchor" HPOS="212" VPOS="403" WIDTH="80" HEIGHT="22"/>
            <String WC="0.82" CONTENT="Snr." HPOS="311" VPOS="403" WIDTH="41" HEIGHT="22"/>
            <String WC="0.48" CONTENT="where" HPOS="369" VPOS="405" WIDTH="68" HEIGHT="20"/>
            <String WC="0.96" CONTENT="every" HPOS="454" VPOS="411" WIDTH="58" HEIGHT="20"/>
            <String WC="0.96" CONTENT="kindness" HPOS="529" VPOS="405" WIDTH="95" HEIGHT="20"/>
            <String WC="0.96" CONTENT="was" HPOS="641" VPOS="412" WIDTH="43" HEIGHT="13"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="438" WIDTH="168" HEIGHT="20">
            <String WC="0.22" CONTENT="ahewn" HPOS="37" VPOS="438" WIDTH="69" HEIGHT="20"/>
            <String WC="0.83" CONTENT="to" HPOS="116" VPOS="442" WIDTH="20" HEIGHT="16"/>
            <String WC="0.79" CONTENT="them," HPOS="145" VPOS="438" WIDTH="60" HEIGHT="20"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="HEAD2" HPOS="207" VPOS="544" WIDTH="307" HEIGHT="21">
          <TextLine HPOS="207" VPOS="544" WIDTH="307" HEIGHT="21">
            <String WC="0.96" CONTENT="THE" HPOS="207" VPOS="544" WIDTH="54" HEIGHT="21"/>
            <String WC="0.96" CONTENT="BRANCH" HPOS="272" VPOS="544" WIDTH="110" HEIGHT="21"/>
            <String WC="0.95" CONTENT="RAILWAY" HPOS="394" VPOS="544" WIDTH="120" HEIGHT="21"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="BODY2" HPOS="37" VPOS="588" WIDTH="647" HEIGHT="265">
          <TextLine HPOS="37" VPOS="588" WIDTH="646" HEIGHT="26">
            <String WC="0.97" CONTENT="The" HPOS="37" VPOS="588" WIDTH="43" HEIGHT="20"/>
            <String WC="0.87" CONTENT="branch" HPOS="93" VPOS="588" WIDTH="74" HEIGHT="20"/>
            <String WC="0.89" CONTENT="railway" HPOS="182" VPOS="588" WIDTH="80" HEIGHT="26"/>
            <String WC="0.92" CONTENT="from" HPOS="275" VPOS="590" WIDTH="50" HEIGHT="18"/>
            <String WC="0.76" CONTENT="Wexeombe" HPOS="341" VPOS="588" WIDTH="117" HEIGHT="20"/>
            <String WC="0.88" CONTENT="to" HPOS="472" VPOS="594" WIDTH="19" HEIGHT="14"/>
            <String WC="0.92" CONTENT="Nether" HPOS="505" VPOS="588" WIDTH="75" HEIGHT="20"/>
            <String WC="0.92" CONTENT="Stanlow" HPOS="594" VPOS="588" WIDTH="89" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="622" WIDTH="646" HEIGHT="26">
            <String WC="0.97" CONTENT="was" HPOS="37" VPOS="630" WIDTH="42" HEIGHT="13"/>
            <String WC="0.96" CONTENT="opened" HPOS="90" VPOS="622" WIDTH="78" HEIGHT="26"/>
            <String WC="0.95" CONTENT="for" HPOS="180" VPOS="622" WIDTH="32" HEIGHT="21"/>
            <String WC="0.88" CONTENT="passengers" HPOS="223" VPOS="630" WIDTH="122" HEIGHT="18"/>
            <String WC="0.96" CONTENT="on" HPOS="356" VPOS="630" WIDTH="26" HEIGHT="13"/>
            <String WC="0.96" CONTENT="Monday." HPOS="396" VPOS="622" WIDTH="92" HEIGHT="26"/>
            <String WC="0.96" CONTENT="The" HPOS="502" VPOS="622" WIDTH="43" HEIGHT="21"/>
            <String WC="0.73" CONTENT="line" HPOS="558" VPOS="622" WIDTH="39" HEIGHT="21"/>
            <String WC="0.91" CONTENT="is" HPOS="610" VPOS="624" WIDTH="16" HEIGHT="19"/>
            <String WC="0.93" CONTENT="nine" HPOS="638" VPOS="624" WIDTH="45" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="657" WIDTH="647" HEIGHT="26">
            <String WC="0.43" CONTENT="milex" HPOS="37" VPOS="657" WIDTH="56" HEIGHT="20"/>
            <String WC="0.96" CONTENT="in" HPOS="109" VPOS="657" WIDTH="17" HEIGHT="20"/>
            <String WC="0.96" CONTENT="length," HPOS="140" VPOS="657" WIDTH="78" HEIGHT="26"/>
            <String WC="0.96" CONTENT="and" HPOS="232" VPOS="657" WIDTH="37" HEIGHT="20"/>
            <String WC="0.97" CONTENT="crosses" HPOS="285" VPOS="663" WIDTH="79" HEIGHT="14"/>
            <String WC="0.97" CONTENT="the" HPOS="378" VPOS="657" WIDTH="33" HEIGHT="20"/>
            <String WC="0.96" CONTENT="valley" HPOS="426" VPOS="657" WIDTH="64" HEIGHT="26"/>
            <String WC="0.96" CONTENT="by" HPOS="504" VPOS="657" WIDTH="24" HEIGHT="26"/>
            <String WC="0.94" CONTENT="a" HPOS="545" VPOS="664" WIDTH="9" HEIGHT="12"/>
            <String WC="0.24" CONTENT="viaduct" HPOS="570" VPOS="657" WIDTH="78" HEIGHT="20"/>
            <String WC="0.94" CONTENT="of" HPOS="664" VPOS="657" WIDTH="20" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="690" WIDTH="646" HEIGHT="26">
            <String WC="0.97" CONTENT="fourteen" HPOS="37" VPOS="690" WIDTH="90" HEIGHT="21"/>
            <String WC="0.96" CONTENT="arches." HPOS="144" VPOS="691" WIDTH="78" HEIGHT="19"/>
            <String WC="0.97" CONTENT="The" HPOS="239" VPOS="690" WIDTH="43" HEIGHT="21"/>
            <String WC="0.78" CONTENT="first" HPOS="299" VPOS="691" WIDTH="42" HEIGHT="20"/>
            <String WC="0.93" CONTENT="train." HPOS="359" VPOS="691" WIDTH="58" HEIGHT="20"/>
            <String WC="0.95" CONTENT="drawn" HPOS="434" VPOS="690" WIDTH="69" HEIGHT="21"/>
            <String WC="0.95" CONTENT="by" HPOS="520" VPOS="690" WIDTH="24" HEIGHT="26"/>
            <String WC="0.94" CONTENT="the" HPOS="562" VPOS="691" WIDTH="32" HEIGHT="19"/>
            <String WC="0.94" CONTENT="engine" HPOS="611" VPOS="693" WIDTH="72" HEIGHT="18"/>
          </TextLine>
          <TextLine HPOS="39" VPOS="724" WIDTH="642" HEIGHT="27">
            <String WC="0.71" CONTENT="Perseverance," HPOS="39" VPOS="724" WIDTH="151" HEIGHT="22"/>
            <String WC="0.85" CONTENT="performed" HPOS="216" VPOS="724" WIDTH="110" HEIGHT="27"/>
            <String WC="0.96" CONTENT="the" HPOS="355" VPOS="724" WIDTH="32" HEIGHT="20"/>
            <String WC="0.79" CONTENT="journey" HPOS="411" VPOS="726" WIDTH="84" HEIGHT="24"/>
            <String WC="0.46" CONTENT="in" HPOS="522" VPOS="727" WIDTH="19" HEIGHT="17"/>
            <String WC="0.11" CONTENT="(venty-six" HPOS="568" VPOS="726" WIDTH="113" HEIGHT="24"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="758" WIDTH="644" HEIGHT="21">
            <String WC="0.86" CONTENT="minutes," HPOS="37" VPOS="760" WIDTH="92" HEIGHT="19"/>
            <String WC="0.97" CONTENT="The" HPOS="142" VPOS="758" WIDTH="41" HEIGHT="21"/>
            <String WC="0.94" CONTENT="directors" HPOS="193" VPOS="758" WIDTH="98" HEIGHT="21"/>
            <String WC="0.96" CONTENT="and" HPOS="301" VPOS="758" WIDTH="37" HEIGHT="21"/>
            <String WC="0.39" CONTENT="ther" HPOS="349" VPOS="760" WIDTH="47" HEIGHT="19"/>
            <String WC="0.90" CONTENT="friends" HPOS="411" VPOS="758" WIDTH="74" HEIGHT="21"/>
            <String WC="0.00" CONTENT="afterwards" HPOS="497" VPOS="758" WIDTH="117" HEIGHT="21"/>
            <String WC="0.97" CONTENT="dined" HPOS="624" VPOS="758" WIDTH="57" HEIGHT="21"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="793" WIDTH="646" HEIGHT="26">
            <String WC="0.97" CONTENT="together" HPOS="37" VPOS="793" WIDTH="92" HEIGHT="26"/>
            <String WC="0.96" CONTENT="in" HPOS="143" VPOS="793" WIDTH="19" HEIGHT="20"/>
            <String WC="0.96" CONTENT="the" HPOS="176" VPOS="793" WIDTH="35" HEIGHT="20"/>
            <String WC="0.95" CONTENT="goods" HPOS="223" VPOS="793" WIDTH="63" HEIGHT="26"/>
            <String WC="0.67" CONTENT="shed." HPOS="300" VPOS="793" WIDTH="57" HEIGHT="20"/>
            <String WC="0.97" CONTENT="which" HPOS="372" VPOS="793" WIDTH="65" HEIGHT="20"/>
            <String WC="0.96" CONTENT="had" HPOS="449" VPOS="793" WIDTH="39" HEIGHT="20"/>
            <String WC="0.67" CONTENT="beer," HPOS="504" VPOS="793" WIDTH="47" HEIGHT="20"/>
            <String WC="0.90" CONTENT="hung" HPOS="565" VPOS="794" WIDTH="56" HEIGHT="23"/>
            <String WC="0.96" CONTENT="with" HPOS="634" VPOS="793" WIDTH="49" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="37" VPOS="826" WIDTH="226" HEIGHT="27">
            <String WC="0.67" CONTENT="flag:" HPOS="37" VPOS="826" WIDTH="48" HEIGHT="27"/>
            <String WC="0.67" CONTENT="and" HPOS="96" VPOS="827" WIDTH="37" HEIGHT="19"/>
            <String WC="0.95" CONTENT="evergreens" HPOS="144" VPOS="833" WIDTH="119" HEIGHT="20"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="HEAD3" HPOS="885" VPOS="154" WIDTH="391" HEIGHT="25">
          <TextLine HPOS="885" VPOS="154" WIDTH="391" HEIGHT="25">
            <String WC="0.96" CONTENT="DISCOVERY" HPOS="885" VPOS="157" WIDTH="151" HEIGHT="22"/>
            <String WC="0.96" CONTENT="OF" HPOS="1046" VPOS="156" WIDTH="33" HEIGHT="21"/>
            <String WC="0.97" CONTENT="ROMAN" HPOS="1091" VPOS="156" WIDTH="93" HEIGHT="20"/>
            <String WC="0.91" CONTENT="COINS" HPOS="1195" VPOS="154" WIDTH="81" HEIGHT="22"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="BODY3" HPOS="757" VPOS="197" WIDTH="647" HEIGHT="231">
          <TextLine HPOS="757" VPOS="197" WIDTH="644" HEIGHT="33">
            <String WC="0.90" CONTENT="A" HPOS="757" VPOS="205" WIDTH="17" HEIGHT="20"/>
            <String WC="0.90" CONTENT="ploughman" HPOS="787" VPOS="203" WIDTH="122" HEIGHT="27"/>
            <String WC="0.96" CONTENT="named" HPOS="922" VPOS="202" WIDTH="70" HEIGHT="20"/>
            <String WC="0.67" CONTENT="Reuben" HPOS="1008" VPOS="200" WIDTH="80" HEIGHT="22"/>
            <String WC="0.79" CONTENT="Sallow," HPOS="1102" VPOS="200" WIDTH="80" HEIGHT="20"/>
            <String WC="0.90" CONTENT="at" HPOS="1195" VPOS="204" WIDTH="19" HEIGHT="15"/>
            <String WC="0.90" CONTENT="work" HPOS="1229" VPOS="199" WIDTH="54" HEIGHT="20"/>
            <String WC="0.61" CONTENT="fast" HPOS="1297" VPOS="199" WIDTH="36" HEIGHT="20"/>
            <String WC="0.93" CONTENT="werk" HPOS="1348" VPOS="197" WIDTH="53" HEIGHT="21"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="232" WIDTH="644" HEIGHT="31">
            <String WC="0.91" CONTENT="upon" HPOS="757" VPOS="245" WIDTH="52" HEIGHT="18"/>
            <String WC="0.73" CONTENT="Hob's" HPOS="820" VPOS="236" WIDTH="62" HEIGHT="22"/>
            <String WC="0.77" CONTENT="Hill." HPOS="893" VPOS="236" WIDTH="46" HEIGHT="20"/>
            <String WC="0.33" CONTENT="turned" HPOS="949" VPOS="236" WIDTH="72" HEIGHT="20"/>
            <String WC="0.81" CONTENT="up" HPOS="1031" VPOS="242" WIDTH="25" HEIGHT="20"/>
            <String WC="0.96" CONTENT="an" HPOS="1066" VPOS="242" WIDTH="25" HEIGHT="13"/>
            <String WC="0.97" CONTENT="earthen" HPOS="1101" VPOS="233" WIDTH="83" HEIGHT="22"/>
            <String WC="0.96" CONTENT="jar" HPOS="1192" VPOS="235" WIDTH="33" HEIGHT="24"/>
            <String WC="0.95" CONTENT="containing" HPOS="1234" VPOS="233" WIDTH="115" HEIGHT="25"/>
            <String WC="0.83" CONTENT="617" HPOS="1360" VPOS="232" WIDTH="41" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="266" WIDTH="644" HEIGHT="29">
            <String WC="0.92" CONTENT="Roman" HPOS="757" VPOS="272" WIDTH="76" HEIGHT="20"/>
            <String WC="0.91" CONTENT="coins." HPOS="845" VPOS="272" WIDTH="63" HEIGHT="19"/>
            <String WC="0.94" CONTENT="They" HPOS="920" VPOS="269" WIDTH="56" HEIGHT="26"/>
            <String WC="0.96" CONTENT="are" HPOS="989" VPOS="276" WIDTH="33" HEIGHT="13"/>
            <String WC="0.94" CONTENT="chiefly" HPOS="1033" VPOS="269" WIDTH="71" HEIGHT="24"/>
            <String WC="0.95" CONTENT="of" HPOS="1115" VPOS="269" WIDTH="23" HEIGHT="19"/>
            <String WC="0.62" CONTENT="silver." HPOS="1148" VPOS="268" WIDTH="66" HEIGHT="20"/>
            <String WC="0.96" CONTENT="and" HPOS="1225" VPOS="266" WIDTH="39" HEIGHT="22"/>
            <String WC="0.95" CONTENT="in" HPOS="1277" VPOS="268" WIDTH="19" HEIGHT="18"/>
            <String WC="0.96" CONTENT="excellent" HPOS="1307" VPOS="266" WIDTH="94" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="299" WIDTH="646" HEIGHT="33">
            <String WC="0.64" CONTENT="preservation." HPOS="757" VPOS="306" WIDTH="145" HEIGHT="26"/>
            <String WC="0.97" CONTENT="The" HPOS="915" VPOS="303" WIDTH="43" HEIGHT="22"/>
            <String WC="0.88" CONTENT="coroner" HPOS="970" VPOS="309" WIDTH="84" HEIGHT="15"/>
            <String WC="0.95" CONTENT="bas" HPOS="1066" VPOS="303" WIDTH="36" HEIGHT="19"/>
            <String WC="0.96" CONTENT="held" HPOS="1116" VPOS="302" WIDTH="45" HEIGHT="20"/>
            <String WC="0.85" CONTENT="an" HPOS="1174" VPOS="308" WIDTH="26" HEIGHT="14"/>
            <String WC="0.96" CONTENT="inquest" HPOS="1212" VPOS="302" WIDTH="79" HEIGHT="26"/>
            <String WC="0.96" CONTENT="upon" HPOS="1304" VPOS="306" WIDTH="53" HEIGHT="20"/>
            <String WC="0.96" CONTENT="the" HPOS="1370" VPOS="299" WIDTH="33" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="759" VPOS="333" WIDTH="645" HEIGHT="31">
            <String WC="0.27" CONTENT="Gud," HPOS="759" VPOS="339" WIDTH="44" HEIGHT="20"/>
            <String WC="0.89" CONTENT="aud" HPOS="817" VPOS="339" WIDTH="39" HEIGHT="20"/>
            <String WC="0.97" CONTENT="the" HPOS="870" VPOS="338" WIDTH="33" HEIGHT="20"/>
            <String WC="0.97" CONTENT="jury" HPOS="915" VPOS="339" WIDTH="47" HEIGHT="25"/>
            <String WC="0.96" CONTENT="declared" HPOS="976" VPOS="336" WIDTH="92" HEIGHT="22"/>
            <String WC="0.95" CONTENT="it" HPOS="1082" VPOS="342" WIDTH="13" HEIGHT="15"/>
            <String WC="0.47" CONTENT="tc" HPOS="1109" VPOS="342" WIDTH="21" HEIGHT="13"/>
            <String WC="0.93" CONTENT="be" HPOS="1144" VPOS="336" WIDTH="24" HEIGHT="19"/>
            <String WC="0.96" CONTENT="treasure" HPOS="1181" VPOS="339" WIDTH="90" HEIGHT="16"/>
            <String WC="0.90" CONTENT="trove." HPOS="1285" VPOS="341" WIDTH="61" HEIGHT="14"/>
            <String WC="0.97" CONTENT="The" HPOS="1361" VPOS="333" WIDTH="43" HEIGHT="21"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="368" WIDTH="646" HEIGHT="26">
            <String WC="0.33" CONTENT="Vicar," HPOS="757" VPOS="375" WIDTH="62" HEIGHT="19"/>
            <String WC="0.91" CONTENT="who" HPOS="834" VPOS="374" WIDTH="46" HEIGHT="18"/>
            <String WC="0.90" CONTENT="has" HPOS="897" VPOS="372" WIDTH="36" HEIGHT="20"/>
            <String WC="0.95" CONTENT="examined" HPOS="949" VPOS="371" WIDTH="103" HEIGHT="21"/>
            <String WC="0.93" CONTENT="the" HPOS="1069" VPOS="371" WIDTH="33" HEIGHT="20"/>
            <String WC="0.13" CONTENT="csins." HPOS="1118" VPOS="376" WIDTH="62" HEIGHT="15"/>
            <String WC="0.38" CONTENT="hetieves" HPOS="1197" VPOS="369" WIDTH="84" HEIGHT="21"/>
            <String WC="0.93" CONTENT="that" HPOS="1298" VPOS="368" WIDTH="42" HEIGHT="20"/>
            <String WC="0.93" CONTENT="they" HPOS="1357" VPOS="368" WIDTH="46" HEIGHT="24"/>
          </TextLine>
          <TextLine HPOS="759" VPOS="405" WIDTH="360" HEIGHT="23">
            <String WC="0.95" CONTENT="were" HPOS="759" VPOS="414" WIDTH="51" HEIGHT="13"/>
            <String WC="0.95" CONTENT="buried" HPOS="819" VPOS="407" WIDTH="69" HEIGHT="20"/>
            <String WC="0.85" CONTENT="un" HPOS="896" VPOS="414" WIDTH="19" HEIGHT="13"/>
            <String WC="0.89" CONTENT="the" HPOS="926" VPOS="407" WIDTH="32" HEIGHT="18"/>
            <String WC="0.93" CONTENT="third" HPOS="968" VPOS="405" WIDTH="51" HEIGHT="20"/>
            <String WC="0.09" CONTENT="cenivary." HPOS="1029" VPOS="411" WIDTH="90" HEIGHT="17"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="HEAD4" HPOS="943" VPOS="510" WIDTH="275" HEIGHT="23">
          <TextLine HPOS="943" VPOS="510" WIDTH="275" HEIGHT="23">
            <String WC="0.96" CONTENT="SALE" HPOS="943" VPOS="510" WIDTH="69" HEIGHT="20"/>
            <String WC="0.96" CONTENT="OF" HPOS="1021" VPOS="510" WIDTH="33" HEIGHT="20"/>
            <String WC="0.96" CONTENT="WRECKAGE" HPOS="1066" VPOS="510" WIDTH="152" HEIGHT="23"/>
          </TextLine>
        </TextBlock>
        <TextBlock ID="BODY4" HPOS="757" VPOS="551" WIDTH="647" HEIGHT="122">
          <TextLine HPOS="757" VPOS="551" WIDTH="646" HEIGHT="32">
            <String WC="0.81" CONTENT="The" HPOS="757" VPOS="551" WIDTH="43" HEIGHT="20"/>
            <String WC="0.85" CONTENT="spars," HPOS="810" VPOS="558" WIDTH="65" HEIGHT="19"/>
            <String WC="0.94" CONTENT="sails" HPOS="885" VPOS="553" WIDTH="47" HEIGHT="20"/>
            <String WC="0.94" CONTENT="atid" HPOS="942" VPOS="554" WIDTH="37" HEIGHT="20"/>
            <String WC="0.93" CONTENT="anchors" HPOS="990" VPOS="554" WIDTH="85" HEIGHT="20"/>
            <String WC="0.97" CONTENT="saved" HPOS="1085" VPOS="556" WIDTH="59" HEIGHT="20"/>
            <String WC="0.97" CONTENT="from" HPOS="1154" VPOS="555" WIDTH="50" HEIGHT="21"/>
            <String WC="0.97" CONTENT="the" HPOS="1214" VPOS="556" WIDTH="34" HEIGHT="20"/>
            <String WC="0.56" CONTENT="Marigold" HPOS="1258" VPOS="556" WIDTH="96" HEIGHT="27"/>
            <String WC="0.96" CONTENT="will" HPOS="1364" VPOS="557" WIDTH="39" HEIGHT="22"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="586" WIDTH="647" HEIGHT="31">
            <String WC="0.92" CONTENT="he" HPOS="757" VPOS="586" WIDTH="23" HEIGHT="20"/>
            <String WC="0.96" CONTENT="sold" HPOS="790" VPOS="586" WIDTH="42" HEIGHT="20"/>
            <String WC="0.80" CONTENT="by" HPOS="842" VPOS="586" WIDTH="25" HEIGHT="26"/>
            <String WC="0.95" CONTENT="auction" HPOS="876" VPOS="588" WIDTH="79" HEIGHT="19"/>
            <String WC="0.97" CONTENT="on" HPOS="965" VPOS="594" WIDTH="24" HEIGHT="13"/>
            <String WC="0.96" CONTENT="the" HPOS="999" VPOS="588" WIDTH="33" HEIGHT="21"/>
            <String WC="0.97" CONTENT="quay" HPOS="1041" VPOS="596" WIDTH="53" HEIGHT="18"/>
            <String WC="0.97" CONTENT="on" HPOS="1101" VPOS="596" WIDTH="26" HEIGHT="13"/>
            <String WC="0.96" CONTENT="Friday" HPOS="1137" VPOS="588" WIDTH="73" HEIGHT="28"/>
            <String WC="0.89" CONTENT="next," HPOS="1219" VPOS="594" WIDTH="54" HEIGHT="18"/>
            <String WC="0.97" CONTENT="by" HPOS="1281" VPOS="590" WIDTH="26" HEIGHT="27"/>
            <String WC="0.91" CONTENT="order" HPOS="1315" VPOS="591" WIDTH="61" HEIGHT="21"/>
            <String WC="0.96" CONTENT="of" HPOS="1384" VPOS="593" WIDTH="20" HEIGHT="19"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="620" WIDTH="646" HEIGHT="26">
            <String WC="0.89" CONTENT="the" HPOS="757" VPOS="620" WIDTH="33" HEIGHT="20"/>
            <String WC="0.86" CONTENT="underwriters," HPOS="806" VPOS="620" WIDTH="149" HEIGHT="22"/>
            <String WC="0.96" CONTENT="Mr." HPOS="970" VPOS="621" WIDTH="36" HEIGHT="21"/>
            <String WC="0.97" CONTENT="Silas" HPOS="1022" VPOS="621" WIDTH="53" HEIGHT="22"/>
            <String WC="0.94" CONTENT="Brandreth" HPOS="1089" VPOS="623" WIDTH="112" HEIGHT="21"/>
            <String WC="0.89" CONTENT="will" HPOS="1217" VPOS="624" WIDTH="38" HEIGHT="21"/>
            <String WC="0.89" CONTENT="conduct" HPOS="1270" VPOS="624" WIDTH="83" HEIGHT="22"/>
            <String WC="0.84" CONTENT="the" HPOS="1371" VPOS="626" WIDTH="32" HEIGHT="20"/>
          </TextLine>
          <TextLine HPOS="757" VPOS="653" WIDTH="46" HEIGHT="20">
            <String WC="0.69" CONTENT="sale." HPOS="757" VPOS="653" WIDTH="46" HEIGHT="20"/>
          </TextLine>
        </TextBlock>
      </PrintSpace>
    </Page>
  </Layout>
</alto>
