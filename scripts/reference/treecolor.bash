# Bash completion for treecolor @VERSION@.
# shellcheck shell=bash

# Usage: _treecolor_offer PROGRAM OPTION VALUE CHOICES TYPED
_treecolor_offer() {
    local choices=$4 typed=$5 before=''
    case $2 in
    --kernel | --inflater) # these depend on the processor and the build
        choices=$(command "${1/#\~/$HOME}" --version 2>/dev/null | sed -n "s/^${2#--}s: //p")
        ;;
    --columns)
        before=${typed%"${typed##*,}"}
        compopt -o nospace
        ;;
    esac
    case $3 in
    FILE) compopt -o default ;;
    DIR) compopt -o dirnames ;;
    *) mapfile -t COMPREPLY < <(compgen -P "$before" -W "$choices" -- "${typed#"$before"}") ;;
    esac
}

_treecolor() {
    local table=(
        # @GENERATED@
    )
    local typed=$2 previous=$3 command=treecolor word
    # Bash splits --format=json into three words.
    if [[ ${COMP_WORDS[COMP_CWORD]} != = && $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ " ${table[*]}" == *" $command $word|"* ]] || break
        command+=" $word"
    done

    local row name letter value choices options='' subcommands='' operand=''
    for row in "${table[@]}"; do
        [[ $row == "$command|"* ]] || continue
        IFS='|' read -r _ name letter value choices _ <<<"$row"
        if [[ -z $name ]]; then
            operand=$value
        elif [[ $name != --* ]]; then
            subcommands+=" $name"
        elif [[ -n $value && ($previous == "$name" || $previous == "${letter:-$name}") ]]; then
            _treecolor_offer "$1" "$name" "$value" "$choices" "$typed"
            return
        else
            options+=" $name"
        fi
    done
    if [[ $typed == -* || -z $operand$subcommands ]]; then
        _treecolor_offer "$1" '' '' "$options" "$typed"
    else
        _treecolor_offer "$1" '' "$operand" "$subcommands" "$typed"
    fi
}

complete -F _treecolor treecolor
