<?xml version="1.0"?>
<MethodSetup Method="Category::mlp">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="AnalysisType" value="Multiclass" />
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
   <Classes NClass="3">
  <Class Name="prompt" Index="0" />
  <Class Name="feeddown" Index="1" />
  <Class Name="other" Index="2" />
 </Classes>
 <Transformations NTransformations="0" />
 <MVAPdfs />
 <Weights NSubMethods="3">
  <SubMethod Method="MLP::mlp_0" Index="0" Cut="fold==0" Variables="">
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
    <Option name="VarTransform" modified="Yes">N</Option>
   </Options>
   <Variables NVar="2">
    <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
    <Variable VarIndex="1" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
   </Variables>
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="1.00000000e+00" />
   </Spectators>
   <Classes NClass="3">
    <Class Name="prompt" Index="0" />
    <Class Name="feeddown" Index="1" />
    <Class Name="other" Index="2" />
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
    <Neuron NSynapses="2">-0.774255097 3.42398262</Neuron>
    <Neuron NSynapses="2">-3.35715699 -2.71152449</Neuron>
    <Neuron NSynapses="2">-0.125210106 -1.39015818</Neuron>
   </Layer>
   <Layer Index="1" NNeurons="3">
    <Neuron NSynapses="3">0.312562823 -4.46050835 1.03704989</Neuron>
    <Neuron NSynapses="3">3.6830256 -2.54771996 -2.9278152</Neuron>
    <Neuron NSynapses="3">-2.31058192 1.52802455 -0.416282058</Neuron>
   </Layer>
   <Layer Index="2" NNeurons="3">
    <Neuron NSynapses="0" />
    <Neuron NSynapses="0" />
    <Neuron NSynapses="0" />
   </Layer>
  </Layout>
 </Weights>
  </SubMethod>
  <SubMethod Method="MLP::mlp_1" Index="1" Cut="fold==1" Variables="">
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
    <Option name="VarTransform" modified="Yes">N</Option>
   </Options>
   <Variables NVar="2">
    <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
    <Variable VarIndex="1" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
   </Variables>
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="1.00000000e+00" />
   </Spectators>
   <Classes NClass="3">
    <Class Name="prompt" Index="0" />
    <Class Name="feeddown" Index="1" />
    <Class Name="other" Index="2" />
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
  </SubMethod>
  <SubMethod Method="MLP::mlp_2" Index="2" Cut="fold==-1" Variables="">
   <GeneralInfo>
    <Info name="TMVA Release" value="4.2.1 [262657]" />
    <Info name="AnalysisType" value="Multiclass" />
   </GeneralInfo>
   <Options>
    <Option name="NCycles" modified="Yes">60</Option>
    <Option name="HiddenLayers" modified="Yes">4</Option>
    <Option name="LearningRate" modified="Yes">0.1</Option>
    <Option name="NeuronType" modified="Yes">sigmoid</Option>
    <Option name="EstimatorType" modified="Yes">MSE</Option>
    <Option name="VarTransform" modified="Yes">N</Option>
   </Options>
   <Variables NVar="2">
    <Variable VarIndex="0" Expression="a" Label="a" Title="a" Unit="" Internal="a" Type="F" Min="-2.76799989e+00" Max="4.33599997e+00" />
    <Variable VarIndex="1" Expression="b" Label="b" Title="b" Unit="" Internal="b" Type="F" Min="-3.19300008e+00" Max="3.47700000e+00" />
   </Variables>
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="1.00000000e+00" />
   </Spectators>
   <Classes NClass="3">
    <Class Name="prompt" Index="0" />
    <Class Name="feeddown" Index="1" />
    <Class Name="other" Index="2" />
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
      <Neuron NSynapses="4">-0.774255097 3.42398262 -2.91234446 3.29123735</Neuron>
      <Neuron NSynapses="4">-3.35715699 -2.71152449 3.97806263 -0.0777081028</Neuron>
      <Neuron NSynapses="4">-0.125210106 -1.39015818 -0.401597947 -0.351260096</Neuron>
     </Layer>
     <Layer Index="1" NNeurons="5">
      <Neuron NSynapses="3">0.156281411 -2.23025417 0.518524945</Neuron>
      <Neuron NSynapses="3">1.8415128 -1.27385998 -1.4639076</Neuron>
      <Neuron NSynapses="3">-2.44543934 1.94422829 -0.164434895</Neuron>
      <Neuron NSynapses="3">1.42584491 -0.440361709 -1.04596722</Neuron>
      <Neuron NSynapses="3">-0.56120509 0.297625421 0.867826401</Neuron>
     </Layer>
     <Layer Index="2" NNeurons="3">
      <Neuron NSynapses="0" />
      <Neuron NSynapses="0" />
      <Neuron NSynapses="0" />
     </Layer>
    </Layout>
   </Weights>
  </SubMethod>
 </Weights>
</MethodSetup>
