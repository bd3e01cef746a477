<?xml version="1.0"?>
<MethodSetup Method="BDT::flat">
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
 <Variables NVar="2" Missing="-999.0">
  <Variable VarIndex="0" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-2.80800009e+00" Max="3.32900000e+00" />
  <Variable VarIndex="1" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.12500000e+00" Max="3.16199994e+00" />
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
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="1.32949996" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.392613769" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.377390444" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="1.32949996" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.0967544615" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.18837285" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
</MethodSetup>
