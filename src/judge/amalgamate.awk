# Usage: awk -f amalgamate.awk FILE, from the top folder.
# Prints a C program as one file: each of our headers in the place where it is first included, and
# at the end the source that belongs to each. Any other file is printed as it is.

function can_read(path,    line, status) {
    status = (getline line < path)
    close(path)
    return status >= 0
}

function expand_header(name,    path, source) {
    if (name in included)
        return
    included[name] = 1
    path = (can_read("src/" name) ? "src/" : can_read("data/" name) ? "data/" : "include/") name
    source = substr(path, 1, length(path) - 1) "c"
    if (can_read(source))
        sources[++source_count] = source
    expand(path)
}

function expand(path,    line, status, quoted) {
    while ((status = (getline line < path)) > 0) {
        if (line ~ /^#include "/ && split(line, quoted, "\""))
            expand_header(quoted[2])
        else
            print line
    }
    if (status < 0) {
        print "amalgamate.awk: cannot read " path > "/dev/stderr"
        exit 1
    }
    close(path)
}

BEGIN {
    expand(ARGV[1])
    for (i = 1; i <= source_count; i++) {
        print "\n/* ---- " sources[i] " ---- */\n"
        expand(sources[i])
    }
}
