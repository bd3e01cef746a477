version: 1
events:
  samples: jets.parquet
  event_id: event
  label: tag
  rows: element
  variables: [pt, met]
methods:
  bdt: {type: BDT, engine: fast, BoostType: Grad, NTrees: 2, MaxDepth: 1, Shrinkage: 0.5}
split: {type: KFold, k: 2, test: 0.25}
