version: 1
events:
  samples: {files: events.csv, weight: w}
  event_id: event
  target: energy
  variables: [a, b]
methods:
  bdt: {type: BDT, engine: fast, BoostType: Grad, NTrees: 2, MaxDepth: 1, Shrinkage: 0.5}
  mlp: {type: MLP, engine: fast, NCycles: 60, LearningRate: 0.1, HiddenLayers: 2}
  ld: {type: LD}
  both: {type: Combination, of: [mlp, ld]}
split: {type: KFold, k: 2, test: 0.25}
