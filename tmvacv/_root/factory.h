// One DataLoader and one Factory per call. None outlives it: live ones can crash Python at exit.
#include <TMVA/ClassifierFactory.h>
#include <TMVA/DataInputHandler.h>
#include <TMVA/DataLoader.h>
#include <TMVA/Factory.h>
#include <TMVA/MethodBase.h>
#include <TMVA/Tools.h>
#include <TRandom.h>

#include <sstream>
#include <string>
#include <vector>

namespace tmvacv {

class Booking {
public:
   // The last nMonitor events form the DataLoader's test set. Variables are named v0, v1, ..., and
   // `types` has TMVA's letter for each. `truth` is an index into `classes`, or in a regression the target.
   Booking(const std::string &type, const std::string &options, const std::string &analysis,
           const std::vector<std::string> &classes, const float *x, const double *truth, const double *weight, long n,
           long nMonitor, const std::string &types, unsigned seed)
      : fLoader("dataset"),
        fFactory("tmvacv", "!V:!Silent:!Color:!DrawProgressBar:!ModelPersistence:AnalysisType=" + analysis)
   {
      gRandom->SetSeed(seed);
      const int nVariables = types.size();
      for (int j = 0; j < nVariables; ++j)
         fLoader.AddVariable(("v" + std::to_string(j)).c_str(), types[j]);
      const bool isRegression = analysis == "Regression";
      if (isRegression)
         fLoader.AddTarget("target");
      for (size_t index = 0; index < classes.size(); ++index) // class 0 is the class added first
         for (long i = 0; i < n; ++i)
            if (isRegression || truth[i] == index) {
               std::vector<double> row(x + i * nVariables, x + (i + 1) * nVariables);
               if (isRegression)
                  row.push_back(truth[i]);
               const auto set = i < n - nMonitor ? TMVA::Types::kTraining : TMVA::Types::kTesting;
               fLoader.AddEvent(classes[index], set, row, weight[i]);
            }
      // Mixed with TMVA's fixed seed, since RuleFit validates on the last events.
      // Not !CalcCorrelations: it also skips the variables' ranges, which DoPreselection reads.
      fLoader.PrepareTrainingAndTestTree("", "SplitMode=Block:MixMode=Random:NormMode=None:!V:!Correlations");
      fMethod = fFactory.BookMethod(&fLoader, type.c_str(), "member", options.c_str());
      if (!fMethod)
         throw std::runtime_error("TMVA cannot use " + type + " for this task");
   }

   // Writes the weight file to the working directory.
   void Train()
   {
      fFactory.TrainAllMethods();
      fMethod->WriteStateToFile();
   }

   // Fits only the VarTransform, and writes it to transformations.xml in the working directory.
   void FitTransformation()
   {
      auto &handler = fMethod->GetTransformationHandler();
      fMethod->Data()->SetCurrentType(TMVA::Types::kTraining);
      handler.CalcTransformations(fMethod->Data()->GetEventCollection());
      auto &engine = TMVA::gTools().xmlengine();
      auto document = engine.NewDoc();
      auto top = TMVA::gTools().AddChild(nullptr, "MethodSetup", "", true);
      engine.DocSetRootElement(document, top);
      handler.AddXMLTo(top);
      engine.SaveDoc(document, "transformations.xml");
      engine.FreeDoc(document);
   }

private:
   TMVA::DataLoader fLoader;
   TMVA::Factory fFactory;
   TMVA::MethodBase *fMethod = nullptr;
};

// action: "book" only checks the options, "train", or "transform".
inline void RunFactory(const std::string &action, const std::string &type, const std::string &options,
                       const std::string &analysis, const std::vector<std::string> &classes, const float *x,
                       const double *truth, const double *weight, long n, long nMonitor, const std::string &types,
                       unsigned seed)
{
   Booking booking(type, options, analysis, classes, x, truth, weight, n, nMonitor, types, seed);
   if (action == "train")
      booking.Train();
   if (action == "transform")
      booking.FitTransformation();
}

inline std::vector<TMVA::TreeInfo> TreesOf(TMVA::DataLoader &loader, const std::string &className)
{
   return {loader.DataInput().begin(className), loader.DataInput().end(className)};
}

// Lines of the form  Name: "default" [description]
inline std::string DeclaredOptions(const std::string &type)
{
   std::ostringstream chatter, lines;
   auto *console = std::cout.rdbuf(chatter.rdbuf());
   TMVA::DataSetInfo info("options");
   info.AddVariable("v0");
   info.AddClass("Signal");
   info.AddClass("Background");
   // Never deleted: some destructors free members that only a training allocates.
   auto *method = dynamic_cast<TMVA::MethodBase *>(TMVA::ClassifierFactory::Instance().Create(type, "tmvacv", "options", info, ""));
   method->SetAnalysisType(TMVA::Types::kClassification);
   method->SetupMethod();
   method->WriteOptionsToStream(lines, "");
   std::cout.rdbuf(console);
   return lines.str();
}

} // namespace tmvacv
