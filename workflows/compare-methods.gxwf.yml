class: GalaxyWorkflow
label: SpliceCombo - compare methods on labelled windows
doc: >-
  This workflow cross-validates SpliceCombo's default method, those of Maji and Kanrar
  and of Li and He, and their baselines, on the same folds of a set such as HS3D.
license: MIT
release: "0.1"
creator:
  - class: Organization
    name: SpliceCombo
inputs:
  True windows:
    type: data
    doc: Equally long windows round real sites, as HS3D, FASTA or one sequence a line.
  False windows:
    type: data
    doc: Windows of the same length round false sites.
  Site type:
    type: string
    default: donor
    restrictOnConnections: true
    doc: Whether the windows are donors or acceptors.
  Number of folds:
    type: int
    default: 12
    doc: Maji and Kanrar use 12, and Li and He 10.
outputs:
  Summary:
    outputSource: Cross-validate/summary
  Folds:
    outputSource: Cross-validate/folds
  Metrics as JSON:
    outputSource: Cross-validate/metrics_json
  ROC curves:
    outputSource: Cross-validate/roc
  Precision-recall curves:
    outputSource: Cross-validate/precision_recall
  Sequence logos:
    outputSource: Extract/plot
steps:
  Extract:
    tool_id: splicecombo_extract
    tool_version: 0.2.0+galaxy0
    doc: Read the windows and find their junction.
    state:
      source:
        kind: windows
        junction: null
        true_windows: {$link: True windows}
        false_windows: {$link: False windows}
        site_type: {$link: Site type}
      method: default
      export_format: none
      picture: png
      advanced: {seed: 0}
    out:
      windows: {rename: Windows (binary)}
      plot: {rename: Sequence logos}
  Cross-validate:
    tool_id: splicecombo_crossval
    tool_version: 0.2.0+galaxy0
    doc: Test every method on the same folds.
    state:
      windows: {$link: Extract/windows}
      method: [default, paper, li-he, mm0-svm, mm1-svm, wmm, wam, mdd]
      testing:
        split: auto
        folds: {$link: Number of folds}
      flanks: null
      pca:
        keep: {rule: all}
      cbr: {learn_weights: true, cluster: true, alpha: null, beta: null, learning_rate: null, min_weight: null}
      svm: {cost: null, gamma: null, max_cases: null}
      advanced: {threshold: balanced, sensitivity: null, false_ratio: null, tune: false, seed: 0}
    out:
      summary: {rename: Summary}
      folds: {rename: Folds}
      metrics_json: {rename: Metrics as JSON}
      roc: {rename: ROC curves}
      precision_recall: {rename: Precision-recall curves}
