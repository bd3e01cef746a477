<?xml version="1.0"?>
<MethodSetup Method="Fisher::fisher">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.38/04 [402948]" />
  <Info name="Training events" value="85" />
  <Info name="AnalysisType" value="Classification" />
 </GeneralInfo>
 <Options>
  <Option name="V" modified="No">False</Option>
  <Option name="VerbosityLevel" modified="No">Default</Option>
  <Option name="VarTransform" modified="No">None</Option>
  <Option name="H" modified="No">False</Option>
  <Option name="CreateMVAPdfs" modified="No">False</Option>
  <Option name="IgnoreNegWeightsInTraining" modified="No">False</Option>
  <Option name="Method" modified="No">Fisher</Option>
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
 <Transformations NTransformations="0" />
 <MVAPdfs />
 <Weights NCoeff="3">
  <Coefficient Index="0" Value="1.1416215122840939e-01" />
  <Coefficient Index="1" Value="-1.9553179586590211e-01" />
  <Coefficient Index="2" Value="-6.2630551689617286e-02" />
 </Weights>
</MethodSetup>
