// Runs tmvacv from a ROOT macro, as a child process: the python3 on the PATH, or $TMVACV_PYTHON.
#ifndef TMVACV_MACROS_H
#define TMVACV_MACROS_H

#include <TString.h>
#include <TSystem.h>

#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace tmvacv {

// Runs "tmvacv arguments..." and returns its exit code. No shell is involved, so every argument stays text.
inline int Call(std::vector<std::string> arguments, std::string *output = nullptr)
{
   const char *python = std::getenv("TMVACV_PYTHON");
   arguments.insert(arguments.begin(), {python ? python : "python3", "-P", "-m", "tmvacv"});
   std::vector<char *> argv;
   for (auto &argument : arguments)
      argv.push_back(&argument[0]);
   argv.push_back(nullptr);
   int channel[2];
   std::cout.flush();
   std::fflush(nullptr);
   const pid_t child = output && pipe(channel) ? -1 : fork();
   if (child < 0) {
      std::perror("tmvacv");
      return 1;
   }
   if (child == 0) {
#ifdef __linux__
      prctl(PR_SET_PDEATHSIG, SIGTERM); // the study stops if ROOT is killed
#endif
      if (output)
         dup2(channel[1], STDOUT_FILENO);
      execvp(argv[0], argv.data());
      _exit(127);
   }
   if (output) {
      close(channel[1]);
      char buffer[4096];
      for (ssize_t n; (n = read(channel[0], buffer, sizeof buffer)) > 0 || (n < 0 && errno == EINTR);)
         output->append(buffer, n > 0 ? n : 0);
      close(channel[0]);
   }
   int status = 0;
   while (waitpid(child, &status, 0) < 0)
      if (errno != EINTR)
         return 1;
   const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
   if (code == 127)
      std::cerr << "error: cannot start " << argv[0] << "; activate tmvacv's environment, or set TMVACV_PYTHON\n";
   return code;
}

// A finished run. The named figures are those of the best method; NaN stands for one that it lacks.
// With several classes the AUC is their mean. A regression has Number("methods.NAME.validation.rms.value") and the like.
struct Result {
   int status = 1; // 0 done, 1 the run failed, 2 bad input
   std::string directory, method;
   std::string weightFile; // the average; if any training event is used again, take WeightFile(method, "routed")
   double auc = NAN, aucError = NAN, testAuc = NAN, testAucError = NAN;
   double overtrainingPValue = NAN;
   std::map<std::string, std::string> summary; // summary.json, by keys such as "methods.bdt.validation.auc.value"

   explicit operator bool() const { return status == 0; }
   std::string Text(const std::string &key) const { return summary.count(key) ? summary.at(key) : ""; }
   double Number(const std::string &key) const
   {
      const std::string text = Text(key);
      char *end = nullptr;
      const double value = std::strtod(text.c_str(), &end);
      return text.empty() || *end ? NAN : value;
   }
   // model: "average", "routed", "best", "fold0", ... Empty if there is no such model.
   std::string WeightFile(const std::string &ofMethod, const std::string &model) const
   {
      const std::string path = Text("methods." + ofMethod + ".models." + model);
      return path.empty() ? path : directory + "/" + path;
   }
};

inline Result Load(const std::string &directory)
{
   Result result;
   std::string text;
   result.directory = directory[0] == '/' ? directory : gSystem->GetWorkingDirectory() + "/" + directory;
   if ((result.status = Call({"show", "--flat", result.directory}, &text)))
      return result;
   std::istringstream lines(text);
   for (std::string key, value; std::getline(lines, key, '\t') && std::getline(lines, value);)
      result.summary[key] = value;
   result.method = result.Text("comparison.ranking.0");
   result.weightFile = result.WeightFile(result.method, "average");
   const std::string prefix = "methods." + result.method;
   result.auc = result.Number(prefix + ".validation.auc.value");
   result.aucError = result.Number(prefix + ".validation.auc.error");
   result.testAuc = result.Number(prefix + ".test.average.auc.value");
   result.testAucError = result.Number(prefix + ".test.average.auc.error");
   result.overtrainingPValue = result.Number(prefix + ".overtraining.pvalue");
   return result;
}

// Runs a study file. Running it again resumes.
inline Result Run(const std::string &study, const std::string &directory, int workers = 1)
{
   Result failed;
   failed.status = Call({"run", "--output=" + directory, "--workers=" + std::to_string(workers), "--", study});
   return failed.status ? failed : Load(directory);
}

// A study of one method, with no study file.
struct Study {
   std::string signalFile, backgroundFile, signalTree, backgroundTree;
   std::string variables; // separated by commas or semicolons
   std::string method = "BDT", options;
   int k = 5;
   std::string weight, cut, eventId;
};

inline std::string Quoted(const std::string &text)
{
   std::string quoted = "\"";
   for (unsigned char c : text)
      quoted += c < 32 || c == '"' || c == '\\' ? TString::Format("\\u%04x", c).Data() : std::string(1, c);
   return text.empty() ? "null" : quoted + "\"";
}

// A YAML list of the expressions in `text`. Commas inside brackets belong to their expression.
inline std::string QuotedList(const std::string &text)
{
   std::string list, item;
   int depth = 0;
   for (char c : text + ";") {
      depth += (c == '(' || c == '[') - (c == ')' || c == ']');
      if (c == ';' || (c == ',' && depth == 0)) {
         list += TString(item).IsWhitespace() ? "" : Quoted(item) + ", ";
         item.clear();
      } else {
         item += c;
      }
   }
   return "[" + list + "]";
}

// The method is named by its type in the run directory, as in models/BDT.
inline Result Run(const Study &study, const std::string &directory, int workers = 1)
{
   const auto sample = [&](const std::string &file, const std::string &tree) {
      return "{files: " + Quoted(file) + ", tree: " + Quoted(tree) + ", weight: " + Quoted(study.weight) + "}";
   };
   std::ostringstream yaml;
   yaml << "events:\n  folder: " << Quoted(gSystem->GetWorkingDirectory())
        << "\n  signal: " << sample(study.signalFile, study.signalTree)
        << "\n  background: " << sample(study.backgroundFile, study.backgroundTree)
        << "\n  variables: " << QuotedList(study.variables) << "\n  cut: " << Quoted(study.cut)
        << "\n  event_id: " << Quoted(study.eventId) << "\nsplit: {k: " << study.k << "}\nmethods:\n  "
        << Quoted(study.method) << ": {type: " << Quoted(study.method) << ", options: " << Quoted(study.options) << "}\n";
   TString path = "tmvacv-study";
   FILE *file = gSystem->TempFileName(path);
   if (!file)
      return {};
   const bool written = std::fputs(yaml.str().c_str(), file) >= 0;
   const Result result = std::fclose(file) == 0 && written ? Run(path.Data(), directory, workers) : Result();
   gSystem->Unlink(path);
   return result;
}

} // namespace tmvacv

#endif
