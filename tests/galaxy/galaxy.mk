# Tests on a real Galaxy, Pulsar and Tool Shed; docs/galaxy-admin.md describes them.
PYTHON ?= python3
GALAXY_HARNESS = .galaxy/server/bin/python tests/galaxy/run.py

.PHONY: test-galaxy test-pulsar test-toolshed test-recipe time-galaxy serve-galaxy

# ONLY="pca predict forms" limits the run to those tools, workflows or the form checks.
test-galaxy: .galaxy/server/installed
	$(GALAXY_HARNESS) test $(ONLY)

test-pulsar: .galaxy/server/installed
	$(GALAXY_HARNESS) pulsar $(ONLY)

test-recipe:
	bash tests/galaxy/recipe.sh

test-toolshed: .galaxy/server/installed
	$(GALAXY_HARNESS) toolshed $(ONLY)

# GENOMES="small.fa large.fa" names the files to predict on.
time-galaxy: .galaxy/server/installed
	$(GALAXY_HARNESS) timing $(GENOMES)

serve-galaxy: .galaxy/server/installed
	$(GALAXY_HARNESS) serve

# Every job imports much of Galaxy. Byte-compiling it once, and collecting garbage
# less often, make that quicker; the tools run in another environment.
.galaxy/server/installed: tests/galaxy/requirements.txt
	$(PYTHON) -m venv .galaxy/server
	.galaxy/server/bin/python -m pip install --quiet uv
	.galaxy/server/bin/uv pip install --quiet --compile-bytecode \
		--python .galaxy/server --requirement $<
	cd .galaxy/server/lib/python3*/site-packages && \
		echo 'import gc; gc.set_threshold(200_000)' > fewer_collections.pth
	touch $@
