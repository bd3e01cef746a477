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
  qda:
    type: QDA
    engine: fast
    tune: false
    negative_weights: keep
    VarTransform: N
    Shrinkage: 0.001
  logistic:
    type: Logistic
    engine: fast
    tune: false
    negative_weights: keep
    Penalty:
      choices:
      - 1.0
      - 100.0
    VarTransform: N
  rbf:
    type: RBFNetwork
    engine: fast
    tune: false
    negative_weights: keep
    NCentres: 4
    VarTransform: N
    Width: 1.5
    Penalty: 0.01
  box:
    type: BumpHunter
    engine: fast
    tune: false
    negative_weights: keep
    NBoxes: 2
    FigureOfMerit: significance
    PeelFraction: 0.05
    MinBoxSize: 2.0
  arc:
    type: BDT
    engine: fast
    tune: false
    negative_weights: keep
    BoostType: ArcX4
    NTrees: 3
    MaxDepth: 1
  both:
    type: Combination
    engine: fast
    tune: false
    negative_weights: keep
    of:
    - arc
    - rbf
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
