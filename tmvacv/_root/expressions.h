// Evaluates an expression with TTreeFormula, the only evaluator that gives TMVA's values.
#include <TBranch.h>
#include <TBranchElement.h>
#include <TError.h>
#include <TFormLeafInfo.h>
#include <TLeaf.h>
#include <TLeafC.h>
#include <TStreamerElement.h>
#include <TStreamerInfo.h>
#include <TTree.h>
#include <TTreeFormula.h>
#include <TTreeFormulaManager.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <optional>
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

constexpr const char *kWatch = "tmvacv_watch";

// macros/ApplyModel.C must stand alone, and so has a copy of all from here to Expression. Change both.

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

inline std::string WithoutSpaces(const std::string &text)
{
   std::string kept;
   bool isQuoted = false;
   for (const char c : text) {
      isQuoted ^= c == '"';
      if (isQuoted || c != ' ')
         kept += c;
   }
   return kept;
}

// The formula with each real branch that it names passed through kWatch, except where it asks about NaN.
// `reals` gets those branches.
inline std::string Watched(TTree &tree, const std::string &formula, std::vector<std::string> &reals)
{
   const std::string text = WithoutSpaces(formula);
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
         replacement = "(" + Watched(tree, tree.GetAlias(word), reals) + ")";
      else if ((isalpha(word[0]) || word[0] == '_') && text[end] != '(') {
         TTreeFormula operand("operand", word, &tree);
         if (operand.GetNdim() && !operand.IsString() && !operand.IsInteger(false) && !operand.EvalClass()) {
            replacement = kWatch + ("(" + word + ")");
            reals.emplace_back(word);
         }
      }
      watched += replacement.empty() ? text.substr(i, end - i) : replacement;
   }
   return watched;
}

// How a number is stored: its type, and up to where that holds every whole number.
struct Storage {
   // `member` leads to the number within an object that is not split.
   Storage(const TLeaf &leaf, const TFormLeafInfo *member) : type(leaf.GetTypeName())
   {
      TString range = leaf.GetTitle();
      if (auto *branch = dynamic_cast<TBranchElement *>(leaf.GetBranch()); branch && branch->GetID() >= 0)
         range = branch->GetInfo()->GetElement(branch->GetID())->GetTitle();
      for (; member; member = member->fNext)
         if (member->fElement && *member->fElement->GetTypeName()) {
            type = member->fElement->GetTypeName();
            range = member->fElement->GetTitle();
         }
      const auto is = [&](const TString &name) { return type == name || type.Contains("<" + name + ">"); };
      if (is("Double_t") || is("double"))
         exactUpTo = 0x1p53;
      else if (is("Float_t") || is("float"))
         exactUpTo = 0x1p24;
      else if (is("Double32_t") || is("Float16_t")) {
         const TStreamerElement packing("", range, 0, 0, "Double32_t"); // which reads [min,max,bits]
         const int bits = packing.GetXmin();                            // of the mantissa, if there is no range
         if (packing.GetFactor() == 0)
            exactUpTo = std::ldexp(2, bits ? bits : is("Float16_t") ? 12 : 23);
         else // even steps, and all that is larger becomes the maximum
            exactUpTo = packing.GetFactor() < 1 ? 0 : std::min(0x1p24, packing.GetXmax() - 0.5);
      }
   }
   TString type;
   double exactUpTo = INFINITY;
};

// A real branch that an event id is made of.
class IdPart {
public:
   IdPart(TTree &tree, const std::string &name)
      : fName(name), fFormula(std::make_unique<TTreeFormula>("part", name.c_str(), &tree))
   {
   }
   // Why its value in the current entry cannot be trusted, or nothing.
   std::string Rounding()
   {
      if (!fStorage && fFormula->GetLeaf(0))
         fStorage.emplace(*fFormula->GetLeaf(0), fFormula->GetLeafInfo(0));
      for (int i = 0, count = fStorage ? fFormula->GetNdata() : 0; i < count; ++i)
         if (std::abs(fFormula->EvalInstance(i)) > fStorage->exactUpTo)
            return "\"" + fName + "\" is a " + fStorage->type.Data();
      return "";
   }

private:
   std::string fName;
   std::unique_ptr<TTreeFormula> fFormula;
   std::optional<Storage> fStorage;
};

// While one lives, the branches of a std::bitset without a dictionary are switched off. To compile any function call,
// TTreeFormula reads every TClonesArray whole, and such a member crashes it.
class WithoutBitsets {
public:
   explicit WithoutBitsets(TTree &tree)
   {
      TIter next(tree.GetIteratorOnAllLeaves());
      while (auto *leaf = static_cast<TLeaf *>(next())) {
         if (!TString(leaf->GetTypeName()).BeginsWith("bitset<") || leaf->GetBranch()->TestBit(kDoNotProcess))
            continue;
         const TClass *type = TClass::GetClass(leaf->GetTypeName(), true, true);
         if (!type || !type->IsLoaded())
            fBranches.emplace_back(leaf->GetBranch())->SetBit(kDoNotProcess);
      }
   }
   ~WithoutBitsets()
   {
      for (TBranch *branch : fBranches)
         branch->ResetBit(kDoNotProcess);
   }

private:
   std::vector<TBranch *> fBranches;
};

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
      std::vector<std::string> reals;
      const std::string text = fFormula->GetTitle(), watched = Watched(tree, text, reals);
      if (!reals.empty() && reals.front() != text)
         fWatched = std::make_unique<TTreeFormula>("watched", watched.c_str(), &tree);
      Errors::First().clear(); // of the words that were no branch
      return !fWatched || fWatched->GetNdim() > 0;
   }
   // Makes Rounding work, for an event id.
   void WatchForRounding(TTree &tree)
   {
      std::vector<std::string> reals;
      if (!fLeaf)
         Watched(tree, fFormula->GetTitle(), reals);
      for (const auto &name : reals)
         fIdParts.emplace_back(tree, name);
      Errors::First().clear();
   }
   // Which branch has rounded the current value, or nothing.
   std::string Rounding()
   {
      if (fLeaf && std::abs(fLeaf->GetValue()) > Storage(*fLeaf, nullptr).exactUpTo)
         return std::string("\"") + fLeaf->GetName() + "\" is a " + fLeaf->GetTypeName();
      for (auto &part : fIdParts)
         if (const auto reason = part.Rounding(); !reason.empty())
            return reason;
      return "";
   }
   // Whether an entry may have several values. Only the manager knows that x[0] has at most one.
   bool IsList()
   {
      if (fLeaf)
         return fLeaf->GetLeafCount() || fLeaf->GetLenStatic() > 1;
      return fFormula->GetManager()->GetMultiplicity() > 0;
   }
   bool Compiles() { return fLeaf || fFormula->GetNdim() > 0; }
   bool IsNumber() { return fLeaf ? fLeaf->IsA() != TLeafC::Class() : !(fFormula->IsString() || fFormula->EvalClass()); }
   // Loads the current entry, and so must come before Value and Whole.
   int Count()
   {
      fIsLoaded = false;
      if (!fLeaf)
         return fFormula->GetNdata();
      fLeaf->GetBranch()->GetEntry(fLeaf->GetBranch()->GetTree()->GetReadEntry(), 1);
      return fLeaf->GetLen();
   }
   double Value(int element)
   {
      if (element && !fIsLoaded) // left alone, a formula reads its branches only for element 0
         for (TTreeFormula *formula : {fFormula.get(), fWatched.get()})
            if (formula)
               formula->ResetLoading();
      fIsLoaded = true;
      tmvacv_met_nan = false;
      if (fWatched && fWatched->GetNdata())
         fWatched->EvalInstance(element);
      return tmvacv_met_nan ? NAN : fLeaf ? fLeaf->GetValue(element) : fFormula->EvalInstance(element);
   }
   Long64_t Whole() { return fLeaf ? fLeaf->GetValueLong64() : fFormula->EvalInstance64(); }

private:
   TLeaf *fLeaf = nullptr;
   std::unique_ptr<TTreeFormula> fFormula, fWatched;
   std::vector<IdPart> fIdParts;
   bool fIsLoaded = false;
};

// Whether the formula may have several values in an entry of the tree's current file.
inline bool IsList(TTree &tree, const std::string &text)
{
   Errors errors;
   WithoutBitsets guard(tree);
   Expression expression(tree, text);
   return expression.Compiles() && expression.IsList();
}

} // namespace tmvacv
