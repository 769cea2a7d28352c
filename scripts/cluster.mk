# Needs root and `scripts/setup cluster`, so it is no part of `make check`.

.PHONY: test-cluster
test-cluster: export TREECOLOR := $(abspath $(BUILD)/treecolor)
test-cluster: $(BUILD)/treecolor
	scripts/with-slurm $(PYTHON) -m unittest discover --start-directory tests --pattern 'cluster_*.py'
