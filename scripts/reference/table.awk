# Writes the table that both completions read, a quoted row for each option, subcommand and kind of
# operand:  PATH|NAME|LETTER|VALUE|CHOICES|MEANING

BEGIN {
    while ((getline line < choices) > 0)
        if (line !~ /^#/ && split(line, half, ": ") == 2)
            choices_of[half[1]] = half[2]
}

function write_row(row) {
    gsub(/\n/, " ", row)
    gsub(/'/, "'\"'\"'", row)
    print "        '" path "|" row "'"
}

function write_command(    i, key, operand) {
    for (i = 1; i <= count; i++) {
        key = substr(path, length("treecolor ") + 1) " " name[i]
        if (!(key in choices_of))
            key = name[i]
        write_row(name[i] "|" letter[i] "|" value[i] "|" (key in choices_of ? choices_of[key] : "") \
                  "|" meaning[i])
    }
    operand = usage
    sub(/.*\[OPTION\.\.\.\] */, "", operand)
    if (operand != "")
        write_row("||" (operand == "DIR" ? "DIR" : "FILE") "||")
}
