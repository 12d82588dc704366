- doc: Four sequences in two shards, from a dataset whose name a shell would act on
  job:
    Genome:
      class: File
      path: ../../../test-data/test.fa.gz
      filetype: fasta.gz
      name: it's a "genome" $(id)
    Model: {class: File, path: ../../../splicecombo/models/arabidopsis.npz, filetype: npz}
    Number of shards: 2
    Output format: bed
  outputs:
    Sites:
      asserts:
        # Every sequence in the genome's order
        - that: has_text_matching
          expression: '\A(chr1_1953307\t.*\n)+(chr1_3402776\t.*\n)+(chr1_7152295\t.*\n)+(chr1_20700525\t.*\n)+\Z'
        - {that: has_text, text: donor, min: 500}
