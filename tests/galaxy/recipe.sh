#!/usr/bin/env bash
# Build the Bioconda recipe from the committed project with conda-forge alone, and run
# the package. Its two Bioconda dependencies come from PyPI.
set -euo pipefail
root=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
channel=(--override-channels --channel conda-forge)

git clone --quiet "$root" clone
micromamba create --quiet --yes --prefix ./builder "${channel[@]}" conda-build
builder/bin/conda-build --no-test --no-anaconda-upload "${channel[@]}" --python 3.13 \
    --croot "$work/build" --package-format 1 clone/tools/bioconda
package=$(echo "$work"/build/noarch/splicecombo-*.tar.bz2)

tar -xOf "$package" info/index.json | builder/bin/python -c "import json, sys
print(*json.load(sys.stdin)['depends'], sep='\n')" >depends.txt
grep -Ev '^(pysam|pybigtools) ' depends.txt >conda.txt
grep -E '^(pysam|pybigtools) ' depends.txt >pypi.txt
micromamba create --quiet --yes --prefix ./env "${channel[@]}" --file conda.txt \
    python=3.13 pip
micromamba install --quiet --yes --prefix ./env "$package"
env/bin/python -m pip install --quiet --requirement pypi.txt

env/bin/splicecombo predict --genome "$root/test-data/test.fa.gz" --model arabidopsis \
    --format bigwig -o sites.bw
echo "$(basename "$package") builds, installs and runs."
