version: 1
events:
  classes:
    prompt:
    - name: prompt
      files:
      - /data/events.csv
      tree: null
      cut: (kind)==0
      weight: w
      scale: 1.0
    feeddown:
    - name: feeddown
      files:
      - /data/events.csv
      tree: null
      cut: (kind)==1
      weight: w
      scale: 1.0
    other:
    - name: other
      files:
      - /data/events.csv
      tree: null
      cut: (kind)==2
      weight: w
      scale: 1.0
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
  fisher:
    type: Fisher
    engine: tmva
    tune: false
    negative_weights: keep
  both:
    type: Combination
    engine: fast
    tune: false
    negative_weights: keep
    of:
    - bdt
    - mlp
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
