version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /score-splice-variants.ga
    testParameterFiles:
      - /score-splice-variants-tests.yml
    authors:
      - name: SpliceCombo
