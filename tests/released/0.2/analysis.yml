version: 1
events:
  samples: {files: events.csv, weight: w, training_weight: "w*(1+jets)"}
  event_id: event
  label: y
  variables: [a, b, c, jets]
  integers: [jets]
  missing: -999
  spectators: [mass]
  categories: {none: "jets==0", some: "jets>0"}
  variations:
    scale_up: {replace: {a: "1.1*a"}}
    scale_down: {replace: {a: "0.9*a"}}
methods:
  lean: {type: BDT, engine: fast, BoostType: Grad, NTrees: 2, MaxDepth: 1, Shrinkage: 0.5, select_variables: true}
  flat: {type: BDT, engine: fast, BoostType: Grad, NTrees: 2, MaxDepth: 1, Shrinkage: 0.5, variables: [b, a], uniform_in: mass}
metrics: [binned_significance@2]
split: {type: KFold, k: 2, test: 0.25}
