// Applies a weight file with a stock TMVA::Reader, and writes the friend tree "scores" with the branch "score".
// It needs only ROOT, so copy it into your analysis.
//
//    root -l -b -q 'ApplyModel.C("average.weights.xml", "data.root", "T", "scores.root")'
//    root -l -b -q 'ApplyModel.C("routed.weights.xml", "ttbar.root", "T", "scores.root", "eventNumber")'
//
// It reads a TTree; "tmvacv convert" makes one of a CSV, Parquet or RNTuple file.
// An entry that lacks an input or has a NaN in one scores NaN.
// It returns 0 when done, 1 on failure and 2 for bad input.
#include <TError.h>
#include <TFile.h>
#include <TLeaf.h>
#include <TLeafC.h>
#include <TMVA/Reader.h>
#include <TSystem.h>
#include <TTree.h>
#include <TTreeFormula.h>
#include <TXMLEngine.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <iostream>
#include <memory>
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

// EndOf and Watched are those of tmvacv/_root/trees.h, copied so that this macro stands alone.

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

// The formula with each real branch that it names passed through apply_model_watch, except where it asks about NaN.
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
            replacement = "apply_model_watch(" + word + ")";
      }
      watched += replacement.empty() ? text.substr(i, end - i) : replacement;
   }
   return watched;
}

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
      fFormula = std::make_unique<TTreeFormula>("input", text.c_str(), &tree);
      if (!fFormula->GetNdim() || fFormula->IsString())
         throw std::invalid_argument("the tree cannot give \"" + text + "\" as a number");
      const int level = std::exchange(gErrorIgnoreLevel, kFatal); // not every word is a branch
      const std::string watched = Watched(tree, text);
      gErrorIgnoreLevel = level;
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
      for (int i = 0; i < (fLeaf ? 1 : fFormula->GetNcodes()); ++i)
         if (const TLeaf *leaf = fLeaf ? fLeaf : fFormula->GetLeaf(i); leaf && std::abs(leaf->GetValue()) > Exact(*leaf))
            throw std::invalid_argument(std::string("the branch \"") + leaf->GetName() + "\" is a " + leaf->GetTypeName() +
                                        ", which has rounded the event id; use the integer branch");
      return id;
   }

private:
   // Up to where the leaf holds every whole number.
   static double Exact(const TLeaf &leaf)
   {
      const std::string type = leaf.GetTypeName();
      return type == "Double_t" ? 0x1p53 : type == "Float_t" || type == "Double32_t" ? 0x1p24 : INFINITY;
   }

   std::string fText;
   TLeaf *fLeaf = nullptr;
   std::unique_ptr<TTreeFormula> fFormula, fWatched;
};

struct Needs {
   std::vector<std::string> variables, spectators;
   int folds = 0; // for a routed model
};

inline Needs ReadNeeds(const char *weightFile)
{
   TXMLEngine xml;
   const auto document = TString(weightFile).EndsWith(".xml") ? xml.ParseFile(weightFile, 10000000) : nullptr;
   if (!document)
      throw std::invalid_argument(std::string("cannot read \"") + weightFile + "\" as an .xml weight file");
   Needs needs;
   std::string routing;
   for (auto section = xml.GetChild(xml.DocGetRootElement(document)); section; section = xml.GetNext(section))
      for (auto item = xml.GetChild(section); item; item = xml.GetNext(item)) {
         const std::string tag = xml.GetNodeName(item);
         if (tag == "Variable")
            needs.variables.push_back(xml.GetAttr(item, "Expression"));
         if (tag == "Spectator" && std::string(xml.GetAttr(item, "Type")) != "C") {
            needs.spectators.push_back(xml.GetAttr(item, "Expression"));
            routing = xml.GetAttr(item, "Title");
         }
         needs.folds += tag == "SubMethod" && !needs.spectators.empty();
      }
   xml.FreeDoc(document);
   if (needs.folds && routing != "event id mod k")
      throw std::invalid_argument("this model chooses its member by something other than the event id");
   needs.folds -= needs.folds > 0; // the last part is the average
   return needs;
}

inline void Apply(const char *weightFile, TTree &tree, TTree &scores, const std::string &eventId)
{
   const Needs needs = ReadNeeds(weightFile);
   if (eventId.empty() == (needs.folds > 0))
      throw std::invalid_argument("give the event id for a routed model, and for no other");
   TMVA::Reader reader("Silent");
   std::deque<float> values;
   std::vector<Input> inputs;
   float fold = 0;
   for (const auto &text : needs.variables) {
      inputs.emplace_back(tree, text);
      reader.AddVariable(text.c_str(), &values.emplace_back());
   }
   for (const auto &text : needs.spectators)
      reader.AddSpectator(text.c_str(), &fold); // only a routed model reads its spectator
   try {
      reader.BookMVA("model", weightFile);
   } catch (const std::runtime_error &) { // whose text is only "FATAL error"
      throw std::invalid_argument(std::string("a stock Reader refuses \"") + weightFile + "\"; try tmvacv apply");
   }
   Input id(tree, needs.folds ? eventId : "0");

   double score;
   scores.Branch("score", &score);
   for (Long64_t entry = 0; entry < tree.GetEntries(); ++entry) {
      tree.LoadTree(entry);
      bool complete = id.Load();
      for (size_t j = 0; j < inputs.size(); ++j)
         complete = complete && inputs[j].Load() && !std::isnan(values[j] = inputs[j].Value());
      if (complete && needs.folds)
         fold = id.Id() % needs.folds; // in integers: a float cannot hold a large event number
      score = complete ? reader.EvaluateMVA("model") : NAN;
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
