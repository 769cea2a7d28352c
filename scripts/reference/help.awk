# Reads --help texts, one after another. For each it calls write_command(), which a second file
# defines, with these set:
#   path, usage, summary, details    path is "treecolor judge check"; usage is what follows it
#   count, and from 1 to count       name[], letter[], value[] and meaning[] of each option, whose
#                                    name starts with --, and of each subcommand

function start_command(    field) {
    if (path != "")
        write_command()
    path = $2
    for (field = 3; $field ~ /^[a-z]/; field++)
        path = path " " $field
    usage = substr($0, length("Usage: " path " ") + 1)
    summary = details = ""
    count = 0
    part = "summary"
}

function start_entry(    term, gap, words) {
    term = $0
    sub(/^ +/, "", term)
    gap = index(term, "  ")
    meaning[++count] = gap ? substr(term, gap) : ""
    sub(/^ +/, "", meaning[count])
    if (gap)
        term = substr(term, 1, gap - 1)
    letter[count] = term ~ /^-[^-], / ? substr(term, 1, 2) : ""
    sub(/^-[^-], /, "", term)
    split(term, words, " ")
    name[count] = words[1]
    value[count] = words[2]
}

function joined(text, line) {
    return text == "" ? line : text "\n" line
}

/^Usage: /                       { start_command(); next }
/^(Commands|Options):$/          { part = "entries"; next }
part == "summary"                { if (NF) summary = joined(summary, $0); next }
part == "entries" && !NF         { part = "details"; next }
part == "entries" && /^        / { sub(/^ +/, ""); meaning[count] = joined(meaning[count], $0); next }
part == "entries"                { start_entry(); next }
                                 { details = joined(details, $0) }
END                              { if (path != "") write_command() }
