<?xml version="1.0"?>
<MethodSetup Method="BDT::box">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.30/00 [400896]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="NTrees" modified="Yes">3</Option>
  <Option name="UseYesNoLeaf" modified="Yes">False</Option>
  <Option name="BoostType" modified="Yes">AdaBoost</Option>
 </Options>
 <Variables NVar="2" Score="rank">
  <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
  <Variable VarIndex="1" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
 </Variables>
 <Spectators NSpec="0" />
 <Classes NClass="2">
  <Class Name="Signal" Index="0" />
  <Class Name="Background" Index="1" />
 </Classes>
 <Transformations NTransformations="0" />
 <MVAPdfs />
 <Weights NTrees="3" AnalysisType="0">
<BinaryTree type="DecisionTree" boostWeight="0.5" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.920000017" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="1" Cut="-0.699999988" res="0" purity="0.5" nType="0">
<Node pos="l" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="1" nType="1"/>
<Node pos="r" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
</Node>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="0.25" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.25" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="1" Cut="0.800000012" res="0" purity="0.5" nType="0">
<Node pos="l" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="1" nType="1"/>
<Node pos="r" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
</Node>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="0.25" itree="2">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
</BinaryTree>
</Weights>
</MethodSetup>
