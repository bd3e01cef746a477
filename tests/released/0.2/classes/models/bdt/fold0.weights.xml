<?xml version="1.0"?>
<MethodSetup Method="BDT::bdt">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.30/00 [400896]" />
  <Info name="AnalysisType" value="Multiclass" />
 </GeneralInfo>
 <Options>
  <Option name="BoostType" modified="Yes">Grad</Option>
  <Option name="NTrees" modified="Yes">2</Option>
  <Option name="MaxDepth" modified="Yes">1</Option>
  <Option name="Shrinkage" modified="Yes">0.5</Option>
  <Option name="UseYesNoLeaf" modified="Yes">True</Option>
 </Options>
 <Variables NVar="2">
  <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
  <Variable VarIndex="1" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
 </Variables>
 <Spectators NSpec="0" />
 <Classes NClass="3">
  <Class Name="prompt" Index="0" />
  <Class Name="feeddown" Index="1" />
  <Class Name="other" Index="2" />
 </Classes>
 <Transformations NTransformations="0" />
 <MVAPdfs />
 <Weights NTrees="6" AnalysisType="1">
<BinaryTree type="DecisionTree" boostWeight="1" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="-1.023" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.687185466" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.239615768" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="1.023" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.267805547" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.515913725" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="2">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.00199997" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.18572852" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.263767809" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="3">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.00199997" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.256189317" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.302452683" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="4">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="-0.244500011" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.386427552" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.219187543" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="5">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="-0.556999981" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.317214847" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.104985036" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
</MethodSetup>
