<?xml version="1.0"?>
<MethodSetup Method="Boost::both">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="AnalysisType" value="Regression" />
 </GeneralInfo>
 <Options>
  <Option name="VerbosityLevel" modified="Yes">ApplyWithTmvacv_AStockReaderWouldMisreadThisFile</Option>
 </Options>
 <Variables NVar="2" Score="target">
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
 <Weights Constant="0.0">
  <Term Method="MLP::member" Weight="0.905" Columns="0 1">
   <GeneralInfo>
    <Info name="TMVA Release" value="4.2.1 [262657]" />
    <Info name="AnalysisType" value="Regression" />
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
   <Classes NClass="1">
    <Class Name="Regression" Index="0" />
   </Classes>
   <Targets NTrgt="1">
    <Target TargetIndex="0" Expression="energy" Label="energy" Title="energy" Unit="" Internal="energy" Type="F" Min="3.00200000e+01" Max="1.15440000e+02" />
   </Targets>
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
      <Neuron NSynapses="2">2.88665318 0.684994102</Neuron>
      <Neuron NSynapses="2">0.320524871 0.934487581</Neuron>
      <Neuron NSynapses="2">-1.12013388 -2.81500936</Neuron>
     </Layer>
     <Layer Index="1" NNeurons="3">
      <Neuron NSynapses="1">73.0856514</Neuron>
      <Neuron NSynapses="1">8.8175749</Neuron>
      <Neuron NSynapses="1">42.4409573</Neuron>
     </Layer>
     <Layer Index="2" NNeurons="1">
      <Neuron NSynapses="0" />
     </Layer>
    </Layout>
   </Weights>
  </Term>
  <Term Method="LD::member" Weight="0.095" Columns="0 1">
   <GeneralInfo>
    <Info name="TMVA Release" value="4.2.1 [262657]" />
    <Info name="ROOT Release" value="6.38/04 [402948]" />
    <Info name="Training events" value="85" />
    <Info name="AnalysisType" value="Regression" />
   </GeneralInfo>
   <Options>
    <Option name="V" modified="No">False</Option>
    <Option name="VerbosityLevel" modified="No">Default</Option>
    <Option name="VarTransform" modified="No">None</Option>
    <Option name="H" modified="No">False</Option>
    <Option name="CreateMVAPdfs" modified="No">False</Option>
    <Option name="IgnoreNegWeightsInTraining" modified="No">False</Option>
   </Options>
   <Variables NVar="2">
    <Variable VarIndex="0" Expression="v0" Label="v0" Title="v0" Unit="" Internal="v0" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
    <Variable VarIndex="1" Expression="v1" Label="v1" Title="v1" Unit="" Internal="v1" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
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
   <Weights NOut="1" NCoeff="3">
    <Coefficient IndexOut="0" IndexCoeff="0" Value="5.5025965842734593e+01" />
    <Coefficient IndexOut="0" IndexCoeff="1" Value="1.0537944755017930e+01" />
    <Coefficient IndexOut="0" IndexCoeff="2" Value="1.3679992123293003e+00" />
   </Weights>
  </Term>
 </Weights>
</MethodSetup>
