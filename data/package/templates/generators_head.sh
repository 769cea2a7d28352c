#!/bin/sh
# Makes the secret tests and their answers again, byte for byte, with any release of treecolor.
# Keep it as secret as they are. The package was made with --seed @SEED@
set -eu
cd "$(dirname "$0")/.."
trap 'rm -f new.in new.ans' EXIT

x_at_root() { awk 'NR > 1 && edges-- == 0 { edges = $1 - 1; $2 = 1 } 1'; }
swap_ends() { awk 'edges-- > 0 { print $2, $1; next } { edges = NR > 1 ? $1 - 1 : 0 } 1'; }

# A test is replaced only once its answers are there.
save() {
    cat >new.in
    treecolor judge answer --write --quiet --style @STYLE_NAME@ new.in
    mv new.in "$1"
    mv new.ans "$2"
}
