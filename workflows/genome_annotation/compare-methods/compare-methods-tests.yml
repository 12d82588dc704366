- doc: Eight methods on 600 Arabidopsis donor windows, labelled in their FASTA titles
  job:
    True windows: {class: File, path: ../../../test-data/donors.fa.gz, filetype: fasta.gz}
    False windows: {class: File, path: ../../../test-data/donors.fa.gz, filetype: fasta.gz}
    Site type: donor
    Number of folds: 3
  outputs:
    Summary:
      asserts:
        # Each method's sensitivity is at least 0.7.
        - {that: has_line_matching, expression: '\S+\tdonor\tNA\t40\trandom\t3\t0\.[789].*', n: 8}
    ROC curves:
      asserts:
        - {that: has_size, min: 8000}
