<?xml version="1.0"?>
<MethodSetup Method="Boost::bdt">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.30/00 [400896]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="Boost_Num" modified="Yes">2</Option>
  <Option name="Boost_Type" modified="Yes">Bagging</Option>
  <Option name="Boost_Transform" modified="Yes">linear</Option>
  <Option name="VarTransform" modified="Yes">None</Option>
 </Options>
 <Variables NVar="2" ElementsOf="pt">
  <Variable VarIndex="0" Expression="pt" Label="pt" Title="pt" Unit="" Internal="pt" Type="F" Min="1.01999998e+01" Max="6.45999985e+01" />
  <Variable VarIndex="1" Expression="met" Label="met" Title="met" Unit="" Internal="met" Type="F" Min="2.16000004e+01" Max="5.97000008e+01" />
 </Variables>
 <Spectators NSpec="0" />
 <Classes NClass="2">
  <Class Name="Signal" Index="0" />
  <Class Name="Background" Index="1" />
 </Classes>
 <Transformations NTransformations="0" />
 <MVAPdfs />
 <Weights NMethods="2">
  <Method Index="0" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="BDT" MethodName="bdt_0" JobName="tmvacv" Options="BoostType=Grad:UseYesNoLeaf=True" UseMainMethodTransformation="true">
   <Weights NTrees="2" AnalysisType="1">
<BinaryTree type="DecisionTree" boostWeight="1" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="32.8499985" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.314857811" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.206038713" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="36.1500015" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.167333275" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.184504002" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
  </Method>
  <Method Index="1" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="BDT" MethodName="bdt_1" JobName="tmvacv" Options="BoostType=Grad:UseYesNoLeaf=True" UseMainMethodTransformation="true">
   <Weights NTrees="2" AnalysisType="1">
<BinaryTree type="DecisionTree" boostWeight="1" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="36.8499985" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.302542001" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.204636171" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="41.1999969" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.165412307" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.208156943" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
  </Method>
 </Weights>
</MethodSetup>
