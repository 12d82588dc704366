version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /train-and-evaluate.ga
    testParameterFiles:
      - /train-and-evaluate-tests.yml
    authors:
      - name: SpliceCombo
