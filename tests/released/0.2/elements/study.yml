version: 1
events:
  signal:
  - name: signal
    files:
    - /data/jets.parquet
    tree: null
    cut: (tag)==1
    weight: null
    scale: 1.0
  background:
  - name: background
    files:
    - /data/jets.parquet
    tree: null
    cut: (tag)==0
    weight: null
    scale: 1.0
  variables:
  - pt
  - met
  spectators: []
  cut: null
  event_id: event
  balance: true
  non_finite: refuse
  rows: element
split:
  type: KFold
  k: 2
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
    MaxDepth: 1
    Shrinkage: 0.5
search:
  trials: 40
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
fold_scan: []
learning_curve: []
