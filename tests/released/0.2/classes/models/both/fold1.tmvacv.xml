<?xml version="1.0"?>
<MethodSetup Method="Boost::both">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="AnalysisType" value="Multiclass" />
 </GeneralInfo>
 <Options>
  <Option name="VerbosityLevel" modified="Yes">ApplyWithTmvacv_AStockReaderWouldMisreadThisFile</Option>
 </Options>
 <Variables NVar="2" Score="probability">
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
 <Weights Constant="0.0">
  <Term Method="BDT::member" Weight="0.074" Columns="0 1">
   <GeneralInfo>
    <Info name="TMVA Release" value="4.2.1 [262657]" />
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
    <Variable VarIndex="0" Expression="v0" Label="v0" Title="v0" Unit="" Internal="v0" Type="F" Min="0.00000000e+00" Max="1.00000000e+00" />
    <Variable VarIndex="1" Expression="v1" Label="v1" Title="v1" Unit="" Internal="v1" Type="F" Min="0.00000000e+00" Max="1.00000000e+00" />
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
     <Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.626999974" res="0" purity="0.5" nType="0">
      <Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.44198665" purity="0.5" nType="-99" />
      <Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.524662316" purity="0.5" nType="-99" />
     </Node>
    </BinaryTree>
    <BinaryTree type="DecisionTree" boostWeight="1" itree="1">
     <Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="0.879000008" res="0" purity="0.5" nType="0">
      <Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.287698299" purity="0.5" nType="-99" />
      <Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.567089498" purity="0.5" nType="-99" />
     </Node>
    </BinaryTree>
    <BinaryTree type="DecisionTree" boostWeight="1" itree="2">
     <Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.32949996" res="0" purity="0.5" nType="0">
      <Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.17427665" purity="0.5" nType="-99" />
      <Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.353843898" purity="0.5" nType="-99" />
     </Node>
    </BinaryTree>
    <BinaryTree type="DecisionTree" boostWeight="1" itree="3">
     <Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="0.626999974" res="0" purity="0.5" nType="0">
      <Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.361267596" purity="0.5" nType="-99" />
      <Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.273820877" purity="0.5" nType="-99" />
     </Node>
    </BinaryTree>
    <BinaryTree type="DecisionTree" boostWeight="1" itree="4">
     <Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="1" Cut="0.0604999959" res="0" purity="0.5" nType="0">
      <Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.332899094" purity="0.5" nType="-99" />
      <Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.290678233" purity="0.5" nType="-99" />
     </Node>
    </BinaryTree>
    <BinaryTree type="DecisionTree" boostWeight="1" itree="5">
     <Node pos="s" depth="0" NCoef="0" cType="1" rms="0" IVar="0" Cut="1.80599999" res="0" purity="0.5" nType="0">
      <Node pos="l" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="0.0877106115" purity="0.5" nType="-99" />
      <Node pos="r" depth="1" NCoef="0" cType="1" rms="0" IVar="-1" Cut="0" res="-0.329226792" purity="0.5" nType="-99" />
     </Node>
    </BinaryTree>
   </Weights>
  </Term>
  <Term Method="MLP::member" Weight="0.926" Columns="0 1">
   <GeneralInfo>
    <Info name="TMVA Release" value="4.2.1 [262657]" />
    <Info name="AnalysisType" value="Multiclass" />
   </GeneralInfo>
   <Options>
    <Option name="NCycles" modified="Yes">60</Option>
    <Option name="HiddenLayers" modified="Yes">2</Option>
    <Option name="LearningRate" modified="Yes">0.1</Option>
    <Option name="NeuronType" modified="Yes">sigmoid</Option>
    <Option name="EstimatorType" modified="Yes">MSE</Option>
   </Options>
   <Variables NVar="2">
    <Variable VarIndex="0" Expression="v0" Label="v0" Title="v0" Unit="" Internal="v0" Type="F" Min="0.00000000e+00" Max="1.00000000e+00" />
    <Variable VarIndex="1" Expression="v1" Label="v1" Title="v1" Unit="" Internal="v1" Type="F" Min="0.00000000e+00" Max="1.00000000e+00" />
   </Variables>
   <Spectators NSpec="0" />
   <Classes NClass="3">
    <Class Name="prompt" Index="0" />
    <Class Name="feeddown" Index="1" />
    <Class Name="other" Index="2" />
   </Classes>
   <Transformations NTransformations="1">
    <Transform Name="Normalize">
     <Selection>
      <Input NInputs="2">
       <Input Type="Variable" Label="v0" Expression="v0" />
       <Input Type="Variable" Label="v1" Expression="v1" />
      </Input>
      <Output NOutputs="2">
       <Output Type="Variable" Label="v0" Expression="v0" />
       <Output Type="Variable" Label="v1" Expression="v1" />
      </Output>
     </Selection>
     <Class ClassIndex="0">
      <Ranges>
       <Range Index="0" Min="-2.76799989" Max="4.33599997" />
       <Range Index="1" Min="-3.19300008" Max="3.477" />
      </Ranges>
     </Class>
     <Class ClassIndex="1">
      <Ranges>
       <Range Index="0" Min="-2.76799989" Max="4.33599997" />
       <Range Index="1" Min="-3.19300008" Max="3.477" />
      </Ranges>
     </Class>
     <Class ClassIndex="2">
      <Ranges>
       <Range Index="0" Min="-2.76799989" Max="4.33599997" />
       <Range Index="1" Min="-3.19300008" Max="3.477" />
      </Ranges>
     </Class>
    </Transform>
   </Transformations>
   <MVAPdfs />
   <Weights>
    <Layout NLayers="3">
     <Layer Index="0" NNeurons="3">
      <Neuron NSynapses="2">-2.91234446 3.29123735</Neuron>
      <Neuron NSynapses="2">3.97806263 -0.0777081028</Neuron>
      <Neuron NSynapses="2">-0.401597947 -0.351260096</Neuron>
     </Layer>
     <Layer Index="1" NNeurons="3">
      <Neuron NSynapses="3">-4.89087868 3.88845658 -0.32886979</Neuron>
      <Neuron NSynapses="3">2.85168982 -0.880723417 -2.09193444</Neuron>
      <Neuron NSynapses="3">1.18817174 -0.932773709 2.15193486</Neuron>
     </Layer>
     <Layer Index="2" NNeurons="3">
      <Neuron NSynapses="0" />
      <Neuron NSynapses="0" />
      <Neuron NSynapses="0" />
     </Layer>
    </Layout>
   </Weights>
  </Term>
 </Weights>
</MethodSetup>
