# `make test-browser` opens the page of `audit --html` in headless Chromium.
# Debian's python3-selenium is for Debian's own Python, which may not be the first on PATH.

BROWSER_PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

.PHONY: test-browser
test-browser: $(BUILD)/treecolor
	TREECOLOR=$(abspath $<) PYTHONPATH=tests \
	    $(BROWSER_PYTHON) -m unittest discover --start-directory tests/browser
