// A stock TMVA::Reader over arrays.
#include <TMVA/Config.h>
#include <TMVA/MethodBase.h>
#include <TMVA/Reader.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tmvacv {

// Collects TMVA's output while it lives, and restores the global settings that a Reader changes.
class Quiet {
public:
   Quiet() : fConsole(std::cout.rdbuf(text.rdbuf())) {}
   ~Quiet()
   {
      std::cout.rdbuf(fConsole);
      TMVA::gConfig().SetSilent(fSilent);
      TMVA::gConfig().SetUseColor(fColor);
   }
   std::ostringstream text;

private:
   std::streambuf *fConsole;
   bool fSilent = TMVA::gConfig().IsSilent(), fColor = TMVA::gConfig().UseColor();
};

class ArrayReader {
public:
   // Returns TMVA's output if the file is refused, and else nothing.
   std::string Book(const std::string &path, const std::vector<std::string> &variables,
                    const std::vector<std::string> &spectators)
   {
      Quiet quiet;
      fVariables = variables.size();
      fRow.resize(variables.size() + spectators.size());
      try {
         fReader = new TMVA::Reader("!Color");
         for (size_t j = 0; j < variables.size(); ++j)
            fReader->AddVariable(variables[j].c_str(), &fRow[j]);
         for (size_t j = 0; j < spectators.size(); ++j)
            fReader->AddSpectator(spectators[j].c_str(), &fRow[fVariables + j]);
         fMethod = dynamic_cast<TMVA::MethodBase *>(fReader->BookMVA("model", path.c_str()));
      } catch (const std::exception &error) {
         return quiet.text.str() + error.what();
      }
      return fMethod ? "" : quiet.text.str() + "no method";
   }
   ~ArrayReader()
   {
      Quiet quiet;
      if (fMethod) // a half-booked method is not safe to delete
         delete fReader;
   }

   // A row of x holds the variables and then the spectators.
   void Score(const float *x, long n, double *scores)
   {
      Quiet quiet;
      for (long i = 0; i < n; ++i) {
         std::copy_n(x + i * fRow.size(), fRow.size(), fRow.begin());
         scores[i] = fReader->EvaluateMVA("model");
      }
   }

   // For several classes or a regression. Each event gets `width` values, with NaN for any that TMVA lacks.
   void ScoreOutputs(const float *x, long n, double *scores, bool isRegression, size_t width)
   {
      Quiet quiet;
      for (long i = 0; i < n; ++i) {
         std::copy_n(x + i * fRow.size(), fRow.size(), fRow.begin());
         const auto &values = isRegression ? fReader->EvaluateRegression("model") : fReader->EvaluateMulticlass("model");
         for (size_t k = 0; k < width; ++k)
            scores[i * width + k] = k < values.size() ? values[k] : NAN;
      }
   }

   // Scores a row of zeros, with the call for the file's kind of analysis.
   void Probe()
   {
      const std::vector<float> row(fRow.size());
      double score;
      if (fMethod->DoRegression() || fMethod->DoMulticlass())
         ScoreOutputs(row.data(), 1, &score, fMethod->DoRegression(), 1);
      else
         Score(row.data(), 1, &score);
   }

   void Transform(const float *x, long n, float *transformed)
   {
      Quiet quiet;
      for (long i = 0; i < n; ++i) {
         std::copy_n(x + i * fRow.size(), fRow.size(), fRow.begin());
         const TMVA::Event *event = fMethod->GetEvent();
         for (size_t j = 0; j < fVariables; ++j)
            transformed[i * fVariables + j] = event->GetValue(j);
      }
   }

private:
   TMVA::Reader *fReader = nullptr;
   TMVA::MethodBase *fMethod = nullptr;
   std::vector<float> fRow;
   size_t fVariables = 0;
};

// Whether a Reader crashes or calls exit() on this file, as it does on many old or damaged ones. A child process tries.
inline bool EndsProcess(const std::string &path, const std::vector<std::string> &variables,
                        const std::vector<std::string> &spectators)
{
   const pid_t child = fork();
   if (child == 0) {
      const rlimit noCoreFile{0, 0};
      setrlimit(RLIMIT_CORE, &noCoreFile);
      for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM})
         std::signal(number, SIG_DFL);
      for (int stream : {STDOUT_FILENO, STDERR_FILENO})
         dup2(open("/dev/null", O_WRONLY), stream);
      std::atexit([] { _exit(1); }); // before the parent's handlers, which would close its files
      alarm(60);                     // a lock that another thread held at the fork is never released here
      try {
         auto *reader = new ArrayReader;
         if (reader->Book(path, variables, spectators).empty())
            reader->Probe();
      } catch (...) {
         _exit(1);
      }
      _exit(0);
   }
   int status = 0;
   while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
   }
   return WIFSIGNALED(status) ? WTERMSIG(status) != SIGALRM : WEXITSTATUS(status) != 0;
}

} // namespace tmvacv
