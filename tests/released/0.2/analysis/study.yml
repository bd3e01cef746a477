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
    training_weight: w*(1+jets)
  background:
  - name: background
    files:
    - /data/events.csv
    tree: null
    cut: (y)==0
    weight: w
    scale: 1.0
    training_weight: w*(1+jets)
  variables:
  - a
  - b
  - c
  - jets
  integers:
  - jets
  spectators:
  - mass
  cut: null
  event_id: event
  balance: true
  non_finite: refuse
  categories:
    none: jets==0
    some: jets>0
  missing: -999.0
  variations:
    scale_up:
      replace:
        a: 1.1*a
    scale_down:
      replace:
        a: 0.9*a
split:
  type: KFold
  k: 2
  test: 0.25
  repeats: 1
  blocks: false
methods:
  lean:
    type: BDT
    engine: fast
    tune: false
    negative_weights: keep
    select_variables: true
    BoostType: Grad
    NTrees: 2
    MaxDepth: 1
    Shrinkage: 0.5
  flat:
    type: BDT
    engine: fast
    tune: false
    negative_weights: keep
    variables:
    - b
    - a
    uniform_in: mass
    uniformity: 10.0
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
metrics:
- binned_significance@2
average: mean
refit: false
importance: true
fold_scan: []
learning_curve: []
