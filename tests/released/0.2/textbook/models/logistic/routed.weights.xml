<?xml version="1.0"?>
<MethodSetup Method="Category::logistic">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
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
  <SubMethod Method="MLP::logistic_0" Index="0" Cut="fold==0" Variables="">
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
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="1.00000000e+00" />
   </Spectators>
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
    </SubMethod>
  <SubMethod Method="MLP::logistic_1" Index="1" Cut="fold==1" Variables="">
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
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="1.00000000e+00" />
   </Spectators>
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
    <Neuron NSynapses="1">0.642076135</Neuron>
    <Neuron NSynapses="1">-0.431073934</Neuron>
    <Neuron NSynapses="1">-0.0602336824</Neuron>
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
    </SubMethod>
  <SubMethod Method="Boost::logistic_2" Index="2" Cut="fold==-1" Variables="">
   <GeneralInfo>
    <Info name="TMVA Release" value="4.2.1 [262657]" />
    <Info name="AnalysisType" value="Classification" />
   </GeneralInfo>
   <Options>
    <Option name="Boost_Num" modified="Yes">2</Option>
    <Option name="Boost_Type" modified="Yes">Bagging</Option>
    <Option name="Boost_Transform" modified="Yes">linear</Option>
    <Option name="VarTransform" modified="Yes">N</Option>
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
   <Weights NMethods="2">
    <Method Index="0" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="MLP" MethodName="logistic_0" JobName="tmvacv" Options="HiddenLayers=1:NeuronType=linear" UseMainMethodTransformation="true">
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
    </Method>
    <Method Index="1" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="MLP" MethodName="logistic_1" JobName="tmvacv" Options="HiddenLayers=1:NeuronType=linear" UseMainMethodTransformation="true">
     <Weights>
  <Layout NLayers="3">
   <Layer Index="0" NNeurons="3">
    <Neuron NSynapses="1">0.642076135</Neuron>
    <Neuron NSynapses="1">-0.431073934</Neuron>
    <Neuron NSynapses="1">-0.0602336824</Neuron>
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
    </Method>
   </Weights>
  </SubMethod>
 </Weights>
</MethodSetup>
