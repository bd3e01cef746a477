<?xml version="1.0"?>
<MethodSetup Method="BDT::bdt">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.30/00 [400896]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="BoostType" modified="Yes">Grad</Option>
  <Option name="NTrees" modified="Yes">2</Option>
  <Option name="MaxDepth" modified="Yes">1</Option>
  <Option name="Shrinkage" modified="Yes">0.5</Option>
  <Option name="UseYesNoLeaf" modified="Yes">True</Option>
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
</MethodSetup>
