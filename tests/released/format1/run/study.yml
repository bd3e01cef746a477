version: 1
events:
  signal:
  - name: signal
    files:
    - /data/events.csv
    tree: null
    cut: (y)==1
    weight: w
    scale: 1.0
  background:
  - name: background
    files:
    - /data/events.csv
    tree: null
    cut: (y)==0
    weight: w
    scale: 1.0
  variables:
  - a
  - half := b/2
  spectators:
  - mass
  cut: null
  event_id: event
  balance: true
  non_finite: refuse
split:
  type: KFold
  k: 3
  test: 0.25
  repeats: 1
  blocks: false
methods:
  bdt:
    type: BDT
    engine: fast
    tune: false
    negative_weights: keep
    BoostType: Grad
    NTrees: 2
    MaxDepth:
      low: 1
      high: 2
      log: false
      step: null
    Shrinkage:
      low: 0.1
      high: 1.0
      log: false
      step: null
  mlp:
    type: MLP
    engine: tmva
    tune: false
    negative_weights: keep
    NCycles: 100
    LearningRate: 0.2
    HiddenLayers:
    - 2
    VarTransform: N
  svm:
    type: SVM
    engine: fast
    tune: false
    negative_weights: ignore
    C:
      choices:
      - 1.0
      - 10.0
    VarTransform: D
  fisher:
    type: Fisher
    engine: tmva
    tune: false
    negative_weights: keep
search:
  trials: 8
  metric: auc
  select: mean
  sampler: tpe
  batch: null
  prune: null
  nested: false
seed: 1
metrics: []
average: mean
refit: false
importance: true
fold_scan:
- 2
- 3
learning_curve:
- 0.5
- 1.0
