<?xml version="1.0"?>
<MethodSetup Method="Category::fisher">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.38/04 [402948]" />
  <Info name="Training events" value="92" />
  <Info name="AnalysisType" value="Multiclass" />
 </GeneralInfo>
 <Options>
  <Option name="VerbosityLevel" modified="Yes">ApplyWithTmvacv_AStockReaderWouldMisreadThisFile</Option>
 </Options>
 <Variables NVar="2">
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
 <Weights>
  <AgainstTheRest Method="Fisher::fisher" Class="prompt">
   <GeneralInfo>
    <Info name="TMVA Release" value="4.2.1 [262657]" />
    <Info name="ROOT Release" value="6.38/04 [402948]" />
    <Info name="Training events" value="92" />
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
    <Coefficient Index="0" Value="-5.3949679385092519e-01" />
    <Coefficient Index="1" Value="5.6186249103003971e-01" />
    <Coefficient Index="2" Value="-2.1827790846349074e-01" />
   </Weights>
  </AgainstTheRest>
  <AgainstTheRest Method="Fisher::fisher" Class="feeddown">
   <GeneralInfo>
    <Info name="TMVA Release" value="4.2.1 [262657]" />
    <Info name="ROOT Release" value="6.38/04 [402948]" />
    <Info name="Training events" value="92" />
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
    <Coefficient Index="0" Value="-1.5001142173200888e-01" />
    <Coefficient Index="1" Value="-9.8725626426769061e-02" />
    <Coefficient Index="2" Value="3.5705696484923727e-01" />
   </Weights>
  </AgainstTheRest>
  <AgainstTheRest Method="Fisher::fisher" Class="other">
   <GeneralInfo>
    <Info name="TMVA Release" value="4.2.1 [262657]" />
    <Info name="ROOT Release" value="6.38/04 [402948]" />
    <Info name="Training events" value="92" />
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
    <Coefficient Index="0" Value="1.2411370793431856e-01" />
    <Coefficient Index="1" Value="-2.5264116729259728e-01" />
    <Coefficient Index="2" Value="-1.6160504527879610e-01" />
   </Weights>
  </AgainstTheRest>
 </Weights>
</MethodSetup>
