<?xml version="1.0"?>
<MethodSetup Method="Boost::fisher">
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
  <Option name="VarTransform" modified="Yes">None</Option>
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
 <Weights NMethods="3">
  <Method Index="0" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="Fisher" MethodName="fisher_0" JobName="tmvacv" Options="" UseMainMethodTransformation="true">
   <Weights NCoeff="3">
  <Coefficient Index="0" Value="-2.6177048542809084e-01" />
  <Coefficient Index="1" Value="2.7724053851670838e-01" />
  <Coefficient Index="2" Value="3.5024826175268231e-01" />
 </Weights>
  </Method>
  <Method Index="1" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="Fisher" MethodName="fisher_1" JobName="tmvacv" Options="" UseMainMethodTransformation="true">
   <Weights NCoeff="3">
  <Coefficient Index="0" Value="-3.2489476886133878e-01" />
  <Coefficient Index="1" Value="2.5606134587913415e-01" />
  <Coefficient Index="2" Value="5.2780975265764629e-01" />
 </Weights>
  </Method>
  <Method Index="2" Weight="1" MethodSigCut="0" MethodSigCutOrientation="1" MethodTypeName="Fisher" MethodName="fisher_2" JobName="tmvacv" Options="" UseMainMethodTransformation="true">
   <Weights NCoeff="3">
  <Coefficient Index="0" Value="-3.5138603153810133e-01" />
  <Coefficient Index="1" Value="2.1190712148818597e-01" />
  <Coefficient Index="2" Value="6.7229568897104697e-01" />
 </Weights>
  </Method>
 </Weights>
</MethodSetup>
