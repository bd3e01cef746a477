// Uses every released name of the macros. It is compiled, and never run.
#include "ApplyModel.C"
#include "Checkerboard.C"
#include "CrossValidate.C"

double released()
{
   int status = ApplyModel("model.xml", "in.root", "T") + ApplyModel("model.xml", "in.root", "T", "out.root", "id");
   status += Checkerboard() + Checkerboard("directory", 2, 10, 2000, 20);
   status += CrossValidate("study.yml", "directory") + CrossValidate("study.yml", "directory", 2);
   status += CrossValidate("s.root", "b.root", "S", "B", "x, y");
   status += CrossValidate("s.root", "b.root", "S", "B", "x, y", "BDT", "NTrees=9", 5, "directory", 2, "w", "x>0", "id");

   tmvacv::Study study{"s.root", "b.root", "S", "B", "x, y", "BDT", "NTrees=9", 5, "w", "x>0", "id"};
   study.signalFile = study.backgroundFile = study.signalTree = study.backgroundTree = study.variables = "";
   study.method = study.options = study.weight = study.cut = study.eventId = "";
   study.k = 3;

   tmvacv::Result result = tmvacv::Load("directory");
   result = tmvacv::Run(study, "directory");
   result = tmvacv::Run(study, "directory", 2);
   result = tmvacv::Run("study.yml", "directory");
   result = tmvacv::Run("study.yml", "directory", 2);
   const std::string text = result.directory + result.method + result.weightFile + result.summary.at("format") +
                            result.Text("format") + result.WeightFile("BDT", "best");
   if (!result)
      return status + result.status + result.Number(text);
   return result.auc + result.aucError + result.testAuc + result.testAucError + result.overtrainingPValue;
}
