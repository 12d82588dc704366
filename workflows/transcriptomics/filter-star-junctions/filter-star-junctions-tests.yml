- doc: A strict cut-off drops the few noncanonical junctions and keeps the rest
  job:
    Genome: {class: File, path: ../../../test-data/test.fa.gz, filetype: fasta.gz}
    First-pass junctions: {class: File, path: ../../../test-data/SJ.out.tab, filetype: interval}
    Lowest score to keep: 0.5
  outputs:
    Junctions for the second pass:
      asserts:
        - {that: has_n_columns, n: 9}
        - {that: has_n_lines, min: 650, max: 749}
    Scores and reasons:
      asserts:
        - {that: has_n_lines, n: 751}
        - {that: has_text, text: noncanonical}
