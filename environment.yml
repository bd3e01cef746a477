name: tmvacv
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - root_base=6.38
  - cxx-compiler  # ROOT's interpreter needs the C++ headers
  - click
  - dask-jobqueue
  - filelock
  - jinja2
  - lightgbm=*=cpu*
  - matplotlib-base>=3.8
  - mplhep
  - numba
  - numpy
  - optuna>=4
  - pandas
  - pyarrow
  - pyyaml
  - rich
  - scipy
  - uproot>=5
  # to build, test, lint and benchmark
  - hypothesis
  - pip
  - setuptools>=77
  - psutil
  - pytest
  - pytest-xdist
  - scikit-learn
  - py-xgboost=*=cpu*  # a peer in the benchmark
  - ruff
  - mypy
  - types-pyyaml
