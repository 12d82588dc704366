{% set version = "0.3.0" %}

package:
  name: splicecombo
  version: {{ version }}

# To submit this to Bioconda, give the url and sha256 of a release's archive instead.
source:
  git_url: ../..

build:
  number: 0
  noarch: python
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation --no-cache-dir -vv
  entry_points:
    - splicecombo = splicecombo.cli.main:run_program
  run_exports:
    - {{ pin_subpackage("splicecombo", max_pin="x.x") }}

requirements:
  host:
    - python >=3.11
    - pip
    - setuptools >=77
  run:
    - python >=3.11
    - biopython >=1.84
    - matplotlib-base >=3.9
    - numba >=0.61
    - numpy >=2.2
    - pybigtools >=0.2.5
    - pysam >=0.23
    - scikit-learn >=1.6
    - scipy >=1.14
    - threadpoolctl >=3.5
    - tqdm >=4.66
    - xopen >=2.1

test:
  imports:
    - splicecombo
  commands:
    - splicecombo --version
    - splicecombo info human

about:
  home: https://doi.org/10.18280/isi.240110
  summary: Find splice sites in genomes with PCA, case-based reasoning and an SVM
  license: MIT
  license_family: MIT
  license_file: LICENSE
