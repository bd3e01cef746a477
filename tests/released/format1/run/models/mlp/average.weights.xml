<?xml version="1.0"?>
<MethodSetup Method="Boost::mlp">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.38/04 [402948]" />
  <Info name="Training events" value="80" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="Boost_Num" modified="Yes">3</Option>
  <Option name="Boost_Type" modified="Yes">Bagging</Option>
  <Option name="Boost_Transform" modified="Yes">linear</Option>
  <Option name="VarTransform" modified="Yes">N</Option>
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
 <Weights NMethods="3">
  <Method Index="0" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="MLP" MethodName="mlp_0" JobName="tmvacv" Options="HiddenLayers=2:NeuronType=sigmoid:NeuronInputType=sum" UseMainMethodTransformation="true">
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
  </Method>
  <Method Index="1" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="MLP" MethodName="mlp_1" JobName="tmvacv" Options="HiddenLayers=2:NeuronType=sigmoid:NeuronInputType=sum" UseMainMethodTransformation="true">
   <Weights>
  <Layout NLayers="3">
   <Layer Index="0" NNeurons="3">
    <Neuron NSynapses="2">
          -2.5585290811962691e-01 2.1279948863162423e+00 
        </Neuron>
    <Neuron NSynapses="2">
          -1.4143695496397983e+00 2.9178484865753376e+00 
        </Neuron>
    <Neuron NSynapses="2">
          3.7364576490536244e-01 -1.1197250939038657e+00 
        </Neuron>
   </Layer>
   <Layer Index="1" NNeurons="3">
    <Neuron NSynapses="1">
          -5.7434500133893418e-01 
        </Neuron>
    <Neuron NSynapses="1">
          6.0419122122914963e+00 
        </Neuron>
    <Neuron NSynapses="1">
          -1.7267997792493646e+00 
        </Neuron>
   </Layer>
   <Layer Index="2" NNeurons="1">
    <Neuron NSynapses="0" />
   </Layer>
  </Layout>
 </Weights>
  </Method>
  <Method Index="2" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="MLP" MethodName="mlp_2" JobName="tmvacv" Options="HiddenLayers=2:NeuronType=sigmoid:NeuronInputType=sum" UseMainMethodTransformation="true">
   <Weights>
  <Layout NLayers="3">
   <Layer Index="0" NNeurons="3">
    <Neuron NSynapses="2">
          -3.8019753102494538e+00 -1.0028457124723700e+00 
        </Neuron>
    <Neuron NSynapses="2">
          -3.1667592573908543e+00 -4.5632090079407082e+00 
        </Neuron>
    <Neuron NSynapses="2">
          -1.8634306277224424e+00 -4.4220248050093280e-01 
        </Neuron>
   </Layer>
   <Layer Index="1" NNeurons="3">
    <Neuron NSynapses="1">
          -4.5523146353549615e+00 
        </Neuron>
    <Neuron NSynapses="1">
          -3.5978259878293248e+00 
        </Neuron>
    <Neuron NSynapses="1">
          2.0194622056910156e+00 
        </Neuron>
   </Layer>
   <Layer Index="2" NNeurons="1">
    <Neuron NSynapses="0" />
   </Layer>
  </Layout>
 </Weights>
  </Method>
 </Weights>
</MethodSetup>
