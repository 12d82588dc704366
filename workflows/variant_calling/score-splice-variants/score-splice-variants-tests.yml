- doc: A broken donor scores high with a model that is learnt from the same genome
  job:
    Genome: {class: File, path: ../../../test-data/test.fa.gz, filetype: fasta.gz}
    Known genes: {class: File, path: ../../../test-data/test.gff3.gz, filetype: gff3.gz}
    Variants: {class: File, path: ../../../test-data/variants.vcf, filetype: vcf}
  outputs:
    Scored variants:
      asserts:
        - {that: has_line_matching, expression: '.*\tbroken_donor\t.*SC_MAX=(1\.0|0\.[89])\d*\tGT\t0/1'}
    Table of scores:
      asserts:
        - {that: has_n_lines, n: 8}
    Allele with the highest score:
      asserts:
        - {that: has_size, min: 8000}
