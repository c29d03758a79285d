# Keep in step with pyproject.toml: tests/test_packaging.py compares the two.
name: wslab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - filelock>=3.12
  - gensim>=4.4
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nltk>=3.9
  - numba>=0.60
  - numpy>=2.0
  - pandas>=2.2
  - platformdirs>=4.0
  - polars>=1.30
  - pooch>=1.8
  - scikit-learn>=1.5
  - scipy>=1.15
  - spacy>=3.8
  - tqdm>=4.66
  - typer>=0.12
  # Data
  - nltk_data
  - spacy-model-en_core_web_sm
  # Tests and checks
  - mypy>=1.11
  - nbclient>=0.10
  - pytest>=8.0
  - ruff>=0.6
  - pip
