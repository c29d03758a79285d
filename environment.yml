# Keep in step with pyproject.toml: tests/test_packaging.py compares the two.
name: wslab
# No "nodefaults": conda 26.7 takes it for a channel, and fails where a mirror lacks it.
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - anywidget>=0.9
  - beautifulsoup4>=4.12
  - cachetools>=5.3
  - conllu>=4.5
  - filelock>=3.12
  - gensim>=4.4
  - ipython>=8.12
  - ipywidgets>=8.1
  - joblib>=1.4
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - llvmlite>=0.43
  - matplotlib-base>=3.9
  - nbformat>=5.11
  - nltk>=3.9
  - numba>=0.60
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10.0
  - platformdirs>=4.0
  - polars>=1.36
  - pooch>=1.8
  - psutil>=5.9
  - pyparsing>=3.1
  - pyspellchecker>=0.8
  - pyuca>=1.2
  - regex>=2024.5
  - requests>=2.31
  - scikit-learn>=1.5
  - scipy>=1.15
  - seaborn-base>=0.13.2
  - spacy>=3.8,<3.9
  - thinc>=8.3
  - threadpoolctl>=3.1
  - tqdm>=4.66
  - traitlets>=5.9
  - typer>=0.15.4
  - urllib3>=2.6.3
  # The extra 'book'
  - docutils>=0.20
  - jinja2>=3.1
  - latex2mathml>=3.77
  - myst-nb>=1.3
  - myst-parser>=4.0
  - nbconvert>=7.16
  - sphinx>=8.1
  - sphinx-book-theme>=1.1
  # The extra 'dask'
  - dask-core>=2024.8
  - distributed>=2024.8
  # Data
  - nltk_data
  - spacy-model-en_core_web_sm
  # Tests and checks
  - hatchling>=1.27
  - mypy>=1.11
  - nbclient>=0.10
  - pytest>=8.0
  - pytest-xdist>=3.5
  - python-build>=1.2
  - pyyaml>=6.0
  - ruff>=0.6
  - pip
  - pip:
      - import-linter>=2.6
      - playwright>=1.45
      - sphinx-revealjs>=3.2
      - textalloc>=1.2
      - tomotopy>=0.14; sys_platform == 'darwin' or platform_machine in 'x86_64 aarch64 AMD64'
      # wslab itself, from this folder
      - -e .
