version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /filter-star-junctions.ga
    testParameterFiles:
      - /filter-star-junctions-tests.yml
    authors:
      - name: SpliceCombo
