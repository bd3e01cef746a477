<?xml version="1.0"?>
<MethodSetup Method="Category::box">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.30/00 [400896]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="VarTransform" modified="Yes">None</Option>
 </Options>
 <Variables NVar="2" Score="rank">
    <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
    <Variable VarIndex="1" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
   </Variables>
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="1.00000000e+00" />
   </Spectators>
   <Classes NClass="2">
  <Class Name="Signal" Index="0" />
  <Class Name="Background" Index="1" />
 </Classes>
 <Transformations NTransformations="0" />
 <MVAPdfs />
 <Weights NSubMethods="3">
  <SubMethod Method="BDT::box_0" Index="0" Cut="fold==0" Variables="">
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
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="1.00000000e+00" />
   </Spectators>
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
    </SubMethod>
  <SubMethod Method="BDT::box_1" Index="1" Cut="fold==1" Variables="">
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
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="1.00000000e+00" />
   </Spectators>
   <Classes NClass="2">
    <Class Name="Signal" Index="0" />
    <Class Name="Background" Index="1" />
   </Classes>
   <Transformations NTransformations="0" />
   <MVAPdfs />
   <Weights NTrees="3" AnalysisType="0">
<BinaryTree type="DecisionTree" boostWeight="0.5" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.25" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="1" Cut="-0.0469999984" res="0" purity="0.5" nType="0">
<Node pos="l" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="1" nType="1"/>
<Node pos="r" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
</Node>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="0.25" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.620000005" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="1" nType="1"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="0.25" itree="2">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
</BinaryTree>
</Weights>
    </SubMethod>
  <SubMethod Method="Boost::box_2" Index="2" Cut="fold==-1" Variables="">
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
   <Variables NVar="2" Score="rank">
    <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
    <Variable VarIndex="1" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
   </Variables>
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="1.00000000e+00" />
   </Spectators>
   <Classes NClass="2">
    <Class Name="Signal" Index="0" />
    <Class Name="Background" Index="1" />
   </Classes>
   <Transformations NTransformations="0" />
   <MVAPdfs />
   <Weights NMethods="2">
    <Method Index="0" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="BDT" MethodName="box_0" JobName="tmvacv" Options="BoostType=AdaBoost:UseYesNoLeaf=False" UseMainMethodTransformation="true">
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
    </Method>
    <Method Index="1" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="BDT" MethodName="box_1" JobName="tmvacv" Options="BoostType=AdaBoost:UseYesNoLeaf=False" UseMainMethodTransformation="true">
     <Weights NTrees="3" AnalysisType="0">
<BinaryTree type="DecisionTree" boostWeight="0.5" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.25" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="1" Cut="-0.0469999984" res="0" purity="0.5" nType="0">
<Node pos="l" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="1" nType="1"/>
<Node pos="r" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
</Node>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="0.25" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.620000005" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="1" nType="1"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="0.25" itree="2">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0" purity="0" nType="-1"/>
</BinaryTree>
</Weights>
    </Method>
   </Weights>
  </SubMethod>
 </Weights>
</MethodSetup>
