// Evaluates expressions over a tree with TTreeFormula, the only evaluator that gives TMVA's values.
#include <TBranch.h>
#include <TError.h>
#include <TFile.h>
#include <TFriendElement.h>
#include <TLeaf.h>
#include <TLeafC.h>
#include <TTree.h>
#include <TTreeFormula.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

// TTreeFormula makes 0 of log(NaN), and hides a NaN in other ways too. Formulas call these, which keep track of it.
bool tmvacv_met_nan = false;
double tmvacv_watch(double x)
{
   tmvacv_met_nan |= std::isnan(x);
   return x;
}
double tmvacv_log(double x) { return x <= 0 ? 0 : std::log(x); }
double tmvacv_log10(double x) { return x <= 0 ? 0 : std::log10(x); }

namespace tmvacv {

// While one lives, ROOT's errors are collected and nothing is printed.
class Errors {
public:
   Errors() : fHandler(SetErrorHandler(Collect)), fLevel(gErrorIgnoreLevel)
   {
      gErrorIgnoreLevel = kError;
      First().clear();
   }
   ~Errors()
   {
      SetErrorHandler(fHandler);
      gErrorIgnoreLevel = fLevel;
   }
   static std::string &First()
   {
      static std::string message;
      return message;
   }

private:
   static void Collect(int level, Bool_t, const char *, const char *message)
   {
      if (level >= kError && First().empty())
         First() = message;
   }
   ErrorHandlerFunc_t fHandler;
   int fLevel;
};

// macros/ApplyModel.C must stand alone, and so has a copy of EndOf and Watched. Change both.

// Where the name or bracket at `i` ends. A name takes in its indices and members, as in jets[0].p4.Pt().
inline size_t EndOf(const std::string &text, size_t i)
{
   const auto at = [&](const char *mark) { return text.compare(i, strlen(mark), mark) == 0; };
   const bool isBracket = at("(");
   bool isMember = false;
   for (int depth = 0; i < text.size(); ++i) {
      if (at("[") || (at("(") && (depth || isBracket || isMember)))
         ++depth;
      else if (depth && (at("]") || at(")"))) {
         if (!--depth && isBracket)
            return i + 1;
      } else if (!depth && (at(".") || at("->") || at("::"))) {
         isMember = !at("::");
         i += !at(".");
      } else if (!depth && !isalnum(static_cast<unsigned char>(text[i])) && !strchr("_$@", text[i]))
         break;
   }
   return i;
}

// The formula with each real branch that it names passed through tmvacv_watch, except where it asks about NaN.
inline std::string Watched(TTree &tree, std::string text)
{
   text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
   std::string watched;
   for (size_t i = 0, end; i < text.size(); i = end) {
      end = text[i] == '"' ? std::min(text.find('"', i + 1), text.size() - 1) + 1
            : strchr("([", text[i]) ? i + 1 : std::max(EndOf(text, i), i + 1);
      const TString word = text.substr(i, end - i);
      std::string replacement;
      if (word == "TMath::IsNaN" || word == "TMath::Finite" || word == "Length$")
         end = EndOf(text, end);
      else if (const size_t other = end + 2; (!text.compare(end, 2, "==") || !text.compare(end, 2, "!=")) &&
                                             word == text.substr(other, EndOf(text, other) - other))
         end = other + word.Length();
      else if (tree.GetAlias(word) && !tree.FindLeaf(word))
         replacement = "(" + Watched(tree, tree.GetAlias(word)) + ")";
      else if ((isalpha(word[0]) || word[0] == '_') && text[end] != '(') {
         TTreeFormula operand("operand", word, &tree);
         if (operand.GetNdim() && !operand.IsString() && !operand.IsInteger(false) && !operand.EvalClass())
            replacement = "tmvacv_watch(" + word + ")";
      }
      watched += replacement.empty() ? text.substr(i, end - i) : replacement;
   }
   return watched;
}

// A formula, or the branch of exactly that name where a formula would see arithmetic (jet1_b-tag).
class Expression {
public:
   Expression(TTree &tree, const std::string &text)
   {
      const bool isOdd = text.find_first_of("+-*/^<>=!&|%(), ") != std::string::npos;
      TBranch *branch = isOdd ? tree.GetBranch(text.c_str()) : nullptr;
      if (branch && branch->IsA() == TBranch::Class() && branch->GetNleaves() == 1)
         fLeaf = static_cast<TLeaf *>(branch->GetListOfLeaves()->At(0));
      else
         fFormula = std::make_unique<TTreeFormula>("tmvacv", text.c_str(), &tree);
   }
   // From now on the value is NaN wherever the formula reads one. False if that cannot be done.
   bool WatchForNaN(TTree &tree)
   {
      if (fLeaf)
         return true;
      const std::string text = fFormula->GetTitle(), watched = Watched(tree, text);
      const std::string watch = "tmvacv_watch(";
      if (watched.find(watch) != std::string::npos && watched != watch + text + ")")
         fWatched = std::make_unique<TTreeFormula>("watched", watched.c_str(), &tree);
      Errors::First().clear(); // of the words that were no branch
      return !fWatched || fWatched->GetNdim() > 0;
   }
   bool Compiles() { return fLeaf || fFormula->GetNdim() > 0; }
   bool IsNumber() { return fLeaf ? fLeaf->IsA() != TLeafC::Class() : !(fFormula->IsString() || fFormula->EvalClass()); }
   // Loads the current entry, and so must come before Value and Whole.
   int Count()
   {
      if (!fLeaf)
         return fFormula->GetNdata();
      fLeaf->GetBranch()->GetEntry(fLeaf->GetBranch()->GetTree()->GetReadEntry(), 1);
      return fLeaf->GetLen();
   }
   double Value()
   {
      tmvacv_met_nan = false;
      if (fWatched && fWatched->GetNdata())
         fWatched->EvalInstance();
      return tmvacv_met_nan ? NAN : fLeaf ? fLeaf->GetValue() : fFormula->EvalInstance();
   }
   Long64_t Whole() { return fLeaf ? fLeaf->GetValueLong64() : fFormula->EvalInstance64(); }

private:
   TLeaf *fLeaf = nullptr;
   std::unique_ptr<TTreeFormula> fFormula, fWatched;
};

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

struct Scan {
   Long64_t total = 0;
   std::vector<double> values; // kept entries × expressions that are not cuts
   std::vector<Long64_t> entries, ids;
   std::vector<Long64_t> rejected, missing; // dropped entries, by the expression that dropped them
   std::string problem, detail;
   int culprit = -1;
};

// The first nCuts expressions are cuts, and all but the first nUnwatched are NaN if they read one. With hasId the
// last is also evaluated as a 64-bit integer.
inline Scan ScanTree(TTree &tree, const std::vector<std::string> &texts, int nCuts, int nUnwatched, bool hasId,
                     Long64_t start, Long64_t stop)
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
         for (int i = 0; i < n; ++i) {
            expressions.emplace_back(tree, texts[i]);
            if (!expressions[i].Compiles() || !Errors::First().empty())
               return fail("formula", i, Errors::First());
            if (!expressions[i].IsNumber())
               return fail("type", i, "");
            if (i >= nUnwatched && i < n - hasId && !expressions[i].WatchForNaN(tree))
               return fail("formula", i, "it cannot be checked for NaN");
         }
      }
      int i = 0;
      for (; i < n; ++i) {
         const int count = expressions[i].Count();
         if (count > 1)
            return fail("several", i, "");
         if (count < 1) {
            ++scan.missing[i];
            break;
         }
         row[i] = expressions[i].Value();
         if (!Errors::First().empty() && Errors::First().find("is out of bound") != std::string::npos)
            return fail("index", i, "");
         if (i < nCuts && !(row[i] >= 0.5)) { // TMVA's threshold
            ++scan.rejected[i];
            break;
         }
      }
      if (i < n)
         continue;
      scan.values.insert(scan.values.end(), row.begin() + nCuts, row.end());
      scan.entries.push_back(entry);
      if (hasId)
         scan.ids.push_back(expressions.back().Whole());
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
