<?xml version="1.0"?>
<MethodSetup Method="Category::fisher">
 <GeneralInfo>
  <Info name="TMVA Release" value="4.2.1 [262657]" />
  <Info name="ROOT Release" value="6.38/04 [402948]" />
  <Info name="Training events" value="85" />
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
  <SubMethod Method="Fisher::fisher_0" Index="0" Cut="fold==0" Variables="">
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
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="1.00000000e+00" />
   </Spectators>
   <Classes NClass="2">
    <Class Name="Signal" Index="0" />
    <Class Name="Background" Index="1" />
   </Classes>
   <Transformations NTransformations="0" />
   <MVAPdfs />
   <Weights NCoeff="3">
      <Coefficient Index="0" Value="-1.4993725182465578e-01" />
      <Coefficient Index="1" Value="3.5508380479862267e-04" />
      <Coefficient Index="2" Value="3.4213113702529252e-01" />
     </Weights>
    </SubMethod>
  <SubMethod Method="Fisher::fisher_1" Index="1" Cut="fold==1" Variables="">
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
   <Spectators NSpec="1">
    <Spectator SpecIndex="0" Expression="fold" Label="fold" Title="event id mod k" Unit="" Internal="fold" Type="F" Min="-1.00000000e+00" Max="1.00000000e+00" />
   </Spectators>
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
    </SubMethod>
  <SubMethod Method="Boost::fisher_2" Index="2" Cut="fold==-1" Variables="">
   <GeneralInfo>
    <Info name="TMVA Release" value="4.2.1 [262657]" />
    <Info name="ROOT Release" value="6.38/04 [402948]" />
    <Info name="Training events" value="85" />
    <Info name="AnalysisType" value="Classification" />
   </GeneralInfo>
   <Options>
    <Option name="Boost_Num" modified="Yes">2</Option>
    <Option name="Boost_Type" modified="Yes">Bagging</Option>
    <Option name="Boost_Transform" modified="Yes">linear</Option>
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
   <Weights NMethods="2">
    <Method Index="0" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="Fisher" MethodName="fisher_0" JobName="tmvacv" Options="" UseMainMethodTransformation="true">
     <Weights NCoeff="3">
      <Coefficient Index="0" Value="-1.4993725182465578e-01" />
      <Coefficient Index="1" Value="3.5508380479862267e-04" />
      <Coefficient Index="2" Value="3.4213113702529252e-01" />
     </Weights>
    </Method>
    <Method Index="1" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="Fisher" MethodName="fisher_1" JobName="tmvacv" Options="" UseMainMethodTransformation="true">
     <Weights NCoeff="3">
      <Coefficient Index="0" Value="-1.5001142173200888e-01" />
      <Coefficient Index="1" Value="-9.8725626426769061e-02" />
      <Coefficient Index="2" Value="3.5705696484923727e-01" />
     </Weights>
    </Method>
   </Weights>
  </SubMethod>
 </Weights>
</MethodSetup>
