#!/bin/sh
# Usage: embed.sh FILE..., from the top folder.
# Prints the files as initialisers for embedded_files.c, each C program as a single file.
set -eu

bytes=$(mktemp)
trap 'rm -f "$bytes"' EXIT

for file in "$@"; do
    folder=${file%/*}
    case $file in
    *.png) cat "$file" ;;
    *) awk -f src/judge/amalgamate.awk "$file" ;;
    esac >"$bytes"
    printf '{"%s", "%s", (const char[]){\n' "${folder##*/}" "${file##*/}"
    od -An -v -to1 "$bytes" | sed "s/ \([0-7][0-7]*\)/'\\\\\1',/g"
    printf '0}, %s},\n' "$(wc -c <"$bytes")"
done
