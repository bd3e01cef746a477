"""Prints the reading table of docs/speed.md: tmvacv's CPU time in units of stock ROOT's, in one warm process."""

import os
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import ROOT
import samples

import tmvacv as cv

FILES, ENTRIES, BRANCHES = 50, 2000, 1500

# Like NanoAOD: half of the branches are triggers, and the others are numbers and lists with a counter.
WRITER = """
void WriteWide(const char *path, int entries, int branches) {
   TFile file(path, "RECREATE");
   TTree tree("Events", "");
   ULong64_t event;
   int count;
   float met, ht, jets[8], other[8] = {};
   bool fired = false;
   tree.Branch("event", &event, "event/l");
   tree.Branch("nJet", &count, "nJet/I");
   for (int i = 0; i < branches - 5; ++i) {
      const TString name = Form(i % 2 ? "HLT_path%d" : i % 4 ? "Jet_value%d" : "Event_value%d", i);
      tree.Branch(name, i % 2 ? (void *)&fired : other, name + (i % 2 ? "/O" : i % 4 ? "[nJet]/F" : "/F"));
   }
   tree.Branch("Jet_pt", jets, "Jet_pt[nJet]/F");
   tree.Branch("MET_pt", &met, "MET_pt/F");
   tree.Branch("HT", &ht, "HT/F");
   for (event = 0; event < entries; ++event) {
      count = 1 + gRandom->Integer(8), met = gRandom->Exp(40), ht = gRandom->Exp(300);
      for (float &pt : jets)
         pt = gRandom->Exp(50);
      tree.Fill();
   }
   tree.Write();
}
"""

# What a user writes to fill a friend tree.
READER_LOOP = """
void ReaderLoop(const char *model, int width, const char *input, const char *output) {
   TFile from(input), to(output, "RECREATE");
   auto *tree = from.Get<TTree>("signal");
   TMVA::Reader reader("Silent");
   std::vector<float> x(width);
   for (int j = 0; j < width; ++j) {
      reader.AddVariable(Form("v%d", j), &x[j]);
      tree->SetBranchAddress(Form("v%d", j), &x[j]);
   }
   reader.BookMVA("m", model);
   double score;
   TTree scores("scores", "");
   scores.Branch("score", &score);
   for (Long64_t entry = 0; entry < tree->GetEntries(); ++entry) {
      tree->GetEntry(entry);
      score = reader.EvaluateMVA("m");
      scores.Fill();
   }
   scores.Write();
}
"""


def seconds(function, passes=3):
    """The best of some passes, of which the first also warms up."""
    times = []
    for _ in range(passes):
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    return min(times)


def row(work, ours, peer, theirs):
    print(f"| {work} | {ours:.2f} | {peer} | {theirs:.2f} | {ours / theirs:.2f} |", flush=True)


def draw(expressions, cut=""):
    chain = ROOT.TChain("Events")
    chain.Add("wide/*.root")
    chain.SetEstimate(FILES * ENTRIES)
    assert chain.Draw(":".join(expressions), cut, "goff") > 0


def train(events, folder, trees):
    method = cv.BDT(engine="fast", BoostType="Grad", NTrees=trees)
    return cv.Study(events, {"m": method}, importance=False).run(folder, report=False, quiet=True)


def wide_files():
    Path("wide").mkdir()
    ROOT.WriteWide("wide.root", ENTRIES, BRANCHES)
    paths = [shutil.copy("wide.root", f"wide/{number}.root") for number in range(FILES)]
    plain, what = ["MET_pt", "HT"], f"2 of {BRANCHES:,} branches from {FILES} files"
    for title, variables, cut in (
        (what, plain, None),
        ("the same, with a list and a cut", ["Jet_pt[0]", "HT"], "HT>50"),
    ):
        ours = seconds(
            lambda v=variables, c=cut: cv.Events.read(cv.Sample(paths[::2]), cv.Sample(paths[1::2]), v, cut=c)
        )
        row(f"`Events.read`: {title}", ours, "`TChain::Draw`", seconds(lambda v=variables, c=cut: draw(v, c or "")))
    x = np.random.default_rng(0).exponential([40, 300], (2000, 2))
    train(
        cv.Events.from_arrays(x, x[:, 0] > 30 * np.random.default_rng(1).exponential(size=2000), variables=plain),
        "small",
        10,
    )
    ours = seconds(lambda: cv.apply("small", "wide/*.root", "friend.root", overwrite=True))
    row(f"`apply`: {what}", ours, "`TChain::Draw`", seconds(lambda: draw(plain)))


def long_file():
    known, names = samples.generated(200_000), [f"v{j}" for j in range(20)]
    events = cv.Events.from_arrays(known.x, known.label, variables=names)
    model = train(events, "large", 20)["m"].average.path
    new = samples.generated(1_000_000, seed=1)
    samples.write(cv.Events.from_arrays(new.x, np.arange(len(new)) >= 100, event_id=new.event_id), "long.root")
    ours = seconds(lambda: cv.apply(model, "long.root", "friend.root", tree="signal", overwrite=True), 2)
    theirs = seconds(lambda: ROOT.ReaderLoop(str(model), 20, "long.root", "friend.root"), 1)
    row("`apply`: 1,000,000 × 20, the average of 5 × 20 trees", ours, "a C++ loop over a Reader", theirs)


def main():
    ROOT.gInterpreter.Declare(WRITER + READER_LOOP)
    print("| Work | Seconds | Peer | Its seconds | Time in units of the peer's |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        wide_files()
        long_file()


if __name__ == "__main__":
    main()
