<?xml version="1.0"?>
<MethodSetup Method="Category::bdt">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.30/00 [400896]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="VarTransform" modified="Yes">None</Option>
 </Options>
 <Variables NVar="2">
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
  <SubMethod Method="BDT::bdt_0" Index="0" Cut="fold==0" Variables="">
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
   <Variables NVar="2">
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
   <Weights NTrees="2" AnalysisType="1">
<BinaryTree type="DecisionTree" boostWeight="1" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="-1.023" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.388115555" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.205598935" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.00199997" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.230137333" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.24865821" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
  </SubMethod>
  <SubMethod Method="BDT::bdt_1" Index="1" Cut="fold==1" Variables="">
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
   <Variables NVar="2">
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
   <Weights NTrees="2" AnalysisType="1">
<BinaryTree type="DecisionTree" boostWeight="1" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.626999974" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.430268139" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.31185025" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.626999974" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.289944261" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.187112957" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
  </SubMethod>
  <SubMethod Method="BDT::bdt_2" Index="2" Cut="fold==-1" Variables="">
   <GeneralInfo>
    <Info name="TMVA Release" value="4.2.1 [262657]" />
    <Info name="ROOT Release" value="6.30/00 [400896]" />
    <Info name="AnalysisType" value="Classification" />
   </GeneralInfo>
   <Options>
    <Option name="BoostType" modified="Yes">Grad</Option>
    <Option name="NTrees" modified="Yes">4</Option>
    <Option name="MaxDepth" modified="Yes">1</Option>
    <Option name="Shrinkage" modified="Yes">0.5</Option>
    <Option name="UseYesNoLeaf" modified="Yes">True</Option>
   </Options>
   <Variables NVar="2">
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
   <Weights NTrees="4" AnalysisType="1">
<BinaryTree type="DecisionTree" boostWeight="1" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="-1.023" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.194057778" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.102799468" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.00199997" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.115068666" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.124329105" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="2">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.626999974" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.215134069" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.155925125" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="3">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.626999974" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.14497213" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.0935564785" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
  </SubMethod>
 </Weights>
</MethodSetup>
