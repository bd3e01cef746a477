version: 1
events:
  samples: {files: events.csv, weight: w}
  label: y
  variables: [a, "half := b/2"]
  spectators: [mass]
  event_id: event
split: {type: KFold, k: 3, test: 0.25}
methods:
  bdt: {type: BDT, engine: fast, BoostType: Grad, NTrees: 2, MaxDepth: {low: 1, high: 2}, Shrinkage: {low: 0.1, high: 1}}
  mlp: {type: MLP, NCycles: 100, LearningRate: 0.2, HiddenLayers: 2}
  svm: {type: SVM, engine: fast, C: {choices: [1, 10]}, VarTransform: D}
  fisher: {type: Fisher}
search: {trials: 8}
learning_curve: [0.5, 1]
fold_scan: [2, 3]
