// Opens files, and scans their trees. expressions.h must be declared first.
#include <TFile.h>
#include <TFriendElement.h>
#include <TTree.h>

#include <algorithm>
#include <csetjmp>
#include <csignal>
#include <string>
#include <vector>

namespace tmvacv {

// Notices when a chain or one of its friends moves on to another file.
class FileWatch : public TObject {
public:
   explicit FileWatch(TTree &tree) : fTree(tree), fOther(tree.GetNotify())
   {
      fTree.SetNotify(nullptr);
      fTree.SetNotify(this);
   }
   ~FileWatch() override
   {
      fTree.SetNotify(nullptr);
      fTree.SetNotify(fOther);
   }
   Bool_t Notify() override
   {
      moved = true;
      return !fOther || fOther->Notify();
   }
   bool moved = true;

private:
   TTree &fTree;
   TObject *fOther;
};

// The name of a friend that has no entry to go with this one. A formula would read it as the last
// entry that it did have, unless it is a plain tree with an index.
inline std::string FriendWithoutEntry(TTree &tree, Long64_t entry)
{
   if (tree.GetListOfFriends())
      for (TObject *item : *tree.GetListOfFriends()) {
         if (item->TestBit(TFriendElement::kFromChain)) // already seen, with the chain's entry number
            continue;
         TTree *other = static_cast<TFriendElement *>(item)->GetTree();
         const bool safe = other && other->GetTreeIndex() && other->GetTree() == other;
         if (!other || (!safe && other->LoadTreeFriend(entry, &tree) < 0))
            return item->GetName();
      }
   TTree *current = tree.GetTree();
   return current == &tree ? "" : FriendWithoutEntry(*current, current->GetReadEntry());
}

// TTreeFormula computes n%0 with the processor's division, whose signal ends the process. This catches it.
class DivisionTrap {
public:
   DivisionTrap()
   {
      struct sigaction action = {};
      action.sa_handler = [](int) { siglongjmp(Exit(), 1); };
      action.sa_flags = SA_NODEFER; // so that the jump need not restore the signal mask, which is slow
      sigaction(SIGFPE, &action, &fOther);
   }
   ~DivisionTrap() { sigaction(SIGFPE, &fOther, nullptr); }
   // The number of values in the current entry, or -1 if it divides by zero. `value` gets a single one.
   int Evaluate(Expression &expression, double &value)
   {
      if (sigsetjmp(Exit(), 0))
         return -1;
      const int count = expression.Count();
      if (count == 1)
         value = expression.Value();
      return count;
   }

private:
   static sigjmp_buf &Exit()
   {
      static sigjmp_buf exit;
      return exit;
   }
   struct sigaction fOther;
};

struct Scan {
   Long64_t total = 0;
   std::vector<float> inputs;  // kept entries × the first expressions that are not cuts
   std::vector<double> values; // kept entries × the other ones
   std::vector<Long64_t> entries, ids;
   std::vector<Long64_t> rejected, missing; // dropped entries, by the expression that dropped them
   std::string problem, detail;
   int culprit = -1;
};

// The first nCuts expressions are cuts, and all but the first nUnwatched are NaN if they read one. The next nInputs
// become floats. With hasId the last is also evaluated as a 64-bit integer.
inline Scan ScanTree(TTree &tree, const std::vector<std::string> &texts, int nCuts, int nUnwatched, int nInputs,
                     bool hasId, Long64_t start, Long64_t stop)
{
   Errors errors;
   const int n = texts.size();
   Scan scan;
   scan.rejected.resize(n);
   scan.missing.resize(n);
   auto fail = [&](const char *problem, int culprit, const std::string &detail) {
      scan.problem = problem;
      scan.culprit = culprit;
      scan.detail = detail;
      return scan;
   };
   scan.total = tree.GetEntries();
   FileWatch watch(tree);
   DivisionTrap trap;
   std::vector<Expression> expressions;
   std::vector<double> row(n);
   for (Long64_t entry = start; entry < std::min(stop, scan.total) && Errors::First().empty(); ++entry) {
      if (tree.LoadTree(entry) < 0)
         return fail("unreadable", -1, "entry " + std::to_string(entry) + " does not load. " + Errors::First());
      if (const auto name = FriendWithoutEntry(tree, entry); !name.empty())
         return fail("unreadable", -1, "its friend " + name + " has nothing for entry " + std::to_string(entry));
      if (watch.moved) {
         // Compiled afresh: an updated formula reads a branch that the new file lacks as 0.
         watch.moved = false;
         expressions.clear();
         WithoutBitsets guard(tree);
         for (int i = 0; i < n; ++i) {
            expressions.emplace_back(tree, texts[i]);
            if (!expressions[i].Compiles() || !Errors::First().empty())
               return fail("formula", i, Errors::First());
            if (!expressions[i].IsNumber())
               return fail("type", i, "");
            if (i >= nUnwatched && i < n - hasId && !expressions[i].WatchForNaN(tree))
               return fail("formula", i, "it cannot be checked for NaN");
         }
         if (hasId)
            expressions.back().WatchForRounding(tree);
      }
      int i = 0;
      for (; i < n; ++i) {
         row[i] = NAN;
         const int count = trap.Evaluate(expressions[i], row[i]);
         if (count < 0 && (i < nCuts || i == n - hasId))
            return fail("division", i, "entry " + std::to_string(entry));
         if (count > 1)
            return fail("several", i, "");
         if (count == 0) {
            ++scan.missing[i];
            break;
         }
         if (!Errors::First().empty() && Errors::First().find("is out of bound") != std::string::npos)
            return fail("index", i, "");
         if (!Errors::First().empty())
            return fail("value", i, "entry " + std::to_string(entry) + ": " + Errors::First());
         if (i < nCuts && !(row[i] >= 0.5)) { // TMVA's threshold
            ++scan.rejected[i];
            break;
         }
      }
      if (i < n)
         continue;
      scan.inputs.insert(scan.inputs.end(), row.begin() + nCuts, row.begin() + nCuts + nInputs);
      scan.values.insert(scan.values.end(), row.begin() + nCuts + nInputs, row.end());
      scan.entries.push_back(entry);
      if (!hasId)
         continue;
      scan.ids.push_back(expressions.back().Whole());
      if (const auto reason = expressions.back().Rounding(); !reason.empty())
         return fail("rounded", n - 1, reason);
   }
   if (!Errors::First().empty())
      return fail("unreadable", -1, Errors::First());
   return scan;
}

// Null on failure, with the reason in Errors::First(). Leaves gDirectory as it was.
inline TFile *OpenFile(const std::string &name)
{
   Errors errors;
   TDirectory::TContext context;
   return TFile::Open(name.c_str(), "READ_WITHOUT_GLOBALREGISTRATION");
}

} // namespace tmvacv
