- doc: Train on 1.5 Mb of Arabidopsis and test on another 0.4 Mb
  job:
    Training genome: {class: File, path: ../../../test-data/train.fa.gz, filetype: fasta.gz}
    Training annotation: {class: File, path: ../../../test-data/train.gff3.gz, filetype: gff3.gz}
    Held-out genome: {class: File, path: ../../../test-data/test.fa.gz, filetype: fasta.gz}
    Held-out annotation: {class: File, path: ../../../test-data/test.gff3.gz, filetype: gff3.gz}
  outputs:
    Metrics:
      asserts:
        # At least 0.8 for donors and for acceptors
        - {that: has_line_matching, expression: 'average_precision\t0\.[89]\d*\t0\.[89]\d*\t.*'}
    Model description:
      asserts:
        - {that: has_text, text: with context}
    Predicted sites:
      asserts:
        - {that: has_text, text: acceptor, min: 500}
    Explained variance:
      asserts:
        - {that: has_size, min: 8000}
