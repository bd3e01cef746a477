// Applies a weight file with a stock TMVA::Reader, and writes the friend tree "scores" with the branch "score".
// Several classes give a branch "score_CLASS" for each, and a regression gives its prediction as "score".
// It needs only ROOT, so copy it into your analysis.
//
//    root -l -b -q 'ApplyModel.C("average.weights.xml", "data.root", "T", "scores.root")'
//    root -l -b -q 'ApplyModel.C("routed.weights.xml", "ttbar.root", "T", "scores.root", "eventNumber")'
//
// It reads a TTree; "tmvacv convert" makes one of a CSV, Parquet or RNTuple file.
// An entry that lacks an input or has a NaN in one scores NaN, unless the model has a placeholder for that.
// A model with categories also gives the branch "category". An entry that is not in exactly one has -1, and scores NaN.
// It returns 0 when done, 1 on failure and 2 for bad input.
#include <TBranchElement.h>
#include <TError.h>
#include <TFile.h>
#include <TFormLeafInfo.h>
#include <TLeaf.h>
#include <TLeafC.h>
#include <TMVA/Reader.h>
#include <TStreamerElement.h>
#include <TStreamerInfo.h>
#include <TSystem.h>
#include <TTree.h>
#include <TTreeFormula.h>
#include <TXMLEngine.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

// TTreeFormula makes 0 of log(NaN), and hides a NaN in other ways too. Formulas call this, which keeps track of it.
bool apply_model_met_nan = false;
double apply_model_watch(double x)
{
   apply_model_met_nan |= std::isnan(x);
   return x;
}

namespace apply_model {

constexpr const char *kWatch = "apply_model_watch";

// All from here to Input is copied from tmvacv/_root/expressions.h, so that this macro stands alone.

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
class Input {
public:
   Input(TTree &tree, const std::string &text) : fText(text)
   {
      const auto isOdd = [](unsigned char c) { return c > 127 || strchr("+-*/^<>=!&|%(),#", c); };
      TBranch *branch = std::any_of(text.begin(), text.end(), isOdd) ? tree.GetBranch(text.c_str()) : nullptr;
      if (branch && branch->IsA() == TBranch::Class() && branch->GetNleaves() == 1) {
         fLeaf = static_cast<TLeaf *>(branch->GetListOfLeaves()->At(0));
         if (fLeaf->IsA() == TLeafC::Class())
            throw std::invalid_argument("\"" + text + "\" is text in this tree");
         return;
      }
      WithoutBitsets guard(tree);
      fFormula = std::make_unique<TTreeFormula>("input", text.c_str(), &tree);
      if (!fFormula->GetNdim() || fFormula->IsString())
         throw std::invalid_argument("the tree cannot give \"" + text + "\" as a number");
      const int level = std::exchange(gErrorIgnoreLevel, kFatal); // not every word is a branch
      std::vector<std::string> reals;
      const std::string watched = Watched(tree, text, reals);
      gErrorIgnoreLevel = level;
      for (const auto &name : reals)
         fIdParts.emplace_back(tree, name);
      if (!(fWatched = std::make_unique<TTreeFormula>("watched", watched.c_str(), &tree))->GetNdim())
         throw std::invalid_argument("\"" + text + "\" cannot be checked for NaN");
   }
   // Whether the current entry has a value.
   bool Load()
   {
      if (fLeaf)
         fLeaf->GetBranch()->GetEntry(fLeaf->GetBranch()->GetTree()->GetReadEntry());
      const int count = fLeaf ? fLeaf->GetLen() : fFormula->GetNdata();
      if (count > 1)
         throw std::invalid_argument("\"" + fText + "\" has several values per entry");
      return count == 1;
   }
   // NaN if it reads one.
   double Value()
   {
      apply_model_met_nan = false;
      if (fWatched && fWatched->GetNdata())
         fWatched->EvalInstance();
      return apply_model_met_nan ? NAN : fLeaf ? fLeaf->GetValue() : fFormula->EvalInstance();
   }
   // The value as an event id. One that was rounded on its way would pick a member that trained on the event.
   Long64_t Id()
   {
      const Long64_t id = fLeaf ? fLeaf->GetValueLong64() : fFormula->EvalInstance64();
      if (id < 0 || !(std::abs(Value() - id) <= 1e-15 * id))
         throw std::invalid_argument("the event id \"" + fText + "\" must be a whole number from 0 to 2^63 - 1");
      const std::string rounded = ", which has rounded the event id; use the integer branch";
      if (fLeaf && id > Storage(*fLeaf, nullptr).exactUpTo)
         throw std::invalid_argument("\"" + fText + "\" is a " + fLeaf->GetTypeName() + rounded);
      for (auto &part : fIdParts)
         if (const auto reason = part.Rounding(); !reason.empty())
            throw std::invalid_argument(reason + rounded);
      return id;
   }

private:
   std::string fText;
   TLeaf *fLeaf = nullptr;
   std::unique_ptr<TTreeFormula> fFormula, fWatched;
   std::vector<IdPart> fIdParts;
};

struct Needs {
   std::vector<std::string> variables, spectators; // as the Reader wants them
   std::vector<std::string> formulas;              // which give the variables' values
   int folds = 0;                                  // for a routed model
   std::vector<std::string> cuts;                  // of the categories
   float missing = NAN;                            // the placeholder
   bool isMulticlass = false, isRegression = false;
   std::vector<std::string> outputs;         // the classes or the targets
   std::vector<std::string> labels, columns; // of the variables; and for each category, ":a:b:" for those that it uses

   bool Uses(int category, size_t j) const
   {
      return columns.empty() || columns[category].find(":" + labels[j] + ":") != std::string::npos;
   }
};

// A name as tmvacv and TMVA spell it in a branch.
inline std::string InBranch(const std::string &name)
{
   const std::map<char, std::string> spelt{{'+', "_P_"}, {'-', "_M_"}, {'*', "_T_"},   {'/', "_D_"}, {' ', ""},
                                           {'$', "_S_"}, {'&', "_A_"}, {'%', "_MOD_"}, {'|', "_O_"}};
   std::string branch;
   for (const char c : name)
      branch += spelt.count(c) ? spelt.at(c) : std::string(1, isalnum(static_cast<unsigned char>(c)) ? c : '_');
   return branch;
}

inline std::string FormulaOf(TXMLEngine &xml, XMLNodePointer_t variable)
{
   if (xml.HasAttr(variable, "Formula")) // tmvacv's: it keeps the space in region=="high pt"
      return xml.GetAttr(variable, "Formula");
   // AddVariablesArray gives every element the array's expression.
   const std::string expression = xml.GetAttr(variable, "Expression");
   const std::string internal = xml.HasAttr(variable, "Internal") ? xml.GetAttr(variable, "Internal") : "";
   const size_t index = internal.rfind('[');
   return index != std::string::npos && internal.back() == ']' ? expression + internal.substr(index) : expression;
}

inline Needs ReadNeeds(const char *weightFile)
{
   TXMLEngine xml;
   const auto document = TString(weightFile).EndsWith(".xml") ? xml.ParseFile(weightFile, 10000000) : nullptr;
   if (!document)
      throw std::invalid_argument(std::string("cannot read \"") + weightFile + "\" as an .xml weight file");
   Needs needs;
   std::string routing, category;
   bool byElement = false;
   for (auto section = xml.GetChild(xml.DocGetRootElement(document)); section; section = xml.GetNext(section))
      for (auto item = xml.GetChild(section); item; item = xml.GetNext(item)) {
         const std::string tag = xml.GetNodeName(item);
         if (tag == "Info" && std::string(xml.GetAttr(item, "name")) == "AnalysisType") {
            needs.isMulticlass = TString(xml.GetAttr(item, "value")).EqualTo("Multiclass", TString::kIgnoreCase);
            needs.isRegression = TString(xml.GetAttr(item, "value")).EqualTo("Regression", TString::kIgnoreCase);
         }
         if (tag == "Class" && needs.isMulticlass)
            needs.outputs.push_back(xml.GetAttr(item, "Name"));
         if (tag == "Target" && needs.isRegression)
            needs.outputs.push_back(xml.GetAttr(item, xml.HasAttr(item, "Label") ? "Label" : "Expression"));
         if (tag == "Variable") {
            needs.missing = xml.HasAttr(section, "Missing") ? std::stod(xml.GetAttr(section, "Missing")) : NAN;
            byElement = xml.HasAttr(section, "ElementsOf");
            needs.variables.push_back(xml.GetAttr(item, "Expression"));
            needs.formulas.push_back(FormulaOf(xml, item));
            needs.labels.push_back(xml.HasAttr(item, "Label") ? xml.GetAttr(item, "Label") : "");
         }
         if (tag == "Spectator" && std::string(xml.GetAttr(item, "Type")) != "C") {
            needs.spectators.push_back(xml.GetAttr(item, "Expression"));
            if (needs.spectators.back() == "fold")
               routing = xml.GetAttr(item, "Title");
         }
         if (tag == "SubMethod" && xml.HasAttr(item, "Category") && category != xml.GetAttr(item, "Category")) {
            category = xml.GetAttr(item, "Category");
            needs.cuts.push_back(xml.HasAttr(item, "Selection") ? xml.GetAttr(item, "Selection") : "");
            needs.columns.push_back(std::string(":") + xml.GetAttr(item, "Variables") + ":");
         }
         // Each category has the same folds.
         if (tag == "SubMethod" && needs.cuts.size() <= 1)
            needs.folds += needs.cuts.empty() ? !needs.spectators.empty() : TString(xml.GetAttr(item, "Cut")).Contains("fold");
      }
   xml.FreeDoc(document);
   if (byElement)
      throw std::invalid_argument("this model has rows: element; \"tmvacv apply\" writes its lists of scores");
   if (std::count(needs.cuts.begin(), needs.cuts.end(), ""))
      throw std::invalid_argument("this model's categories came as arrays, and have no cuts");
   if (needs.folds && routing != "event id mod k")
      throw std::invalid_argument("this model does not choose its member by the event id; "
                                  "score with \"tmvacv apply\" on its run directory");
   needs.folds -= needs.folds > 0; // the last part is the average
   return needs;
}

// The one cut that the current entry passes, or -1.
inline int CategoryOf(std::vector<Input> &cuts)
{
   int category = -1, passed = 0;
   for (size_t i = 0; i < cuts.size(); ++i)
      if (cuts[i].Load() && cuts[i].Value() >= 0.5) {
         category = i;
         ++passed;
      }
   return passed == 1 ? category : -1;
}

inline void Apply(const char *weightFile, TTree &tree, TTree &scores, const std::string &eventId)
{
   const Needs needs = ReadNeeds(weightFile);
   if (eventId.empty() == (needs.folds > 0))
      throw std::invalid_argument("give the event id for a routed model, and for no other");
   TMVA::Reader reader("Silent");
   std::deque<float> values;
   std::vector<Input> inputs, cuts;
   float fold = 0, index = 0;
   int category = 0;
   for (const auto &text : needs.cuts)
      cuts.emplace_back(tree, text);
   for (const auto &text : needs.formulas)
      inputs.emplace_back(tree, text);
   for (size_t j = 0; j < needs.variables.size(); ++j) // a category finds its variables by their labels
      reader.AddVariable(((cuts.empty() ? "" : needs.labels[j] + ":=") + needs.variables[j]).c_str(), &values.emplace_back());
   for (const auto &text : needs.spectators)
      reader.AddSpectator(text.c_str(), text == "category" ? &index : &fold); // any other spectator is not read
   try {
      reader.BookMVA("model", weightFile);
   } catch (const std::runtime_error &) { // whose text is only "FATAL error"
      throw std::invalid_argument(std::string("a stock Reader refuses \"") + weightFile + "\"; try tmvacv apply" +
                                  (needs.isMulticlass ? ", or the file of each class if it has one beside it" : ""));
   }
   Input id(tree, needs.folds ? eventId : "0");

   std::vector<double> outputs(std::max<size_t>(needs.outputs.size(), 1));
   for (size_t k = 0; k < outputs.size(); ++k)
      scores.Branch(outputs.size() > 1 ? ("score_" + InBranch(needs.outputs[k])).c_str() : "score", &outputs[k]);
   if (!cuts.empty())
      scores.Branch("category", &category);
   for (Long64_t entry = 0; entry < tree.GetEntries(); ++entry) {
      tree.LoadTree(entry);
      bool complete = id.Load();
      if (!cuts.empty())
         complete &= (index = category = CategoryOf(cuts)) >= 0;
      for (size_t j = 0; complete && j < inputs.size(); ++j) {
         const double value = !needs.Uses(category, j) ? 0 : inputs[j].Load() ? inputs[j].Value() : NAN;
         complete = !std::isnan(values[j] = std::isnan(value) ? needs.missing : value);
      }
      if (complete && needs.folds)
         fold = id.Id() % needs.folds; // in integers: a float cannot hold a large event number
      if (!complete)
         std::fill(outputs.begin(), outputs.end(), NAN);
      else if (needs.isMulticlass || needs.isRegression) {
         const auto &found = needs.isMulticlass ? reader.EvaluateMulticlass("model") : reader.EvaluateRegression("model");
         for (size_t k = 0; k < outputs.size(); ++k)
            outputs[k] = found.at(k);
      } else
         outputs[0] = reader.EvaluateMVA("model");
      scores.Fill();
   }
   scores.ResetBranchAddresses();
}

} // namespace apply_model

int ApplyModel(const char *weightFile, const char *inputFile, const char *treeName,
               const char *outputFile = "scores.root", const char *eventId = "")
{
   std::unique_ptr<TFile> input(TFile::Open(inputFile));
   TTree *tree = input ? input->Get<TTree>(treeName) : nullptr;
   if (!tree) {
      std::cerr << "error: cannot read the tree \"" << treeName << "\" of \"" << inputFile << "\"; "
                << "for CSV, Parquet or an RNTuple, first run \"tmvacv convert FILE -o NAME.root\", and give the tree \"events\"\n";
      return 2;
   }
   if (input->TestBit(TFile::kRecovered)) { // its tree may lack the last entries
      std::cerr << "error: \"" << inputFile << "\" is cut short or was never closed; copy or write it again\n";
      return 2;
   }
   std::unique_ptr<TFile> output(TFile::Open(outputFile, "NEW")); // never replaces a file
   if (!output)
      return 2;
   try {
      apply_model::Apply(weightFile, *tree, *new TTree("scores", "scores"), eventId); // the file owns the tree
   } catch (const std::exception &error) {
      std::cerr << "error: " << error.what() << "\n";
      output.reset();
      gSystem->Unlink(outputFile);
      return dynamic_cast<const std::invalid_argument *>(&error) ? 2 : 1;
   }
   return output->Write() > 0 && !output->TestBit(TFile::kWriteError) ? 0 : 1;
}
