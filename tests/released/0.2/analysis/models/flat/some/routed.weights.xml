<?xml version="1.0"?>
<MethodSetup Method="Category::flat">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.30/00 [400896]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="VarTransform" modified="Yes">None</Option>
 </Options>
 <Variables NVar="2" Missing="-999.0">
    <Variable VarIndex="0" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
    <Variable VarIndex="1" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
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
  <SubMethod Method="BDT::flat_0" Index="0" Cut="fold==0" Variables="">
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
    <Variable VarIndex="0" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
    <Variable VarIndex="1" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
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
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="-0.980000019" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.391753107" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.196004286" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="0.663499951" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.134369507" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.133505642" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
    </SubMethod>
  <SubMethod Method="BDT::flat_1" Index="1" Cut="fold==1" Variables="">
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
    <Variable VarIndex="0" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
    <Variable VarIndex="1" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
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
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="0.14199999" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.424443781" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.258104026" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="2.09949994" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.0566437058" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.280329347" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
    </SubMethod>
  <SubMethod Method="Boost::flat_2" Index="2" Cut="fold==-1" Variables="">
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
   <Variables NVar="2" Missing="-999.0">
    <Variable VarIndex="0" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
    <Variable VarIndex="1" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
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
    <Method Index="0" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="BDT" MethodName="flat_0" JobName="tmvacv" Options="BoostType=Grad:UseYesNoLeaf=True" UseMainMethodTransformation="true">
     <Weights NTrees="2" AnalysisType="1">
<BinaryTree type="DecisionTree" boostWeight="1" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="-0.980000019" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.391753107" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.196004286" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="0.663499951" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.134369507" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.133505642" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
    </Method>
    <Method Index="1" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="BDT" MethodName="flat_1" JobName="tmvacv" Options="BoostType=Grad:UseYesNoLeaf=True" UseMainMethodTransformation="true">
     <Weights NTrees="2" AnalysisType="1">
<BinaryTree type="DecisionTree" boostWeight="1" itree="0">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="0.14199999" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.424443781" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.258104026" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="2.09949994" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.0566437058" purity="0.5" nType="-99"/>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.280329347" purity="0.5" nType="-99"/>
</Node>
</BinaryTree>
</Weights>
    </Method>
   </Weights>
  </SubMethod>
 </Weights>
</MethodSetup>
