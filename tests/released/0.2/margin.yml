version: 1
events:
  samples: {files: events.csv, weight: w}
  event_id: event
  label: y
  variables: [a, b]
methods:
  bdt: {type: BDT, engine: fast, BoostType: Grad, NTrees: 2, MaxDepth: 1, Shrinkage: 0.5}
  xgb: {type: XGBoost, n_estimators: 2, max_depth: 1}
  lgbm: {type: LightGBM, n_estimators: 2, num_leaves: 2, learning_rate: 0.5}
average: margin
split: {type: KFold, k: 2, test: 0.25}
