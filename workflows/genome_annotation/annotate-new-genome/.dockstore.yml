version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /annotate-new-genome.ga
    testParameterFiles:
      - /annotate-new-genome-tests.yml
    authors:
      - name: SpliceCombo
