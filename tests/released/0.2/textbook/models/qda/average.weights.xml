<?xml version="1.0"?>
<MethodSetup Method="Boost::qda">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="Boost_Num" modified="Yes">2</Option>
  <Option name="Boost_Type" modified="Yes">Bagging</Option>
  <Option name="Boost_Transform" modified="Yes">linear</Option>
  <Option name="VarTransform" modified="Yes">N</Option>
 </Options>
 <Variables NVar="2">
  <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
  <Variable VarIndex="1" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
 </Variables>
 <Spectators NSpec="0" />
 <Classes NClass="2">
  <Class Name="Signal" Index="0" />
  <Class Name="Background" Index="1" />
 </Classes>
 <Transformations NTransformations="1">
  <Transform Name="Normalize">
   <Selection>
    <Input NInputs="2">
     <Input Type="Variable" Label="a" Expression="a" />
     <Input Type="Variable" Label="b" Expression="b" />
    </Input>
    <Output NOutputs="2">
     <Output Type="Variable" Label="a" Expression="a" />
     <Output Type="Variable" Label="b" Expression="b" />
    </Output>
   </Selection>
   <Class ClassIndex="0">
    <Ranges>
     <Range Index="0" Min="-2.76799989" Max="4.33599997" />
     <Range Index="1" Min="-3.19300008" Max="3.477" />
    </Ranges>
   </Class>
   <Class ClassIndex="1">
    <Ranges>
     <Range Index="0" Min="-2.76799989" Max="4.33599997" />
     <Range Index="1" Min="-3.19300008" Max="3.477" />
    </Ranges>
   </Class>
   <Class ClassIndex="2">
    <Ranges>
     <Range Index="0" Min="-2.76799989" Max="4.33599997" />
     <Range Index="1" Min="-3.19300008" Max="3.477" />
    </Ranges>
   </Class>
  </Transform>
 </Transformations>
 <MVAPdfs />
 <Weights NMethods="2">
  <Method Index="0" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="SVM" MethodName="qda_0" JobName="tmvacv" Options="Kernel=Polynomial:Order=2:Theta=1" UseMainMethodTransformation="true">
   <Weights fBparm="0.145671482" fGamma="1" fGammaList="" fTheta="1" fOrder="2" NSupVec="4">
<SupportVector Rows="1" Columns="6">0 1 3.43583815e-05 0 439.64035 360.225616</SupportVector>
<SupportVector Rows="1" Columns="6">1 1 0.641559064 0 -1.44403982 1.34001124</SupportVector>
<SupportVector Rows="1" Columns="6">2 -1 0.338157266 0 2.53950953 -2.87739348</SupportVector>
<SupportVector Rows="1" Columns="6">3 -1 0.0117058512 0 15.6188231 10.481061</SupportVector>
<SVMaxMin Var0="439.640342" Var1="360.225625"/>
<SVMaxMin Var0="-1.44403987" Var1="-2.87739354"/>
</Weights>
  </Method>
  <Method Index="1" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="SVM" MethodName="qda_1" JobName="tmvacv" Options="Kernel=Polynomial:Order=2:Theta=1" UseMainMethodTransformation="true">
   <Weights fBparm="0.446871304" fGamma="1" fGammaList="" fTheta="1" fOrder="2" NSupVec="4">
<SupportVector Rows="1" Columns="6">0 1 0.10326875 0 -6.96976948 -5.6471343</SupportVector>
<SupportVector Rows="1" Columns="6">1 1 1.15278125 0 -1.3447268 1.84987807</SupportVector>
<SupportVector Rows="1" Columns="6">2 -1 0.39768213 0 4.04061604 0.716102779</SupportVector>
<SupportVector Rows="1" Columns="6">3 -1 0.0993734151 0 0.870469153 -5.47449923</SupportVector>
<SVMaxMin Var0="4.04061597" Var1="1.84987809"/>
<SVMaxMin Var0="-6.96976925" Var1="-5.64713442"/>
</Weights>
  </Method>
 </Weights>
</MethodSetup>
