# Usage: awk -f amalgamate.awk FILE, from the top folder.
# Prints a C program as one file: each of our headers in the place where it is first included, and
# at the end the source that belongs to each. Include guards and repeated includes are left out.
# Any other file is printed as it is.

function can_read(path,    line, status) {
    status = (getline line < path)
    close(path)
    return status >= 0
}

function expand_header(name,    path, source) {
    if (name in included)
        return
    included[name] = 1
    path = (can_read("src/" name) ? "src/" : "data/") name
    source = substr(path, 1, length(path) - 1) "c"
    if (can_read(source))
        sources[++source_count] = source
    expand(path)
}

function emit(line) {
    if (line != "" || !follows_blank || ARGV[1] !~ /\.c$/)
        print line
    follows_blank = line == ""
}

function expand(path,    line, status, quoted, is_guarded) {
    while ((status = (getline line < path)) > 0) {
        if (line ~ /^#include "/ && split(line, quoted, "\""))
            expand_header(quoted[2])
        else if (line ~ /^#(ifndef|define) [A-Z_]*_H$/)
            is_guarded = 1
        else if (!(is_guarded && line == "#endif") && !(line ~ /^#include </ && seen[line]++))
            emit(line)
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
        emit("")
        emit("/* ---- " sources[i] " ---- */")
        expand(sources[i])
    }
}
