"""A tree with lists, objects and packed numbers."""

import pytest
import ROOT

import tmvacv as cv

ENTRIES = 40
OBJECTS = """
void write_objects(const char *path)
{
   TFile file(path, "recreate");
   TTree &tree = *new TTree("T", "");
   TClonesArray jets("TVector3");
   std::vector<float> v, one;
   std::vector<int> pick;
   std::vector<std::vector<double>> nested;
   std::string text;
   TLorentzVector p4;
   struct { float a; int b; } pair;
   float x, fixed[3], large;
   int n, mask;
   Double32_t d, mantissa, coarse, fine;
   Float16_t h, small;
   tree.Branch("Jet", &jets, 32000, 99);
   tree.Branch("v", &v); tree.Branch("one", &one); tree.Branch("pick", &pick); tree.Branch("nested", &nested);
   tree.Branch("text", &text); tree.Branch("p4", &p4); tree.Branch("pair", &pair, "a/F:b/I");
   tree.Branch("x", &x); tree.Branch("n", &n); tree.Branch("mask", &mask); tree.Branch("fixed", fixed, "fixed[3]/F");
   tree.Branch("float_id", &large, "leaf_id/F"); tree.Branch("d_id", &d, "d_id/d"); tree.Branch("h_id", &h, "h_id/f");
   tree.Branch("bits_id", &mantissa, "bits_id/d[0,0,8]"); tree.Branch("small_id", &small, "small_id/f");
   tree.Branch("coarse_id", &coarse, "coarse_id/d[0,4096,8]"); tree.Branch("fine_id", &fine, "fine_id/d[0,256,8]");
   tree.SetAlias("alias_id", "float_id+1"); tree.SetAlias("lead", "Alt$(v,-1)");
   for (int i = 0; i < 40; ++i) {
      n = i % 4; x = i % 7 + 0.5; mask = i % 3 << 20; text = i % 2 ? "a b" : "ab"; pair = {i % 5 * 1.f, i % 3};
      jets.Clear(); v.clear(); nested.assign(n, {1, 2}); one.assign(i % 2, i); pick = {0, 1};
      for (int j = 0; j < n; ++j) { new (jets[j]) TVector3(i + j, 0, 0); v.push_back(i + j); }
      for (int j = 0; j < 3; ++j) fixed[j] = i % 6 + j;
      p4.SetXYZT(1 + i % 5, 0, 0, 9);
      large = d = 100000001 + i; h = 10000 + i; mantissa = coarse = 1000 + i; small = fine = i;
      tree.Fill();
   }
   tree.Write();
}"""


@pytest.fixture(scope="session")
def objects(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("objects") / "objects.root")
    assert ROOT.gInterpreter.Declare(OBJECTS)
    ROOT.write_objects(path)
    return path


def read_twice(given, variables=("x",), **keywords):
    return cv.Events.read(given, given, variables, **keywords)


def drawn_by_root(path, text):
    with ROOT.TFile(path) as file:
        tree = file.Get("T")
        return [tree.GetV1()[i] for i in range(tree.Draw(text, "", "goff"))]
