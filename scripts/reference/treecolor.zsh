#compdef treecolor
# Zsh completion for treecolor @VERSION@.

_treecolor() {
    local -a table=(
        # @GENERATED@
    )
    local program=${(Q)words[1]/#\~/$HOME} command=treecolor
    while ((CURRENT > 2 && ${table[(I)${(b)command} ${(b)words[2]}\|*]})); do
        command+=" $words[2]"
        shift words
        ((CURRENT--))
    done

    local row name letter value choices meaning action
    local -a specs subcommands
    for row in ${(M)table:#$command\|*}; do
        IFS='|' read -r _ name letter value choices meaning <<<$row
        case $name:$value in
        --kernel:* | --inflater:*) # these depend on the processor and the build
            action="($(command $program --version 2>/dev/null | sed -n "s/^${name#--}s: //p"))" ;;
        --columns:*) action="_sequence compadd - $choices" ;;
        *:FILE) action=_files ;;
        *:DIR) action='_files -/' ;;
        *) action=${${choices:+($choices)}:- } ;;
        esac
        if [[ -z $name ]]; then
            specs+=("*:${(L)value}:$action")
        elif [[ $name != --* ]]; then
            subcommands+=("$name:$meaning")
        else
            meaning="[${meaning//(#m)[][\\:]/\\$MATCH}]${value:+:$value:$action}"
            specs+=("($letter)$name${value:+=}$meaning")
            [[ -z $letter ]] || specs+=("($name)$letter${value:++}$meaning")
        fi
    done
    (($#subcommands == 0)) || specs+=('1:command:{_describe command subcommands}')
    _arguments -s -S : $specs
}

_treecolor "$@"
