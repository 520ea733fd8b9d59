#!/bin/sh
# Draws the README's search for a load limit in the file $1.
set -eu
examples=$(realpath "$(dirname "$0")") picture=$(realpath "$1") folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"
eggsect run --range 100..1100 --step 10 --measure 'p99 (.*)' --at-most 250ms -- python3 "$examples/load_test.py" {}
eggsect log -o "$picture" >/dev/null
