version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /predict-in-shards.ga
    testParameterFiles:
      - /predict-in-shards-tests.yml
    authors:
      - name: SpliceCombo
