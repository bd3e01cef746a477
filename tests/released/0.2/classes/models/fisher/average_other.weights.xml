<?xml version="1.0"?>
<MethodSetup Method="Boost::fisher">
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
 <Spectators NSpec="0" />
 <Classes NClass="2">
  <Class Name="Signal" Index="0" />
  <Class Name="Background" Index="1" />
 </Classes>
 <Transformations NTransformations="0" />
 <MVAPdfs />
 <Weights NMethods="2">
  <Method Index="0" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="Fisher" MethodName="fisher_0" JobName="tmvacv" Options="" UseMainMethodTransformation="true">
   <Weights NCoeff="3">
    <Coefficient Index="0" Value="1.1416215122840939e-01" />
    <Coefficient Index="1" Value="-1.9553179586590211e-01" />
    <Coefficient Index="2" Value="-6.2630551689617286e-02" />
   </Weights>
  </Method>
  <Method Index="1" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="Fisher" MethodName="fisher_1" JobName="tmvacv" Options="" UseMainMethodTransformation="true">
   <Weights NCoeff="3">
    <Coefficient Index="0" Value="1.2411370793431856e-01" />
    <Coefficient Index="1" Value="-2.5264116729259728e-01" />
    <Coefficient Index="2" Value="-1.6160504527879610e-01" />
   </Weights>
  </Method>
 </Weights>
</MethodSetup>
