# Writes a subsection of the man page for each command.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return text ~ /^\./ ? "\\&" text : text
}

function bold(text) {
    return "\\fB" escaped(text) "\\fR"
}

# Prose is filled anew, but a line that is indented or set in columns keeps its shape.
function write_text(text,    lines, total, i, is_shaped, was_shaped) {
    total = split(text, lines, "\n")
    for (i = 1; i <= total; i++) {
        is_shaped = lines[i] ~ /^ |  /
        if (is_shaped != was_shaped)
            print is_shaped ? ".nf" : ".fi"
        was_shaped = is_shaped
        print lines[i] == "" ? ".PP" : escaped(lines[i])
    }
    if (was_shaped)
        print ".fi"
}

function write_entry(i) {
    print ".TP"
    print (letter[i] == "" ? "" : bold(letter[i]) ", ") bold(name[i]) \
          (value[i] == "" ? "" : " \\fI" escaped(value[i]) "\\fR")
    write_text(meaning[i])
}

# An option that an earlier command has, with the same meaning, is only named.
function write_command(    i, key, owner, owners, owner_count, repeated) {
    print ".SS " escaped(path)
    print bold(path) " " escaped(usage)
    print ".PP"
    write_text(summary)
    for (i = 1; i <= count; i++) {
        key = name[i] SUBSEP meaning[i]
        if (!(key in owner_of)) {
            owner_of[key] = path
            write_entry(i)
        } else if (name[i] != "--help") {
            owner = owner_of[key]
            if (repeated[owner] == "")
                owners[++owner_count] = owner
            repeated[owner] = joined(repeated[owner], bold(name[i]) ",")
        }
    }
    for (i = 1; i <= owner_count; i++) {
        sub(/,$/, ".", repeated[owners[i]])
        print ".PP\nAs for " bold(owners[i]) ":\n" repeated[owners[i]]
    }
    if (details != "") {
        print ".PP"
        write_text(details)
    }
}
