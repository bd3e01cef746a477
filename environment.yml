name: tmvacv
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - root_base=6.38
  - cxx-compiler  # ROOT's interpreter needs the C++ headers
  - click>=8.2
  - dask-jobqueue>=0.9
  - distributed>=2025.4
  - filelock>=3.12
  - jinja2>=3.1
  - matplotlib-base>=3.8
  - mplhep>=0.3.35
  - numba>=0.59
  - numpy>=1.26
  - optuna>=4
  - pandas
  - pyarrow>=16
  - pyyaml>=6
  - rich>=13
  - scipy>=1.11.1
  - uproot>=5.7.2
  # to build, test, lint and benchmark
  - hypothesis
  - pip
  - setuptools>=77
  - psutil
  - pytest
  - pytest-xdist>=3.8
  - scikit-learn
  - lightgbm >=4 cpu*  # a peer in the benchmark, and an oracle in the tests
  - py-xgboost=*=cpu*  # a peer in the benchmark
  - pyhf  # the oracle for templates, and the fit of the tutorial
  - ruff
  - mypy
  - types-pyyaml
