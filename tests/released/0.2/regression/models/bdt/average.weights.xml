<?xml version="1.0"?>
<MethodSetup Method="BDT::bdt">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.30/00 [400896]" />
  <Info name="AnalysisType" value="Regression" />
 </GeneralInfo>
 <Options>
  <Option name="BoostType" modified="Yes">Grad</Option>
  <Option name="NTrees" modified="Yes">4</Option>
  <Option name="MaxDepth" modified="Yes">1</Option>
  <Option name="MinNodeSize" modified="Yes">0.2</Option>
  <Option name="Shrinkage" modified="Yes">0.5</Option>
  <Option name="UseYesNoLeaf" modified="Yes">True</Option>
 </Options>
 <Variables NVar="2">
  <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
  <Variable VarIndex="1" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
 </Variables>
 <Spectators NSpec="0" />
 <Classes NClass="1">
  <Class Name="Regression" Index="0" />
 </Classes>
 <Targets NTrgt="1">
  <Target TargetIndex="0" Expression="energy" Label="energy" Title="energy" Unit="" Internal="energy" Type="F" Min="3.00200000e+01" Max="1.15440000e+02" />
 </Targets>
 <Transformations NTransformations="0" />
 <MVAPdfs />
 <Weights NTrees="4" AnalysisType="1">
<BinaryTree type="DecisionTree" boostWeight="59.625" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.727499962" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-1.81288409" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="2.40114379" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.88199997" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.66359335" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="3.77473068" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="2">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.03299999" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-1.40574789" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="2.53086615" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="3">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.67149997" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.636392475" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="2.40281177" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
</MethodSetup>
