class: GalaxyWorkflow
label: SpliceCombo - train in stages, predict and evaluate
doc: >-
  This workflow trains a splice site model stage by stage, predicts sites in
  held-out sequences and reports how well they match the known genes there.
license: MIT
release: "0.1"
creator:
  - class: Organization
    name: SpliceCombo
inputs:
  Training genome:
    type: data
    format: [fasta, fasta.gz]
    doc: The sequences to learn from.
  Training annotation:
    type: data
    format: [gff3, gff3.gz, gtf, gtf.gz, gff, bed]
    doc: Known genes on the training sequences.
  Held-out genome:
    type: data
    format: [fasta, fasta.gz]
    doc: Other sequences of the same species, to test the model on.
  Held-out annotation:
    type: data
    format: [gff3, gff3.gz, gtf, gtf.gz, gff, bed]
    doc: Known genes on the held-out sequences.
outputs:
  Model:
    outputSource: Refine/model
  Model description:
    outputSource: Describe/description
  Predicted sites:
    outputSource: Predict/sites
  Metrics:
    outputSource: Evaluate/metrics
  Metrics as JSON:
    outputSource: Evaluate/metrics_json
  ROC curves:
    outputSource: Evaluate/roc
  Precision-recall curves:
    outputSource: Evaluate/precision_recall
  Calibration:
    outputSource: Evaluate/calibration
  Sequence logos:
    outputSource: Extract/plot
  Explained variance:
    outputSource: PCA/plot
  CBR weights and clusters:
    outputSource: CBR/plot
steps:
  Ingest:
    tool_id: splicecombo_ingest
    tool_version: 0.2.0+galaxy0
    doc: Check the known genes against the genome.
    state:
      genome:
        source: history
        file: {$link: Training genome}
      known:
        kind: genes
        annotation: {$link: Training annotation}
      advanced: {min_intron: 20}
    out:
      transcripts: {rename: Training transcripts}
  Extract:
    tool_id: splicecombo_extract
    tool_version: 0.2.0+galaxy0
    doc: Cut windows round true and false sites.
    state:
      source:
        kind: genome
        genome:
          source: history
          file: {$link: Training genome}
        regions: {source: all}
        sampling:
          flanks: {size: method}
          strand: both
          false_ratio: null
          false_sites: auto
        transcripts: {$link: Ingest/transcripts}
      method: default
      export_format: none
      picture: png
      advanced: {seed: 0}
    out:
      windows: {rename: Windows (binary)}
      plot: {rename: Sequence logos}
  PCA:
    tool_id: splicecombo_pca
    tool_version: 0.2.0+galaxy0
    doc: Encode the windows and find their principal components.
    state:
      windows: {$link: Extract/windows}
      method: same
      picture: png
      pca:
        keep: {rule: all}
    out:
      components: {rename: Components (binary)}
      plot: {rename: Explained variance}
  CBR:
    tool_id: splicecombo_cbr
    tool_version: 0.2.0+galaxy0
    doc: Weight the features and cluster similar cases.
    state:
      components: {$link: PCA/components}
      picture: png
      cbr: {learn_weights: true, cluster: true, alpha: null, beta: null, learning_rate: null, min_weight: null}
    out:
      cases: {rename: Cases (binary)}
      plot: {rename: CBR weights and clusters}
  SVM:
    tool_id: splicecombo_svm
    tool_version: 0.2.0+galaxy0
    doc: Fit the classifier.
    state:
      cases: {$link: CBR/cases}
      svm: {cost: null, gamma: null, max_cases: null}
    out:
      local_model: {rename: Local model (binary)}
  Refine:
    tool_id: splicecombo_refine
    tool_version: 0.2.0+galaxy0
    doc: Add context and calibrate.
    state:
      local_model: {$link: SVM/local_model}
      transcripts: {$link: Ingest/transcripts}
      genome:
        source: history
        file: {$link: Training genome}
      advanced: {context: true}
    out:
      model: {rename: Model (binary)}
  Describe:
    tool_id: splicecombo_info
    tool_version: 0.2.0+galaxy0
    doc: Say in words what the model learnt from, and what to expect of it.
    state:
      model:
        source: history
        file: {$link: Refine/model}
      as_json: false
      keep_model: false
    out:
      description: {rename: Model description}
  Predict:
    tool_id: splicecombo_predict
    tool_version: 0.2.0+galaxy0
    doc: Score the held-out sequences, keeping weak sites so that the curves are whole.
    state:
      model:
        source: history
        file: {$link: Refine/model}
      scan:
        kind: genome
        genome:
          source: history
          file: {$link: Held-out genome}
        regions: {source: all}
        output_format: tsv
        min_probability: 0
        advanced: {context: true}
    out:
      sites: {rename: Predicted sites}
  Evaluate:
    tool_id: splicecombo_evaluate
    tool_version: 0.2.0+galaxy0
    doc: Compare the sites with the held-out genes.
    state:
      predictions: {$link: Predict/sites}
      genome:
        source: history
        file: {$link: Held-out genome}
      known:
        kind: genes
        annotation: {$link: Held-out annotation}
      regions: {source: all}
      picture: png
      advanced: {cutoff: 0.5, min_intron: 20}
    out:
      metrics: {rename: Metrics}
      metrics_json: {rename: Metrics as JSON}
      roc: {rename: ROC curves}
      precision_recall: {rename: Precision-recall curves}
      calibration: {rename: Calibration}
