<?xml version="1.0"?>
<MethodSetup Method="MLP::mlp">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.38/04 [402948]" />
  <Info name="Training events" value="80" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="NCycles" modified="Yes">100</Option>
  <Option name="HiddenLayers" modified="Yes">2</Option>
  <Option name="NeuronType" modified="No">sigmoid</Option>
  <Option name="RandomSeed" modified="Yes">2077629412</Option>
  <Option name="EstimatorType" modified="No">CE</Option>
  <Option name="NeuronInputType" modified="No">sum</Option>
  <Option name="V" modified="No">False</Option>
  <Option name="VerbosityLevel" modified="No">Default</Option>
  <Option name="VarTransform" modified="Yes">N</Option>
  <Option name="H" modified="No">False</Option>
  <Option name="CreateMVAPdfs" modified="No">False</Option>
  <Option name="IgnoreNegWeightsInTraining" modified="No">False</Option>
  <Option name="TrainingMethod" modified="No">BP</Option>
  <Option name="LearningRate" modified="Yes">2.000000e-01</Option>
  <Option name="DecayRate" modified="No">1.000000e-02</Option>
  <Option name="TestRate" modified="No">10</Option>
  <Option name="EpochMonitoring" modified="No">False</Option>
  <Option name="Sampling" modified="No">1.000000e+00</Option>
  <Option name="SamplingEpoch" modified="No">1.000000e+00</Option>
  <Option name="SamplingImportance" modified="No">1.000000e+00</Option>
  <Option name="SamplingTraining" modified="No">True</Option>
  <Option name="SamplingTesting" modified="No">False</Option>
  <Option name="ResetStep" modified="No">50</Option>
  <Option name="Tau" modified="No">3.000000e+00</Option>
  <Option name="BPMode" modified="No">sequential</Option>
  <Option name="BatchSize" modified="No">-1</Option>
  <Option name="ConvergenceImprove" modified="No">1.000000e-30</Option>
  <Option name="ConvergenceTests" modified="No">-1</Option>
  <Option name="UseRegulator" modified="No">False</Option>
  <Option name="UpdateLimit" modified="No">10000</Option>
  <Option name="CalculateErrors" modified="No">False</Option>
  <Option name="WeightRange" modified="No">1.000000e+00</Option>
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
 <Transformations NTransformations="1">
  <Transform Name="Normalize">
   <Selection>
    <Input NInputs="2">
     <Input Type="Variable" Label="a" Expression="a" />
     <Input Type="Variable" Label="half" Expression="b/2" />
    </Input>
    <Output NOutputs="2">
     <Output Type="Variable" Label="a" Expression="a" />
     <Output Type="Variable" Label="half" Expression="b/2" />
    </Output>
   </Selection>
   <Class ClassIndex="0">
    <Ranges>
     <Range Index="0" Min="-2.28200006" Max="2.76799989" />
     <Range Index="1" Min="-1.27600002" Max="1.75549996" />
    </Ranges>
   </Class>
   <Class ClassIndex="1">
    <Ranges>
     <Range Index="0" Min="-2.28200006" Max="2.76799989" />
     <Range Index="1" Min="-1.27600002" Max="1.75549996" />
    </Ranges>
   </Class>
   <Class ClassIndex="2">
    <Ranges>
     <Range Index="0" Min="-2.28200006" Max="2.76799989" />
     <Range Index="1" Min="-1.27600002" Max="1.75549996" />
    </Ranges>
   </Class>
  </Transform>
 </Transformations>
 <MVAPdfs />
 <Weights>
  <Layout NLayers="3">
   <Layer Index="0" NNeurons="3">
    <Neuron NSynapses="2">
          1.7497876197181073e+00 -2.0388615901905904e+00 
        </Neuron>
    <Neuron NSynapses="2">
          1.0385038327694411e+00 -1.7360514491792840e+00 
        </Neuron>
    <Neuron NSynapses="2">
          5.5795536243322008e-01 1.0876441200989395e+00 
        </Neuron>
   </Layer>
   <Layer Index="1" NNeurons="3">
    <Neuron NSynapses="1">
          1.9580518082407044e+00 
        </Neuron>
    <Neuron NSynapses="1">
          -4.7253833585692542e+00 
        </Neuron>
    <Neuron NSynapses="1">
          1.5527250870090450e+00 
        </Neuron>
   </Layer>
   <Layer Index="2" NNeurons="1">
    <Neuron NSynapses="0" />
   </Layer>
  </Layout>
 </Weights>
</MethodSetup>
