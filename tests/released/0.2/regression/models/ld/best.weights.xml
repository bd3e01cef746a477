<?xml version="1.0"?>
<MethodSetup Method="LD::ld">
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
 <Weights NOut="1" NCoeff="3">
  <Coefficient IndexOut="0" IndexCoeff="0" Value="5.5025965842734593e+01" />
  <Coefficient IndexOut="0" IndexCoeff="1" Value="1.0537944755017930e+01" />
  <Coefficient IndexOut="0" IndexCoeff="2" Value="1.3679992123293003e+00" />
 </Weights>
</MethodSetup>
