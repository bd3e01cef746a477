<?xml version="1.0"?>
<MethodSetup Method="BDT::bdt">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="BoostType" modified="Yes">Grad</Option>
  <Option name="NTrees" modified="Yes">2</Option>
  <Option name="MaxDepth" modified="Yes">2</Option>
  <Option name="Shrinkage" modified="Yes">0.6311</Option>
  <Option name="UseYesNoLeaf" modified="Yes">True</Option>
 </Options>
 <Variables NVar="2">
  <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.28200006e+00" Max="2.76799989e+00" />
  <Variable VarIndex="1" Expression="b/2" Label="half" Title="half" Unit="" Internal="half" Type="F" Min="-1.27600002e+00" Max="1.75549996e+00" />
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
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="0.295750022" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.0315001" res="0" purity="0.5" nType="0">
<Node pos="l" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.460588306" purity="0.5" nType="-99"/>
<Node pos="r" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.0129436329" purity="0.5" nType="-99"/>
</Node>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="0" Cut="-0.789499938" res="0" purity="0.5" nType="0">
<Node pos="l" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.293436497" purity="0.5" nType="-99"/>
<Node pos="r" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.330307245" purity="0.5" nType="-99"/>
</Node>
</Node>
</BinaryTree>
<BinaryTree type="DecisionTree" boostWeight="1" itree="1">
<Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="0.440500021" res="0" purity="0.5" nType="0">
<Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.918500066" res="0" purity="0.5" nType="0">
<Node pos="l" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.306783468" purity="0.5" nType="-99"/>
<Node pos="r" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.0969723389" purity="0.5" nType="-99"/>
</Node>
<Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="1" Cut="0.951000035" res="0" purity="0.5" nType="0">
<Node pos="l" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.0686638281" purity="0.5" nType="-99"/>
<Node pos="r" depth="2" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.311863184" purity="0.5" nType="-99"/>
</Node>
</Node>
</BinaryTree>
</Weights>
</MethodSetup>
