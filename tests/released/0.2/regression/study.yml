version: 1
events:
  samples:
  - name: regression
    files:
    - /data/events.csv
    tree: null
    cut: null
    weight: w
    scale: 1.0
  target: energy
  variables:
  - a
  - b
  spectators: []
  cut: null
  event_id: event
  balance: true
  non_finite: refuse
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
    MinNodeSize: 0.2
  mlp:
    type: MLP
    engine: fast
    tune: false
    negative_weights: keep
    NCycles: 60
    LearningRate: 0.1
    HiddenLayers:
    - 2
    VarTransform: N
  ld:
    type: LD
    engine: tmva
    tune: false
    negative_weights: keep
  both:
    type: Combination
    engine: fast
    tune: false
    negative_weights: keep
    of:
    - mlp
    - ld
search:
  trials: 40
  metric: rms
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
