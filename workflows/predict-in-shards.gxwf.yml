class: GalaxyWorkflow
label: SpliceCombo - predict a large genome in shards
doc: >-
  This workflow splits a genome into shards, predicts splice sites in each as a
  separate job, and merges the results into the file that a single job would write.
license: MIT
release: "0.1"
creator:
  - class: Organization
    name: SpliceCombo
inputs:
  Genome:
    type: data
    format: [fasta, fasta.gz]
    doc: The sequences to scan.
  Model:
    type: data
    format: [npz]
    doc: From SpliceCombo train. SpliceCombo info copies a built-in model into the history.
  Number of shards:
    type: int
    default: 8
    doc: How many jobs may run at once. There are never more shards than sequences.
  Output format:
    type: string
    default: bed
    restrictOnConnections: true
    doc: The format of the merged sites.
outputs:
  Sites:
    outputSource: Merge/sites
steps:
  Shard:
    tool_id: splicecombo_shard
    tool_version: 0.2.0+galaxy0
    doc: Split the genome into runs of whole sequences.
    state:
      count: {$link: Number of shards}
      genome:
        source: history
        file: {$link: Genome}
  Predict:
    tool_id: splicecombo_predict
    tool_version: 0.2.0+galaxy0
    doc: Scan each shard in a job of its own.
    state:
      model:
        source: history
        file: {$link: Model}
      scan:
        kind: genome
        genome:
          source: history
          file: {$link: Shard/shards}
        regions: {source: all}
        min_probability: null
        advanced: {context: true}
        output_format: {$link: Output format}
  Merge:
    tool_id: splicecombo_merge
    tool_version: 0.2.0+galaxy0
    doc: Join the results in the genome's order.
    state:
      results: {$link: Predict/sites}
      index: {$link: Shard/index}
    out:
      sites: {rename: Splice sites}
