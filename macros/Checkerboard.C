// Compares hold-out, the best fold and the fold average on a checkerboard, and draws the figures:
//
//    root -l -b -q 'Checkerboard.C("checkerboard", 4)'
#include "tmvacv.h"

int Checkerboard(const char *directory = "checkerboard", int workers = 1, int seeds = 10, int events = 2000,
                 int trials = 20)
{
   using std::to_string;
   return tmvacv::Call({"checkerboard", std::string("--output=") + directory, "--workers=" + to_string(workers),
                        "--seeds=" + to_string(seeds), "--events=" + to_string(events), "--trials=" + to_string(trials)});
}
