<?xml version="1.0"?>
<MethodSetup Method="SVM::svm">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="Kernel" modified="Yes">RBF</Option>
  <Option name="C" modified="Yes">1.0</Option>
  <Option name="VarTransform" modified="Yes">D</Option>
 </Options>
 <Variables NVar="2">
  <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.28200006e+00" Max="2.76799989e+00" />
  <Variable VarIndex="1" Expression="b/2" Label="half" Title="half" Unit="" Internal="half" Type="F" Min="-1.27600002e+00" Max="1.75549996e+00" />
 </Variables>
 <Spectators NSpec="0" />
 <Classes NClass="2">
  <Class Name="Signal" Index="0" />
  <Class Name="Background" Index="1" />
 </Classes>
 <Transformations NTransformations="1">
  <Transform Name="Decorrelation">
   <Selection>
    <Input NInputs="2">
     <Input Type="Variable" Label="a" Expression="a" />
     <Input Type="Variable" Label="half" Expression="b/2" />
    </Input>
    <Output NOutputs="2">
     <Output Type="Variable" Label="a" Expression="a" />
     <Output Type="Variable" Label="half" Expression="b/2" />
    </Output>
   </Selection>
   <Matrix Rows="2" Columns="2">
        1.024530659486069e+00 -2.414097530270539e-01 -2.414097530270539e-01 1.668289978191317e+00 
      </Matrix>
   <Matrix Rows="2" Columns="2">
        1.024530659486069e+00 -2.414097530270539e-01 -2.414097530270539e-01 1.668289978191317e+00 
      </Matrix>
   <Matrix Rows="2" Columns="2">
        1.024530659486069e+00 -2.414097530270539e-01 -2.414097530270539e-01 1.668289978191317e+00 
      </Matrix>
  </Transform>
 </Transformations>
 <MVAPdfs />
 <Weights fBparm="-0.0529361969" fGamma="1" fGammaList="" fTheta="1" fOrder="3" NSupVec="51">
<SupportVector Rows="1" Columns="6">0 1 0.537284553 0 0.620762408 -0.227646038</SupportVector>
<SupportVector Rows="1" Columns="6">1 1 1.59602535 0 -1.19510221 0.927775502</SupportVector>
<SupportVector Rows="1" Columns="6">2 1 1.14227927 0 1.90015686 -0.513800919</SupportVector>
<SupportVector Rows="1" Columns="6">3 -1 1.46910155 0 0.865799904 0.308419228</SupportVector>
<SupportVector Rows="1" Columns="6">4 1 1.45181143 0 0.372800589 0.514823258</SupportVector>
<SupportVector Rows="1" Columns="6">5 -1 1.35643804 0 1.18609023 -1.05698168</SupportVector>
<SupportVector Rows="1" Columns="6">6 -1 0.301841229 0 1.67993867 1.25423729</SupportVector>
<SupportVector Rows="1" Columns="6">7 1 0.483644038 0 -1.01267302 1.438308</SupportVector>
<SupportVector Rows="1" Columns="6">8 -1 1.34300792 0 1.12311232 -0.197765142</SupportVector>
<SupportVector Rows="1" Columns="6">9 -1 0.675980687 0 0.0315238088 1.10202551</SupportVector>
<SupportVector Rows="1" Columns="6">10 1 0.691171288 0 0.139018789 0.324975342</SupportVector>
<SupportVector Rows="1" Columns="6">11 -1 1.43104959 0 -0.749051213 1.0184586</SupportVector>
<SupportVector Rows="1" Columns="6">12 1 0.679739714 0 0.781342983 1.569103</SupportVector>
<SupportVector Rows="1" Columns="6">13 -1 0.811773717 0 0.376651496 0.542921185</SupportVector>
<SupportVector Rows="1" Columns="6">14 1 0.342614204 0 -1.77914202 0.204095736</SupportVector>
<SupportVector Rows="1" Columns="6">15 -1 1.27670026 0 -0.242811918 1.17875266</SupportVector>
<SupportVector Rows="1" Columns="6">16 1 1.57404149 0 -0.256031483 0.716171145</SupportVector>
<SupportVector Rows="1" Columns="6">17 1 0.533182383 0 0.748841524 -1.44784904</SupportVector>
<SupportVector Rows="1" Columns="6">18 -1 0.796451151 0 2.57167768 1.15772116</SupportVector>
<SupportVector Rows="1" Columns="6">19 1 0.613788247 0 -0.0952988788 0.104636975</SupportVector>
<SupportVector Rows="1" Columns="6">20 -1 0.560332775 0 0.308651745 1.77877891</SupportVector>
<SupportVector Rows="1" Columns="6">21 -1 0.0961696878 0 1.70094037 0.548326612</SupportVector>
<SupportVector Rows="1" Columns="6">22 1 1.29253638 0 0.84986794 -0.716709852</SupportVector>
<SupportVector Rows="1" Columns="6">23 -1 0.755068898 0 1.77375507 0.188745424</SupportVector>
<SupportVector Rows="1" Columns="6">24 -1 0.00533049973 0 0.592604935 1.2526201</SupportVector>
<SupportVector Rows="1" Columns="6">25 -1 1.35345364 0 -0.539678991 0.939313352</SupportVector>
<SupportVector Rows="1" Columns="6">26 1 1.65933871 0 0.507177532 1.41213608</SupportVector>
<SupportVector Rows="1" Columns="6">27 1 1.29264855 0 1.29156709 0.847018659</SupportVector>
<SupportVector Rows="1" Columns="6">28 -1 1.35494578 0 0.268991023 0.965500891</SupportVector>
<SupportVector Rows="1" Columns="6">29 -1 0.948312819 0 0.639077246 1.49224365</SupportVector>
<SupportVector Rows="1" Columns="6">30 -1 0.134874791 0 0.938779473 1.71892941</SupportVector>
<SupportVector Rows="1" Columns="6">31 -1 0.452892125 0 0.849231422 2.54976153</SupportVector>
<SupportVector Rows="1" Columns="6">32 -1 0.550633252 0 0.222988501 -0.0638225377</SupportVector>
<SupportVector Rows="1" Columns="6">33 1 0.42261675 0 2.01917863 -0.802893817</SupportVector>
<SupportVector Rows="1" Columns="6">34 1 0.655997157 0 -0.263812572 0.749427021</SupportVector>
<SupportVector Rows="1" Columns="6">35 -1 0.486467332 0 0.701618493 0.136816666</SupportVector>
<SupportVector Rows="1" Columns="6">36 1 1.39641225 0 -1.1915307 1.13561118</SupportVector>
<SupportVector Rows="1" Columns="6">37 -1 1.12141168 0 0.393833876 1.07385945</SupportVector>
<SupportVector Rows="1" Columns="6">38 1 0.678860366 0 0.670708358 -0.169318601</SupportVector>
<SupportVector Rows="1" Columns="6">39 1 0.83010906 0 -0.00472071441 0.942173839</SupportVector>
<SupportVector Rows="1" Columns="6">40 -1 0.610322535 0 0.719261467 -0.361236691</SupportVector>
<SupportVector Rows="1" Columns="6">41 -1 0.819980979 0 1.03313315 1.52508199</SupportVector>
<SupportVector Rows="1" Columns="6">42 1 1.48874426 0 0.135190234 1.32253253</SupportVector>
<SupportVector Rows="1" Columns="6">43 -1 0.473037243 0 -1.0013665 0.416429162</SupportVector>
<SupportVector Rows="1" Columns="6">44 1 0.542560697 0 -0.237052068 0.167849243</SupportVector>
<SupportVector Rows="1" Columns="6">45 1 0.0576339625 0 1.65599978 -0.939692259</SupportVector>
<SupportVector Rows="1" Columns="6">46 1 0.5381639 0 -1.00056183 -0.813263774</SupportVector>
<SupportVector Rows="1" Columns="6">47 -1 0.468041927 0 1.73928034 2.18453884</SupportVector>
<SupportVector Rows="1" Columns="6">48 -1 1.21467614 0 -0.951725304 1.33854234</SupportVector>
<SupportVector Rows="1" Columns="6">49 1 1.23109388 0 1.02512157 -0.751559198</SupportVector>
<SupportVector Rows="1" Columns="6">50 -1 0.864001811 0 -0.0277056899 0.492367387</SupportVector>
<SVMaxMin Var0="2.57167768" Var1="2.54976153"/>
<SVMaxMin Var0="-1.77914202" Var1="-1.44784904"/>
</Weights>
</MethodSetup>
