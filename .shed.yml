name: splicecombo
owner: splicecombo
description: Find splice sites in genomes with PCA, case-based reasoning and an SVM
long_description: |
  SpliceCombo finds donor and acceptor splice sites in a genome and gives each a
  calibrated probability. It uses a built-in model that fits, or learns one from the
  genome alone or with any evidence. The suite also finds whole introns, filters an
  aligner's junctions, scores variants, evaluates predictions, audits annotations,
  cross-validates published methods and writes input for AUGUSTUS, miniprot and minimap2.
# The one place that names the repository; docs/galaxy-admin.md has the publishing steps.
remote_repository_url: &repository https://example.org/splicecombo
homepage_url: *repository
type: unrestricted
categories:
  - Genome annotation
  - Sequence Analysis
include:
  - source: tools/*.xml
    strip_components: 1
  - source: tools/form_wording.json
    strip_components: 1
  - source: tools/tool_data_table_conf.xml.*
    strip_components: 1
  - source: tools/tool-data/*
    strip_components: 1
  - splicecombo/**/*.py
  - splicecombo/models/*
  - test-data
  - LICENSE
