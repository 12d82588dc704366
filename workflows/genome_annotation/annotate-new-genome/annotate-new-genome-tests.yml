- doc: 1.5 Mb of Arabidopsis, with no evidence
  job:
    Genome: {class: File, path: ../../../test-data/train.fa.gz, filetype: fasta.gz}
  outputs:
    Model description:
      asserts:
        - {that: has_text, text: from the genome alone}
    Site track:
      asserts:
        - {that: has_size, min: 10000}
    Intron track:
      asserts:
        - {that: has_line_matching, expression: 'chr1_\d+(\t\S+){11}', min: 1500}
    AUGUSTUS hints:
      asserts:
        - {that: has_line_matching, expression: 'chr1_\d+\tSpliceCombo\tdss\t.*\tsrc=S', min: 1500}
    AUGUSTUS extrinsic configuration:
      asserts:
        - {that: has_line, line: M RM S}
