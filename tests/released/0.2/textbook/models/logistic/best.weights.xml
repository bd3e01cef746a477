<?xml version="1.0"?>
<MethodSetup Method="MLP::logistic">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="NeuronType" modified="Yes">linear</Option>
  <Option name="HiddenLayers" modified="Yes">1</Option>
  <Option name="EstimatorType" modified="Yes">CE</Option>
  <Option name="VarTransform" modified="Yes">N</Option>
 </Options>
 <Variables NVar="2">
  <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
  <Variable VarIndex="1" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
 </Variables>
 <Spectators NSpec="0" />
 <Classes NClass="2">
  <Class Name="Signal" Index="0" />
  <Class Name="Background" Index="1" />
 </Classes>
 <Transformations NTransformations="1">
  <Transform Name="Normalize">
   <Selection>
    <Input NInputs="2">
     <Input Type="Variable" Label="a" Expression="a" />
     <Input Type="Variable" Label="b" Expression="b" />
    </Input>
    <Output NOutputs="2">
     <Output Type="Variable" Label="a" Expression="a" />
     <Output Type="Variable" Label="b" Expression="b" />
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
    <Neuron NSynapses="1">0.491435826</Neuron>
    <Neuron NSynapses="1">-0.424048394</Neuron>
    <Neuron NSynapses="1">-0.0778258219</Neuron>
   </Layer>
   <Layer Index="1" NNeurons="2">
    <Neuron NSynapses="1">1</Neuron>
    <Neuron NSynapses="1">0</Neuron>
   </Layer>
   <Layer Index="2" NNeurons="1">
    <Neuron NSynapses="0" />
   </Layer>
  </Layout>
 </Weights>
</MethodSetup>
