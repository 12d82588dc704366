# The panel of tool_conf.xml.sample, for tools that a Tool Shed put in one section.
id: splicecombo
name: SpliceCombo
type: generic
items:
  - type: section
    id: splicecombo_view
    name: SpliceCombo
    items:
      - {type: label, text: Find and score}
      - {type: tool, id: splicecombo_predict}
      - {type: tool, id: splicecombo_train}
      - {type: tool, id: splicecombo_introns}
      - {type: tool, id: splicecombo_filter}
      - {type: tool, id: splicecombo_variants}
      - {type: tool, id: splicecombo_rank}
      - {type: label, text: Check and explain}
      - {type: tool, id: splicecombo_evaluate}
      - {type: tool, id: splicecombo_audit}
      - {type: tool, id: splicecombo_explain}
      - {type: tool, id: splicecombo_plot}
      - {type: tool, id: splicecombo_info}
      - {type: label, text: Large genomes}
      - {type: tool, id: splicecombo_shard}
      - {type: tool, id: splicecombo_merge}
  - type: section
    id: splicecombo_stages_view
    name: SpliceCombo stages
    items:
      - {type: label, text: Train step by step}
      - {type: tool, id: splicecombo_ingest}
      - {type: tool, id: splicecombo_extract}
      - {type: tool, id: splicecombo_pca}
      - {type: tool, id: splicecombo_cbr}
      - {type: tool, id: splicecombo_svm}
      - {type: tool, id: splicecombo_refine}
      - {type: label, text: Compare methods}
      - {type: tool, id: splicecombo_crossval}
