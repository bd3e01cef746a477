<?xml version="1.0"?>
<MethodSetup Method="Category::svm">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="VarTransform" modified="Yes">None</Option>
 </Options>
 <Variables NVar="2">
    <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.28200006e+00" Max="2.76799989e+00" />
    <Variable VarIndex="1" Expression="b/2" Label="half" Title="half" Unit="" Internal="half" Type="F" Min="-1.27600002e+00" Max="1.75549996e+00" />
   </Variables>
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="2.00000000e+00" />
   </Spectators>
   <Classes NClass="2">
  <Class Name="Signal" Index="0" />
  <Class Name="Background" Index="1" />
 </Classes>
 <Transformations NTransformations="0" />
 <MVAPdfs />
 <Weights NSubMethods="4">
  <SubMethod Method="SVM::svm_0" Index="0" Cut="fold==0" Variables="">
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
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="2.00000000e+00" />
   </Spectators>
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
   <Weights fBparm="-0.18611926" fGamma="1" fGammaList="" fTheta="1" fOrder="3" NSupVec="58">
<SupportVector Rows="1" Columns="6">0 -1 0.835815132 0 0.767928243 0.608642638</SupportVector>
<SupportVector Rows="1" Columns="6">1 -1 0.330923945 0 1.65619731 0.960109711</SupportVector>
<SupportVector Rows="1" Columns="6">2 1 1.25854337 0 0.0329576395 1.1605041</SupportVector>
<SupportVector Rows="1" Columns="6">3 -1 0.622482777 0 0.222988501 -0.0638225377</SupportVector>
<SupportVector Rows="1" Columns="6">4 -1 1.5334332 0 1.18609023 -1.05698168</SupportVector>
<SupportVector Rows="1" Columns="6">5 -1 0.625402629 0 0.542337596 2.70103359</SupportVector>
<SupportVector Rows="1" Columns="6">6 1 0.769154131 0 0.706754863 -0.493647933</SupportVector>
<SupportVector Rows="1" Columns="6">7 -1 0.764186144 0 0.0315238088 1.10202551</SupportVector>
<SupportVector Rows="1" Columns="6">8 1 0.70140481 0 0.0132240281 -0.405967653</SupportVector>
<SupportVector Rows="1" Columns="6">9 1 0.740460277 0 1.70905793 -0.779773772</SupportVector>
<SupportVector Rows="1" Columns="6">10 -1 1.58910239 0 0.3764413 -0.166853935</SupportVector>
<SupportVector Rows="1" Columns="6">11 1 0.428810477 0 -0.869821608 -0.383207738</SupportVector>
<SupportVector Rows="1" Columns="6">12 1 1.1732589 0 0.852458775 -0.714097559</SupportVector>
<SupportVector Rows="1" Columns="6">13 -1 0.786627591 0 1.73928034 2.18453884</SupportVector>
<SupportVector Rows="1" Columns="6">14 1 0.615323305 0 0.670708358 -0.169318601</SupportVector>
<SupportVector Rows="1" Columns="6">15 1 1.54149652 0 0.763994634 0.403309464</SupportVector>
<SupportVector Rows="1" Columns="6">16 -1 0.482394248 0 0.308651745 1.77877891</SupportVector>
<SupportVector Rows="1" Columns="6">17 -1 0.813538432 0 2.44070244 0.982322812</SupportVector>
<SupportVector Rows="1" Columns="6">18 1 0.829729974 0 0.603882611 0.648102343</SupportVector>
<SupportVector Rows="1" Columns="6">19 -1 0.54348588 0 1.27813613 0.809898138</SupportVector>
<SupportVector Rows="1" Columns="6">20 1 0.859220862 0 0.668819845 0.77379936</SupportVector>
<SupportVector Rows="1" Columns="6">21 -1 0.946376204 0 -0.397392422 1.20067382</SupportVector>
<SupportVector Rows="1" Columns="6">22 -1 1.60259795 0 0.536697686 1.45432806</SupportVector>
<SupportVector Rows="1" Columns="6">23 -1 0.766716599 0 0.4888587 0.841180325</SupportVector>
<SupportVector Rows="1" Columns="6">24 1 0.616120338 0 0.781342983 1.569103</SupportVector>
<SupportVector Rows="1" Columns="6">25 -1 0.917698145 0 0.376651496 0.542921185</SupportVector>
<SupportVector Rows="1" Columns="6">26 -1 0.855281174 0 -0.187539399 1.6926589</SupportVector>
<SupportVector Rows="1" Columns="6">27 -1 0.655378163 0 0.185628861 0.201194152</SupportVector>
<SupportVector Rows="1" Columns="6">28 -1 0.534761608 0 -1.0013665 0.416429162</SupportVector>
<SupportVector Rows="1" Columns="6">29 1 1.17527246 0 0.335135013 -0.893533826</SupportVector>
<SupportVector Rows="1" Columns="6">30 -1 1.25424373 0 0.565967321 -0.437108815</SupportVector>
<SupportVector Rows="1" Columns="6">31 -1 0.647296369 0 1.77375507 0.188745424</SupportVector>
<SupportVector Rows="1" Columns="6">32 1 0.430407494 0 -0.313921094 0.322931439</SupportVector>
<SupportVector Rows="1" Columns="6">33 1 0.690701187 0 -2.36356854 0.727735817</SupportVector>
<SupportVector Rows="1" Columns="6">34 1 1.17724419 0 1.02317238 -0.936411679</SupportVector>
<SupportVector Rows="1" Columns="6">35 1 0.752416074 0 -0.00472071441 0.942173839</SupportVector>
<SupportVector Rows="1" Columns="6">36 1 0.523662448 0 2.01917863 -0.802893817</SupportVector>
<SupportVector Rows="1" Columns="6">37 1 0.816637099 0 -0.256031483 0.716171145</SupportVector>
<SupportVector Rows="1" Columns="6">38 -1 0.759968817 0 0.50500226 -1.95116282</SupportVector>
<SupportVector Rows="1" Columns="6">39 1 1.11985648 0 -0.800412178 1.66062081</SupportVector>
<SupportVector Rows="1" Columns="6">40 -1 0.797925055 0 2.07540417 -0.801639557</SupportVector>
<SupportVector Rows="1" Columns="6">41 -1 1.37650669 0 0.487359226 0.242896035</SupportVector>
<SupportVector Rows="1" Columns="6">42 1 1.52316427 0 0.0889671743 0.479378462</SupportVector>
<SupportVector Rows="1" Columns="6">43 1 0.736102879 0 -1.29662812 0.842928112</SupportVector>
<SupportVector Rows="1" Columns="6">44 -1 1.37317336 0 -0.951725304 1.33854234</SupportVector>
<SupportVector Rows="1" Columns="6">45 1 0.0661816373 0 -1.20509863 0.0462744422</SupportVector>
<SupportVector Rows="1" Columns="6">46 -1 0.976741254 0 -0.0277056899 0.492367387</SupportVector>
<SupportVector Rows="1" Columns="6">47 1 1.3494072 0 0.135190234 1.32253253</SupportVector>
<SupportVector Rows="1" Columns="6">48 1 0.486998111 0 0.620762408 -0.227646038</SupportVector>
<SupportVector Rows="1" Columns="6">49 -1 0.673437595 0 1.12311232 -0.197765142</SupportVector>
<SupportVector Rows="1" Columns="6">50 1 0.4917804 0 -0.237052068 0.167849243</SupportVector>
<SupportVector Rows="1" Columns="6">51 1 1.17166483 0 1.29156709 0.847018659</SupportVector>
<SupportVector Rows="1" Columns="6">52 1 0.576267838 0 2.43090749 -0.844315827</SupportVector>
<SupportVector Rows="1" Columns="6">53 -1 1.38498199 0 0.990055799 -0.222006604</SupportVector>
<SupportVector Rows="1" Columns="6">54 1 0.792268634 0 1.98885274 -2.1525526</SupportVector>
<SupportVector Rows="1" Columns="6">55 1 1.14503813 0 0.213782027 -2.10652828</SupportVector>
<SupportVector Rows="1" Columns="6">56 -1 1.22809613 0 0.592604935 1.2526201</SupportVector>
<SupportVector Rows="1" Columns="6">57 1 1.11997867 0 -0.493215472 1.22002971</SupportVector>
<SVMaxMin Var0="2.44070244" Var1="2.70103359"/>
<SVMaxMin Var0="-2.36356854" Var1="-2.1525526"/>
</Weights>
    </SubMethod>
  <SubMethod Method="SVM::svm_1" Index="1" Cut="fold==1" Variables="">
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
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="2.00000000e+00" />
   </Spectators>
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
   <Weights fBparm="-0.32156083" fGamma="1" fGammaList="" fTheta="1" fOrder="3" NSupVec="53">
<SupportVector Rows="1" Columns="6">0 -1 1.32453227 0 0.268991023 0.965500891</SupportVector>
<SupportVector Rows="1" Columns="6">1 1 0.803090394 0 -1.19510221 0.927775502</SupportVector>
<SupportVector Rows="1" Columns="6">2 -1 1.38824034 0 0.865799904 0.308419228</SupportVector>
<SupportVector Rows="1" Columns="6">3 1 1.28160846 0 0.372800589 0.514823258</SupportVector>
<SupportVector Rows="1" Columns="6">4 -1 1.04288459 0 2.57167768 1.15772116</SupportVector>
<SupportVector Rows="1" Columns="6">5 1 0.826380193 0 -0.490078539 0.357188016</SupportVector>
<SupportVector Rows="1" Columns="6">6 -1 0.698734522 0 -0.402140826 1.42497253</SupportVector>
<SupportVector Rows="1" Columns="6">7 -1 0.596623003 0 0.719261467 -0.361236691</SupportVector>
<SupportVector Rows="1" Columns="6">8 1 0.369068742 0 -1.1915307 1.13561118</SupportVector>
<SupportVector Rows="1" Columns="6">9 -1 0.662995517 0 0.4888587 0.841180325</SupportVector>
<SupportVector Rows="1" Columns="6">10 1 0.426944047 0 -1.01267302 1.438308</SupportVector>
<SupportVector Rows="1" Columns="6">11 1 1.14265752 0 0.852458775 -0.714097559</SupportVector>
<SupportVector Rows="1" Columns="6">12 -1 1.31869733 0 -0.242811918 1.17875266</SupportVector>
<SupportVector Rows="1" Columns="6">13 -1 0.818350911 0 -0.397392422 1.20067382</SupportVector>
<SupportVector Rows="1" Columns="6">14 1 0.749092758 0 0.706754863 -0.493647933</SupportVector>
<SupportVector Rows="1" Columns="6">15 -1 0.714051247 0 0.542337596 2.70103359</SupportVector>
<SupportVector Rows="1" Columns="6">16 1 1.00285792 0 0.213782027 -2.10652828</SupportVector>
<SupportVector Rows="1" Columns="6">17 -1 0.176775753 0 0.980826139 1.5172646</SupportVector>
<SupportVector Rows="1" Columns="6">18 1 0.83681035 0 0.668819845 0.77379936</SupportVector>
<SupportVector Rows="1" Columns="6">19 -1 0.0187924895 0 1.13707554 1.29916441</SupportVector>
<SupportVector Rows="1" Columns="6">20 -1 0.689982116 0 2.07540417 -0.801639557</SupportVector>
<SupportVector Rows="1" Columns="6">21 -1 0.65716058 0 0.50500226 -1.95116282</SupportVector>
<SupportVector Rows="1" Columns="6">22 1 1.40025365 0 0.84986794 -0.716709852</SupportVector>
<SupportVector Rows="1" Columns="6">23 1 0.369255155 0 -1.00056183 -0.813263774</SupportVector>
<SupportVector Rows="1" Columns="6">24 -1 0.558120012 0 1.70094037 0.548326612</SupportVector>
<SupportVector Rows="1" Columns="6">25 -1 1.10751092 0 0.453660578 1.42635763</SupportVector>
<SupportVector Rows="1" Columns="6">26 -1 1.09624016 0 0.393833876 1.07385945</SupportVector>
<SupportVector Rows="1" Columns="6">27 -1 0.566718936 0 0.185628861 0.201194152</SupportVector>
<SupportVector Rows="1" Columns="6">28 -1 1.3741293 0 0.3764413 -0.166853935</SupportVector>
<SupportVector Rows="1" Columns="6">29 1 1.48343647 0 0.0889671743 0.479378462</SupportVector>
<SupportVector Rows="1" Columns="6">30 -1 1.08457017 0 0.565967321 -0.437108815</SupportVector>
<SupportVector Rows="1" Columns="6">31 -1 0.671018541 0 0.809012651 0.680337965</SupportVector>
<SupportVector Rows="1" Columns="6">32 1 0.610141873 0 0.139018789 0.324975342</SupportVector>
<SupportVector Rows="1" Columns="6">33 1 1.50129056 0 0.763994634 0.403309464</SupportVector>
<SupportVector Rows="1" Columns="6">34 1 0.73667258 0 0.478378475 -0.597753525</SupportVector>
<SupportVector Rows="1" Columns="6">35 1 0.541830838 0 -0.0952988788 0.104636975</SupportVector>
<SupportVector Rows="1" Columns="6">36 -1 0.0713546202 0 0.639077246 1.49224365</SupportVector>
<SupportVector Rows="1" Columns="6">37 -1 0.901792288 0 1.57955384 2.31724811</SupportVector>
<SupportVector Rows="1" Columns="6">38 1 1.0083642 0 1.90015686 -0.513800919</SupportVector>
<SupportVector Rows="1" Columns="6">39 -1 1.1976223 0 0.990055799 -0.222006604</SupportVector>
<SupportVector Rows="1" Columns="6">40 -1 1.23627877 0 0.487359226 0.242896035</SupportVector>
<SupportVector Rows="1" Columns="6">41 1 1.4648062 0 0.507177532 1.41213608</SupportVector>
<SupportVector Rows="1" Columns="6">42 -1 0.47554794 0 0.701618493 0.136816666</SupportVector>
<SupportVector Rows="1" Columns="6">43 1 0.419181436 0 -0.313921094 0.322931439</SupportVector>
<SupportVector Rows="1" Columns="6">44 1 1.09064794 0 -0.800412178 1.66062081</SupportVector>
<SupportVector Rows="1" Columns="6">45 -1 1.39892781 0 -0.749051213 1.0184586</SupportVector>
<SupportVector Rows="1" Columns="6">46 1 0.80808866 0 0.603882611 0.648102343</SupportVector>
<SupportVector Rows="1" Columns="6">47 1 0.413230598 0 -2.36356854 0.727735817</SupportVector>
<SupportVector Rows="1" Columns="6">48 1 1.22571754 0 0.0329576395 1.1605041</SupportVector>
<SupportVector Rows="1" Columns="6">49 -1 1.32307351 0 -0.539678991 0.939313352</SupportVector>
<SupportVector Rows="1" Columns="6">50 1 0.585660994 0 1.98885274 -2.1525526</SupportVector>
<SupportVector Rows="1" Columns="6">51 1 0.53042835 0 2.43090749 -0.844315827</SupportVector>
<SupportVector Rows="1" Columns="6">52 1 1.54320872 0 -0.493215472 1.22002971</SupportVector>
<SVMaxMin Var0="2.57167768" Var1="2.70103359"/>
<SVMaxMin Var0="-2.36356854" Var1="-2.1525526"/>
</Weights>
    </SubMethod>
  <SubMethod Method="SVM::svm_2" Index="2" Cut="fold==2" Variables="">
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
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="2.00000000e+00" />
   </Spectators>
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
    </SubMethod>
  <SubMethod Method="Boost::svm_3" Index="3" Cut="fold==-1" Variables="">
   <GeneralInfo>
    <Info name="TMVA Release" value="4.2.1 [262657]" />
    <Info name="AnalysisType" value="Classification" />
   </GeneralInfo>
   <Options>
    <Option name="Boost_Num" modified="Yes">3</Option>
    <Option name="Boost_Type" modified="Yes">Bagging</Option>
    <Option name="Boost_Transform" modified="Yes">linear</Option>
    <Option name="VarTransform" modified="Yes">D</Option>
   </Options>
   <Variables NVar="2">
    <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.28200006e+00" Max="2.76799989e+00" />
    <Variable VarIndex="1" Expression="b/2" Label="half" Title="half" Unit="" Internal="half" Type="F" Min="-1.27600002e+00" Max="1.75549996e+00" />
   </Variables>
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="2.00000000e+00" />
   </Spectators>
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
   <Weights NMethods="3">
    <Method Index="0" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="SVM" MethodName="svm_0" JobName="tmvacv" Options="Kernel=RBF:C=1.0" UseMainMethodTransformation="true">
     <Weights fBparm="-0.18611926" fGamma="1" fGammaList="" fTheta="1" fOrder="3" NSupVec="58">
<SupportVector Rows="1" Columns="6">0 -1 0.835815132 0 0.767928243 0.608642638</SupportVector>
<SupportVector Rows="1" Columns="6">1 -1 0.330923945 0 1.65619731 0.960109711</SupportVector>
<SupportVector Rows="1" Columns="6">2 1 1.25854337 0 0.0329576395 1.1605041</SupportVector>
<SupportVector Rows="1" Columns="6">3 -1 0.622482777 0 0.222988501 -0.0638225377</SupportVector>
<SupportVector Rows="1" Columns="6">4 -1 1.5334332 0 1.18609023 -1.05698168</SupportVector>
<SupportVector Rows="1" Columns="6">5 -1 0.625402629 0 0.542337596 2.70103359</SupportVector>
<SupportVector Rows="1" Columns="6">6 1 0.769154131 0 0.706754863 -0.493647933</SupportVector>
<SupportVector Rows="1" Columns="6">7 -1 0.764186144 0 0.0315238088 1.10202551</SupportVector>
<SupportVector Rows="1" Columns="6">8 1 0.70140481 0 0.0132240281 -0.405967653</SupportVector>
<SupportVector Rows="1" Columns="6">9 1 0.740460277 0 1.70905793 -0.779773772</SupportVector>
<SupportVector Rows="1" Columns="6">10 -1 1.58910239 0 0.3764413 -0.166853935</SupportVector>
<SupportVector Rows="1" Columns="6">11 1 0.428810477 0 -0.869821608 -0.383207738</SupportVector>
<SupportVector Rows="1" Columns="6">12 1 1.1732589 0 0.852458775 -0.714097559</SupportVector>
<SupportVector Rows="1" Columns="6">13 -1 0.786627591 0 1.73928034 2.18453884</SupportVector>
<SupportVector Rows="1" Columns="6">14 1 0.615323305 0 0.670708358 -0.169318601</SupportVector>
<SupportVector Rows="1" Columns="6">15 1 1.54149652 0 0.763994634 0.403309464</SupportVector>
<SupportVector Rows="1" Columns="6">16 -1 0.482394248 0 0.308651745 1.77877891</SupportVector>
<SupportVector Rows="1" Columns="6">17 -1 0.813538432 0 2.44070244 0.982322812</SupportVector>
<SupportVector Rows="1" Columns="6">18 1 0.829729974 0 0.603882611 0.648102343</SupportVector>
<SupportVector Rows="1" Columns="6">19 -1 0.54348588 0 1.27813613 0.809898138</SupportVector>
<SupportVector Rows="1" Columns="6">20 1 0.859220862 0 0.668819845 0.77379936</SupportVector>
<SupportVector Rows="1" Columns="6">21 -1 0.946376204 0 -0.397392422 1.20067382</SupportVector>
<SupportVector Rows="1" Columns="6">22 -1 1.60259795 0 0.536697686 1.45432806</SupportVector>
<SupportVector Rows="1" Columns="6">23 -1 0.766716599 0 0.4888587 0.841180325</SupportVector>
<SupportVector Rows="1" Columns="6">24 1 0.616120338 0 0.781342983 1.569103</SupportVector>
<SupportVector Rows="1" Columns="6">25 -1 0.917698145 0 0.376651496 0.542921185</SupportVector>
<SupportVector Rows="1" Columns="6">26 -1 0.855281174 0 -0.187539399 1.6926589</SupportVector>
<SupportVector Rows="1" Columns="6">27 -1 0.655378163 0 0.185628861 0.201194152</SupportVector>
<SupportVector Rows="1" Columns="6">28 -1 0.534761608 0 -1.0013665 0.416429162</SupportVector>
<SupportVector Rows="1" Columns="6">29 1 1.17527246 0 0.335135013 -0.893533826</SupportVector>
<SupportVector Rows="1" Columns="6">30 -1 1.25424373 0 0.565967321 -0.437108815</SupportVector>
<SupportVector Rows="1" Columns="6">31 -1 0.647296369 0 1.77375507 0.188745424</SupportVector>
<SupportVector Rows="1" Columns="6">32 1 0.430407494 0 -0.313921094 0.322931439</SupportVector>
<SupportVector Rows="1" Columns="6">33 1 0.690701187 0 -2.36356854 0.727735817</SupportVector>
<SupportVector Rows="1" Columns="6">34 1 1.17724419 0 1.02317238 -0.936411679</SupportVector>
<SupportVector Rows="1" Columns="6">35 1 0.752416074 0 -0.00472071441 0.942173839</SupportVector>
<SupportVector Rows="1" Columns="6">36 1 0.523662448 0 2.01917863 -0.802893817</SupportVector>
<SupportVector Rows="1" Columns="6">37 1 0.816637099 0 -0.256031483 0.716171145</SupportVector>
<SupportVector Rows="1" Columns="6">38 -1 0.759968817 0 0.50500226 -1.95116282</SupportVector>
<SupportVector Rows="1" Columns="6">39 1 1.11985648 0 -0.800412178 1.66062081</SupportVector>
<SupportVector Rows="1" Columns="6">40 -1 0.797925055 0 2.07540417 -0.801639557</SupportVector>
<SupportVector Rows="1" Columns="6">41 -1 1.37650669 0 0.487359226 0.242896035</SupportVector>
<SupportVector Rows="1" Columns="6">42 1 1.52316427 0 0.0889671743 0.479378462</SupportVector>
<SupportVector Rows="1" Columns="6">43 1 0.736102879 0 -1.29662812 0.842928112</SupportVector>
<SupportVector Rows="1" Columns="6">44 -1 1.37317336 0 -0.951725304 1.33854234</SupportVector>
<SupportVector Rows="1" Columns="6">45 1 0.0661816373 0 -1.20509863 0.0462744422</SupportVector>
<SupportVector Rows="1" Columns="6">46 -1 0.976741254 0 -0.0277056899 0.492367387</SupportVector>
<SupportVector Rows="1" Columns="6">47 1 1.3494072 0 0.135190234 1.32253253</SupportVector>
<SupportVector Rows="1" Columns="6">48 1 0.486998111 0 0.620762408 -0.227646038</SupportVector>
<SupportVector Rows="1" Columns="6">49 -1 0.673437595 0 1.12311232 -0.197765142</SupportVector>
<SupportVector Rows="1" Columns="6">50 1 0.4917804 0 -0.237052068 0.167849243</SupportVector>
<SupportVector Rows="1" Columns="6">51 1 1.17166483 0 1.29156709 0.847018659</SupportVector>
<SupportVector Rows="1" Columns="6">52 1 0.576267838 0 2.43090749 -0.844315827</SupportVector>
<SupportVector Rows="1" Columns="6">53 -1 1.38498199 0 0.990055799 -0.222006604</SupportVector>
<SupportVector Rows="1" Columns="6">54 1 0.792268634 0 1.98885274 -2.1525526</SupportVector>
<SupportVector Rows="1" Columns="6">55 1 1.14503813 0 0.213782027 -2.10652828</SupportVector>
<SupportVector Rows="1" Columns="6">56 -1 1.22809613 0 0.592604935 1.2526201</SupportVector>
<SupportVector Rows="1" Columns="6">57 1 1.11997867 0 -0.493215472 1.22002971</SupportVector>
<SVMaxMin Var0="2.44070244" Var1="2.70103359"/>
<SVMaxMin Var0="-2.36356854" Var1="-2.1525526"/>
</Weights>
    </Method>
    <Method Index="1" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="SVM" MethodName="svm_1" JobName="tmvacv" Options="Kernel=RBF:C=1.0" UseMainMethodTransformation="true">
     <Weights fBparm="-0.32156083" fGamma="1" fGammaList="" fTheta="1" fOrder="3" NSupVec="53">
<SupportVector Rows="1" Columns="6">0 -1 1.32453227 0 0.268991023 0.965500891</SupportVector>
<SupportVector Rows="1" Columns="6">1 1 0.803090394 0 -1.19510221 0.927775502</SupportVector>
<SupportVector Rows="1" Columns="6">2 -1 1.38824034 0 0.865799904 0.308419228</SupportVector>
<SupportVector Rows="1" Columns="6">3 1 1.28160846 0 0.372800589 0.514823258</SupportVector>
<SupportVector Rows="1" Columns="6">4 -1 1.04288459 0 2.57167768 1.15772116</SupportVector>
<SupportVector Rows="1" Columns="6">5 1 0.826380193 0 -0.490078539 0.357188016</SupportVector>
<SupportVector Rows="1" Columns="6">6 -1 0.698734522 0 -0.402140826 1.42497253</SupportVector>
<SupportVector Rows="1" Columns="6">7 -1 0.596623003 0 0.719261467 -0.361236691</SupportVector>
<SupportVector Rows="1" Columns="6">8 1 0.369068742 0 -1.1915307 1.13561118</SupportVector>
<SupportVector Rows="1" Columns="6">9 -1 0.662995517 0 0.4888587 0.841180325</SupportVector>
<SupportVector Rows="1" Columns="6">10 1 0.426944047 0 -1.01267302 1.438308</SupportVector>
<SupportVector Rows="1" Columns="6">11 1 1.14265752 0 0.852458775 -0.714097559</SupportVector>
<SupportVector Rows="1" Columns="6">12 -1 1.31869733 0 -0.242811918 1.17875266</SupportVector>
<SupportVector Rows="1" Columns="6">13 -1 0.818350911 0 -0.397392422 1.20067382</SupportVector>
<SupportVector Rows="1" Columns="6">14 1 0.749092758 0 0.706754863 -0.493647933</SupportVector>
<SupportVector Rows="1" Columns="6">15 -1 0.714051247 0 0.542337596 2.70103359</SupportVector>
<SupportVector Rows="1" Columns="6">16 1 1.00285792 0 0.213782027 -2.10652828</SupportVector>
<SupportVector Rows="1" Columns="6">17 -1 0.176775753 0 0.980826139 1.5172646</SupportVector>
<SupportVector Rows="1" Columns="6">18 1 0.83681035 0 0.668819845 0.77379936</SupportVector>
<SupportVector Rows="1" Columns="6">19 -1 0.0187924895 0 1.13707554 1.29916441</SupportVector>
<SupportVector Rows="1" Columns="6">20 -1 0.689982116 0 2.07540417 -0.801639557</SupportVector>
<SupportVector Rows="1" Columns="6">21 -1 0.65716058 0 0.50500226 -1.95116282</SupportVector>
<SupportVector Rows="1" Columns="6">22 1 1.40025365 0 0.84986794 -0.716709852</SupportVector>
<SupportVector Rows="1" Columns="6">23 1 0.369255155 0 -1.00056183 -0.813263774</SupportVector>
<SupportVector Rows="1" Columns="6">24 -1 0.558120012 0 1.70094037 0.548326612</SupportVector>
<SupportVector Rows="1" Columns="6">25 -1 1.10751092 0 0.453660578 1.42635763</SupportVector>
<SupportVector Rows="1" Columns="6">26 -1 1.09624016 0 0.393833876 1.07385945</SupportVector>
<SupportVector Rows="1" Columns="6">27 -1 0.566718936 0 0.185628861 0.201194152</SupportVector>
<SupportVector Rows="1" Columns="6">28 -1 1.3741293 0 0.3764413 -0.166853935</SupportVector>
<SupportVector Rows="1" Columns="6">29 1 1.48343647 0 0.0889671743 0.479378462</SupportVector>
<SupportVector Rows="1" Columns="6">30 -1 1.08457017 0 0.565967321 -0.437108815</SupportVector>
<SupportVector Rows="1" Columns="6">31 -1 0.671018541 0 0.809012651 0.680337965</SupportVector>
<SupportVector Rows="1" Columns="6">32 1 0.610141873 0 0.139018789 0.324975342</SupportVector>
<SupportVector Rows="1" Columns="6">33 1 1.50129056 0 0.763994634 0.403309464</SupportVector>
<SupportVector Rows="1" Columns="6">34 1 0.73667258 0 0.478378475 -0.597753525</SupportVector>
<SupportVector Rows="1" Columns="6">35 1 0.541830838 0 -0.0952988788 0.104636975</SupportVector>
<SupportVector Rows="1" Columns="6">36 -1 0.0713546202 0 0.639077246 1.49224365</SupportVector>
<SupportVector Rows="1" Columns="6">37 -1 0.901792288 0 1.57955384 2.31724811</SupportVector>
<SupportVector Rows="1" Columns="6">38 1 1.0083642 0 1.90015686 -0.513800919</SupportVector>
<SupportVector Rows="1" Columns="6">39 -1 1.1976223 0 0.990055799 -0.222006604</SupportVector>
<SupportVector Rows="1" Columns="6">40 -1 1.23627877 0 0.487359226 0.242896035</SupportVector>
<SupportVector Rows="1" Columns="6">41 1 1.4648062 0 0.507177532 1.41213608</SupportVector>
<SupportVector Rows="1" Columns="6">42 -1 0.47554794 0 0.701618493 0.136816666</SupportVector>
<SupportVector Rows="1" Columns="6">43 1 0.419181436 0 -0.313921094 0.322931439</SupportVector>
<SupportVector Rows="1" Columns="6">44 1 1.09064794 0 -0.800412178 1.66062081</SupportVector>
<SupportVector Rows="1" Columns="6">45 -1 1.39892781 0 -0.749051213 1.0184586</SupportVector>
<SupportVector Rows="1" Columns="6">46 1 0.80808866 0 0.603882611 0.648102343</SupportVector>
<SupportVector Rows="1" Columns="6">47 1 0.413230598 0 -2.36356854 0.727735817</SupportVector>
<SupportVector Rows="1" Columns="6">48 1 1.22571754 0 0.0329576395 1.1605041</SupportVector>
<SupportVector Rows="1" Columns="6">49 -1 1.32307351 0 -0.539678991 0.939313352</SupportVector>
<SupportVector Rows="1" Columns="6">50 1 0.585660994 0 1.98885274 -2.1525526</SupportVector>
<SupportVector Rows="1" Columns="6">51 1 0.53042835 0 2.43090749 -0.844315827</SupportVector>
<SupportVector Rows="1" Columns="6">52 1 1.54320872 0 -0.493215472 1.22002971</SupportVector>
<SVMaxMin Var0="2.57167768" Var1="2.70103359"/>
<SVMaxMin Var0="-2.36356854" Var1="-2.1525526"/>
</Weights>
    </Method>
    <Method Index="2" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="SVM" MethodName="svm_2" JobName="tmvacv" Options="Kernel=RBF:C=1.0" UseMainMethodTransformation="true">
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
    </Method>
   </Weights>
  </SubMethod>
 </Weights>
</MethodSetup>
