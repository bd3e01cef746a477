<?xml version="1.0"?>
<MethodSetup Method="Boost::both">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="Boost_Num" modified="Yes">3</Option>
  <Option name="Boost_Type" modified="Yes">Bagging</Option>
  <Option name="Boost_Transform" modified="Yes">linear</Option>
  <Option name="VarTransform" modified="Yes">N</Option>
 </Options>
 <Variables NVar="2" Score="probability">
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
 <Weights NMethods="3">
  <Method Index="0" Weight="0.078" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="BDT" MethodName="member_0" JobName="tmvacv" Options="BoostType=AdaBoost:UseYesNoLeaf=True" UseMainMethodTransformation="true">
   <Weights NTrees="3" AnalysisType="0">
<BinaryTree type="DecisionTree" boostWeight="1" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="-0.349325299" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0.943157256" nType="1" />
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0.279920936" nType="-1" />
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="-0.196931303" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1" />
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0.725590587" nType="1" />
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="2">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.0613739491" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0.172029719" nType="-1" />
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0.726442277" nType="1" />
</Node>
</BinaryTree>
</Weights>
  </Method>
  <Method Index="1" Weight="0.844" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="SVM" MethodName="member_1" JobName="tmvacv" Options="Kernel=RBF:Gamma=0.6726553440093994" UseMainMethodTransformation="true">
   <Weights fBparm="-3.97222303" fGamma="0.6726553440093994" fGammaList="" fTheta="1" fOrder="3" NSupVec="4">
<SupportVector Rows="1" Columns="6">0 -1 0.831777334 0 -0.257279903 0.314573944</SupportVector>
<SupportVector Rows="1" Columns="6">1 1 0.509244561 0 0.129287407 -0.605900228</SupportVector>
<SupportVector Rows="1" Columns="6">2 1 1.28933668 0 0.229666367 -0.117698342</SupportVector>
<SupportVector Rows="1" Columns="6">3 -1 9.9229002 0 0.813292563 -0.732157946</SupportVector>
<SVMaxMin Var0="0.813292563" Var1="0.314573944" />
<SVMaxMin Var0="-0.257279903" Var1="-0.732157946" />
</Weights>
  </Method>
  <Method Index="2" Weight="0.078" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="LD" MethodName="member_2" JobName="tmvacv" Options="" UseMainMethodTransformation="true">
   <Weights NOut="1" NCoeff="3"><Coefficient IndexOut="0" IndexCoeff="0" Value="1" /><Coefficient IndexOut="0" IndexCoeff="1" Value="0" /><Coefficient IndexOut="0" IndexCoeff="2" Value="0" /></Weights>
  </Method>
 </Weights>
</MethodSetup>
