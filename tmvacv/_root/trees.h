// Opens files, and scans their trees. expressions.h must be declared first.
#include <TFile.h>
#include <TFriendElement.h>
#include <TTree.h>

#include <algorithm>
#include <csetjmp>
#include <csignal>
#include <string>
#include <utility>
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
   // Does the work. False if that divides by zero.
   template <class Work>
   bool Run(Work work)
   {
      if (sigsetjmp(Exit(), 0))
         return false;
      work();
      return true;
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
   std::vector<float> inputs;  // kept rows × the first expressions that are not cuts
   std::vector<double> values; // kept rows × the other ones
   std::vector<Long64_t> entries, ids;
   std::vector<int> elements;               // each row's place in its entry's lists
   std::vector<Long64_t> rejected, missing; // dropped rows, by the expression that dropped them
   std::vector<int> isList;                 // for each expression, whether its elements give the rows
   std::string problem, detail;
   int culprit = -1;
};

// What the expressions of a scan are. The cuts come first, and then the inputs.
struct Layout {
   int cuts = 0;
   int unwatched = 0;           // all expressions after so many are NaN if they read one
   int inputs = 0;              // they become floats
   bool hasId = false;          // whether the last is also evaluated as a 64-bit integer
   bool byElement = false;      // whether an entry gives a row for each element of its lists
   std::vector<int> isOptional; // such an expression is NaN where it has no value, and any other drops the row
};

class Scanner {
public:
   Scanner(TTree &tree, const std::vector<std::string> &texts, const Layout &layout)
      : fTree(tree), fTexts(texts), fIsOptional(layout.isOptional), fN(texts.size()), fCuts(layout.cuts),
        fUnwatched(layout.unwatched), fInputs(layout.inputs), fHasId(layout.hasId), fByElement(layout.byElement)
   {
      fScan.isList.resize(fN);
      fScan.rejected.resize(fN);
      fScan.missing.resize(fN);
   }

   Scan Read(Long64_t start, Long64_t stop)
   {
      Errors errors;
      fScan.total = fTree.GetEntries();
      FileWatch watch(fTree);
      DivisionTrap trap;
      bool isSound = true;
      for (fEntry = start; isSound && fEntry < std::min(stop, fScan.total) && Errors::First().empty(); ++fEntry)
         isSound = Load(watch) && Evaluate(trap) && Keep();
      if (isSound && !Errors::First().empty())
         Fail("unreadable", -1, Errors::First());
      fExpressions.clear();
      return std::move(fScan);
   }

private:
   bool Fail(const char *problem, int culprit, const std::string &detail = "")
   {
      fScan.problem = problem;
      fScan.culprit = culprit;
      fScan.detail = detail;
      return false;
   }

   std::string Entry() const { return "entry " + std::to_string(fEntry); }

   bool Load(FileWatch &watch)
   {
      if (fTree.LoadTree(fEntry) < 0)
         return Fail("unreadable", -1, Entry() + " does not load. " + Errors::First());
      if (const auto name = FriendWithoutEntry(fTree, fEntry); !name.empty())
         return Fail("unreadable", -1, "its friend " + name + " has nothing for " + Entry());
      // Compiled afresh: an updated formula reads a branch that the new file lacks as 0.
      return !std::exchange(watch.moved, false) || Compile();
   }

   bool Compile()
   {
      fExpressions.clear();
      WithoutBitsets guard(fTree);
      for (int i = 0; i < fN; ++i) {
         Expression &expression = fExpressions.emplace_back(fTree, fTexts[i]);
         if (!expression.Compiles() || !Errors::First().empty())
            return Fail("formula", i, Errors::First());
         if (!expression.IsNumber())
            return Fail("type", i);
         if (i >= fUnwatched && i < fN - fHasId && !expression.WatchForNaN(fTree))
            return Fail("formula", i, "it cannot be checked for NaN");
         fScan.isList[i] = fByElement && i < fN - fHasId && expression.IsList();
      }
      if (fHasId)
         fExpressions.back().WatchForRounding(fTree);
      return true;
   }

   // The number of the entry's rows: the length of its longest list, which is no cut.
   int CountRows(DivisionTrap &trap)
   {
      int rows = -1;
      for (int i = fCuts; fByElement && i < fN; ++i)
         if (fScan.isList[i])
            trap.Run([&] { rows = std::max(rows, fExpressions[i].Count()); });
      if (fByElement)
         Errors::First().clear(); // they come again, unless a cut drops the entry first
      return rows < 0 ? 1 : rows;
   }

   // One expression after the other, each for the rows that are still left. The interpreter inlines nothing, so the
   // loops use plain pointers.
   bool Evaluate(DivisionTrap &trap)
   {
      const int rows = CountRows(trap);
      if (rows > static_cast<int>(fLeft.size())) {
         fRows.resize(rows * fN);
         fLeft.resize(rows);
      }
      int *left = fLeft.data();
      for (fLeftCount = 0; fLeftCount < rows; ++fLeftCount)
         left[fLeftCount] = fLeftCount;
      const std::string &error = Errors::First();
      double *cells = fRows.data();
      const int *areLists = fScan.isList.data();
      Expression *expressions = fExpressions.data();
      for (int i = 0; i < fN && fLeftCount; ++i) {
         const bool isList = areLists[i];
         int count = -1; // it stays so after a division by zero
         double value = NAN;
         bool isDone = trap.Run([&] {
            count = expressions[i].Count();
            if (count == 1 && !isList)
               value = expressions[i].Value(0);
         });
         if (count > 1 && !isList)
            return Fail("several", i);
         if (count > 0 && count != rows && isList)
            return Fail("lengths", i, std::to_string(count) + " values in " + Entry() + ", which has " + std::to_string(rows));
         int kept = 0;
         for (int k = 0; k < fLeftCount; ++k) {
            if (isList && count > 0) {
               value = NAN;
               isDone = trap.Run([&] { value = expressions[i].Value(left[k]); });
            }
            if (!isDone && (i < fCuts || i == fN - fHasId))
               return Fail("division", i, Entry());
            if (count && !error.empty() && !Forgive(i, value))
               return false;
            cells[left[k] * fN + i] = value;
            if (!count && !fIsOptional[i])
               ++fScan.missing[i];
            else if (i < fCuts && !(value >= 0.5)) // TMVA's threshold
               ++fScan.rejected[i];
            else
               left[kept++] = left[k];
         }
         fLeftCount = kept;
      }
      return true;
   }

   // After an error in an expression. Only an absent element of an optional one is no failure.
   bool Forgive(int i, double &value)
   {
      if (Errors::First().find("is out of bound") == std::string::npos)
         return Fail("value", i, Entry() + ": " + Errors::First());
      if (!fIsOptional[i])
         return Fail("index", i);
      value = NAN;
      Errors::First().clear();
      return true;
   }

   bool Keep()
   {
      for (int k = 0; k < fLeftCount; ++k) {
         const int element = fLeft[k];
         const double *row = fRows.data() + element * fN;
         fScan.inputs.insert(fScan.inputs.end(), row + fCuts, row + fCuts + fInputs);
         fScan.values.insert(fScan.values.end(), row + fCuts + fInputs, row + fN);
         fScan.entries.push_back(fEntry);
         if (fByElement)
            fScan.elements.push_back(element);
      }
      if (!fHasId || !fLeftCount)
         return true;
      fScan.ids.insert(fScan.ids.end(), fLeftCount, fExpressions.back().Whole());
      const auto reason = fExpressions.back().Rounding();
      return reason.empty() || Fail("rounded", fN - 1, reason);
   }

   TTree &fTree;
   const std::vector<std::string> fTexts;
   const std::vector<int> fIsOptional;
   const int fN, fCuts, fUnwatched, fInputs;
   const bool fHasId, fByElement;
   Scan fScan;
   Long64_t fEntry = 0;
   std::vector<Expression> fExpressions;
   std::vector<double> fRows; // of the current entry: rows × expressions
   std::vector<int> fLeft;    // begins with those that no expression has dropped
   int fLeftCount = 0;
};

// Null on failure, with the reason in Errors::First(). Leaves gDirectory as it was.
inline TFile *OpenFile(const std::string &name)
{
   Errors errors;
   TDirectory::TContext context;
   return TFile::Open(name.c_str(), "READ_WITHOUT_GLOBALREGISTRATION");
}

} // namespace tmvacv
