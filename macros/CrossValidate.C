// Tunes, cross-validates and averages TMVA classifiers:
//
//    root -l -b -q 'CrossValidate.C("study.yml", "runs/vh", 4)'
//    root -l -b -q 'CrossValidate.C("sig.root", "bkg.root", "T", "T", "met, Alt$(jet_pt[0],0)", "BDT", "NTrees=400", 5)'
//
// It returns 0 when done, 1 if the run failed and 2 for bad input, and ROOT exits with that. In your
// own macro, tmvacv::Run and tmvacv::Load of tmvacv.h also give the values and the weight files.
#include "tmvacv.h"

int CrossValidate(const char *study, const char *directory, int workers = 1)
{
   return tmvacv::Run(study, directory, workers).status;
}

int CrossValidate(const char *signalFile, const char *backgroundFile, const char *signalTree,
                  const char *backgroundTree, const char *variables, const char *method = "BDT",
                  const char *options = "", int k = 5, const char *directory = "tmvacv_run", int workers = 1,
                  const char *weight = "", const char *cut = "", const char *eventId = "")
{
   const tmvacv::Study study{signalFile, backgroundFile, signalTree, backgroundTree, variables, method,
                             options,    k,              weight,     cut,            eventId};
   return tmvacv::Run(study, directory, workers).status;
}
