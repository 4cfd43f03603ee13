# conda env create -f environment.yml
name: overfitting-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13  # Binder understands only "python="; 3.11 and later all work
  - numpy>=1.26
  - scipy>=1.11
  - matplotlib>=3.8
  - pandas>=2.2.2
  - scikit-learn>=1.6.1
  - jupyter>=1.1
  - jupyterlab>=4.2
  - ipywidgets>=7.7.1
  - anywidget>=0.9.21
  - filelock>=3.13
  - editables>=0.3
  - beautifulsoup4>=4.12
  - threadpoolctl>=3.1
  - python-calamine>=0.6.1,<0.13
  # Tests
  - pytest>=8.2
  - pytest-xdist>=3.6
  - nbval>=0.11
  - hypothesis>=6.100
  - mpmath>=1.3
  - openpyxl>=3.1
  # The helpers package, from this folder
  - pip
  - pip:
      - -e .
