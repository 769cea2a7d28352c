#!/bin/sh
# Makes the secret tests and their answers again, byte for byte, with any release of treecolor.
set -eu
cd "$(dirname "$0")/.."

