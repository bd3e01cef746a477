<?xml version="1.0"?>
<MethodSetup Method="Category::lean">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.30/00 [400896]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="VarTransform" modified="Yes">None</Option>
 </Options>
 <Variables NVar="1" Missing="-999.0">
    <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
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
  <SubMethod Method="BDT::lean_0" Index="0" Cut="fold==0" Variables="">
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
   <Variables NVar="1" Missing="-999.0">
    <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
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
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.663499951" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.340793639" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.219112635" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.75950003" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.14688693" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.268493295" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
    </SubMethod>
  <SubMethod Method="BDT::lean_1" Index="1" Cut="fold==1" Variables="">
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
   <Variables NVar="1" Missing="-999.0">
    <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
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
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.14199999" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.424443781" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.258104026" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.56400001" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.284539461" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.161138743" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
    </SubMethod>
  <SubMethod Method="Boost::lean_2" Index="2" Cut="fold==-1" Variables="">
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
   <Variables NVar="1" Missing="-999.0">
    <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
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
    <Method Index="0" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="BDT" MethodName="lean_0" JobName="tmvacv" Options="BoostType=Grad:UseYesNoLeaf=True" UseMainMethodTransformation="true">
     <Weights NTrees="2" AnalysisType="1">
<BinaryTree type="DecisionTree" boostWeight="1" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.663499951" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.340793639" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.219112635" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.75950003" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.14688693" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.268493295" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
    </Method>
    <Method Index="1" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="BDT" MethodName="lean_1" JobName="tmvacv" Options="BoostType=Grad:UseYesNoLeaf=True" UseMainMethodTransformation="true">
     <Weights NTrees="2" AnalysisType="1">
<BinaryTree type="DecisionTree" boostWeight="1" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.14199999" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.424443781" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.258104026" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.56400001" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.284539461" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.161138743" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
    </Method>
   </Weights>
  </SubMethod>
 </Weights>
</MethodSetup>
