version: 1
events:
  samples: {files: events.csv, weight: w}
  event_id: event
  label: y
  variables: [a, b]
methods:
  qda: {type: QDA}
  logistic: {type: Logistic, Penalty: {choices: [1, 100]}}
  rbf: {type: RBFNetwork, NCentres: 4}
  box: {type: BumpHunter, NBoxes: 2}
  arc: {type: BDT, engine: fast, BoostType: ArcX4, NTrees: 3, MaxDepth: 1}
  both: {type: Combination, of: [arc, rbf]}
split: {type: KFold, k: 2, test: 0.25}
