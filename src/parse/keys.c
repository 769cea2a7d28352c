#include "parse/keys.h"

const char *const role_names[KEY_COUNT] = {
    [KEY_TREE] = "tree",         [KEY_N] = "n",        [KEY_X] = "x", [KEY_ID] = "id",
    [KEY_EXPECTED] = "expected", [KEY_INPUT] = "input"};

span fold_name(span name, folded_name *room)
{
    room->length = 0;
    for (size_t i = 0; i < name.length && name.length <= LONGEST_KEY; i++)
        if (!is_ignored_in_name(name.at[i]))
            room->text[room->length++] = to_lower(name.at[i]);
    return (span){room->text, room->length};
}

key_match usual_key(span name)
{
    folded_name room;
    span folded = fold_name(name, &room);
    if (span_starts_with(folded, "input.")) /* as a nested object is flattened */
        folded = span_between(folded.at + strlen("input."), span_end(folded));
    if (span_is(folded, "exampletestcases")) /* LeetCode's, which yields to `input` */
        return (key_match){KEY_INPUT, RANK_LOOSE};
    key found = span_is(folded, "expectedoutput")   ? KEY_EXPECTED_OUTPUT
                : span_is(folded, "expectedresult") ? KEY_EXPECTED_RESULT
                                                    : exact_key(folded);
    return (key_match){found, folded.length < name.length ? RANK_LOOSE : RANK_EXACT};
}

key_match own_key(const own_names *names, span name)
{
    key_match loose = {KEY_OTHER, RANK_LOOSE};
    for (size_t i = 0; i < names->count; i++) {
        const own_name *each = &names->of[i];
        path_match found = match_path(name, own_name_text(each));
        if (found.length < each->length || !(names->given >> each->key & 1))
            continue;
        if (found.closeness > MATCH_LOOSELY)
            return (key_match){each->key, (uint8_t)(i * RANKS_PER_NAME + RANK_EXACT)};
        if (loose.key == KEY_OTHER)
            loose = (key_match){each->key, (uint8_t)(i * RANKS_PER_NAME + RANK_LOOSE)};
    }
    key_match usual = usual_key(name);
    return loose.key != KEY_OTHER || names->given >> key_role(usual.key) & 1 ? loose : usual;
}

void column_map_add(column_map *self, key_match name)
{
    self->width++;
    if (name.key == KEY_OTHER)
        return;
    if (!self->column[name.key] || name.rank < self->rank[name.key]) {
        self->column[name.key] = self->width;
        self->rank[name.key] = name.rank;
    } else if (name.rank == self->rank[name.key]) {
        self->repeated = name.key;
    }
}

const char *key_given_twice(key repeated)
{
    static const char *const causes[KEY_COUNT] = {
        [KEY_TREE] = "the tree is given twice; keep one",
        [KEY_N] = "n is given twice; keep one",
        [KEY_X] = "x is given twice; keep one",
        [KEY_ID] = "id is given twice; keep one",
        [KEY_EXPECTED] = "expected is given twice; keep one",
        [KEY_EXPECTED_OUTPUT] = "expected output is given twice; keep one",
        [KEY_EXPECTED_RESULT] = "expected result is given twice; keep one",
        [KEY_ANSWER] = "answer is given twice; keep one",
        [KEY_OUTPUT] = "output is given twice; keep one",
        [KEY_INPUT] = "input is given twice; keep one",
        [KEY_ARGS] = "args is given twice; keep one",
    };
    return causes[repeated];
}
