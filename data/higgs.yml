# Real events: part of the UCI HIGGS set (Baldi, Sadowski and Whiteson, 2014) that ROOT installs
# with its tutorials. "make demo" runs this study.
version: 1

events:
  signal: {files: "root-tutorial:Higgs_data.root", tree: sig_tree}
  background: {files: "root-tutorial:Higgs_data.root", tree: bkg_tree}
  cut: "Entry$ < 2000"  # of 10,000 in each tree, so that the demo takes minutes
  variables:
    - m_jj
    - m_jjj
    - m_lv
    - m_jlv
    - m_bb
    - m_wbb
    - m_wwbb
    - lepton_pT
    - "met := missing_energy_magnitude"
    - jet1_pt
    - jet1_b-tag

split: {type: KFold, k: 5, test: 0.2}

methods:
  bdt: {type: BDT, BoostType: Grad, NTrees: {low: 50, high: 300, log: true}, tune: true}
  mlp: {type: MLP, VarTransform: G, NCycles: 60, tune: true}
  svm: {type: SVM, VarTransform: G, C: {low: 0.1, high: 10, log: true}, Gamma: {low: 0.01, high: 0.5, log: true}}

search: {trials: 16, metric: auc}
seed: 1
