version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /compare-methods.ga
    testParameterFiles:
      - /compare-methods-tests.yml
    authors:
      - name: SpliceCombo
