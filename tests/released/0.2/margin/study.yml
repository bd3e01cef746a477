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
  xgb:
    type: XGBoost
    engine: xgboost
    tune: false
    negative_weights: ignore
    n_estimators: 2
    max_depth: 1
    objective: binary:logistic
  lgbm:
    type: LightGBM
    engine: lightgbm
    tune: false
    negative_weights: ignore
    n_estimators: 2
    num_leaves: 2
    learning_rate: 0.5
    objective: binary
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
average: margin
refit: false
importance: true
fold_scan: []
learning_curve: []
