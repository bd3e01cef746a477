<?xml version="1.0"?>
<MethodSetup Method="Fisher::fisher">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.38/04 [402948]" />
  <Info name="Training events" value="80" />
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
 <Weights NCoeff="3">
  <Coefficient Index="0" Value="-2.6177048542809084e-01" />
  <Coefficient Index="1" Value="2.7724053851670838e-01" />
  <Coefficient Index="2" Value="3.5024826175268231e-01" />
 </Weights>
</MethodSetup>
