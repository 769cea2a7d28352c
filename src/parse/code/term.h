/* A token of code, or all that is known of the value to which some tokens have been reduced. */
#ifndef PARSE_CODE_TERM_H
#define PARSE_CODE_TERM_H

#include "parse/code/ledger.h"
#include "parse/code/lexer.h"
#include "parse/code/shapes.h"

typedef enum term_kind {
    TERM_UNKNOWN,
    TERM_WORD, /* not yet looked up */
    TERM_INTEGER,
    TERM_NULL,
    TERM_VERDICT,
    TERM_STRING,
    TERM_LIST,
    TERM_RESULT,    /* of a case's call; or the case itself, as a literal */
    TERM_SUBSCRIPT, /* such as a[3] or int[] */
    TERM_MEMBER,    /* about to be called */
    TERM_SYMBOL
} term_kind;

/* The cases and verdicts anywhere within a term. */
typedef struct mentions {
    entry_id result; /* the last */
    bool has_several;
    bool has_verdict;
    bool has_game;   /* a call of the problem's own function, even one that is no case */
    answer expected; /* a verdict that stands under an answer's name */
} mentions;

/* What a word says by its spelling. */
typedef struct word_traits {
    uint64_t hash;
    key key;
    bool is_expectation; /* expected, want and their like */
    bool is_game;        /* the problem's own function */
    bool is_measure;     /* len, range and their like, whose arguments are no tree */
    assertion asserts;
    char start[16]; /* for messages */
} word_traits;

typedef struct term {
    term_kind kind;
    code_kind symbol;
    char character; /* a symbol's first, or a word's last */
    bool is_glued;
    bool is_wrapped; /* an integer that a call was made of: a value, or a tree of one node */
    bool is_quoted;
    bool is_negated; /* these three are about a result */
    bool is_compared;
    bool is_subject;
    int64_t integer; /* for CODE_ENTRIES, their number */
    answer verdict;
    entry_id entry;
    word_traits word; /* of its first word */
    mentions seen;
    uint64_t line;
} term;

/* Some terms in a row. */
typedef struct terms {
    term *first;
    term *end;
} terms;

static inline size_t count_of(terms run)
{
    return (size_t)(run.end - run.first);
}

static inline bool is_symbol_term(const term *each, code_kind symbol)
{
    return each->kind == TERM_SYMBOL && each->symbol == symbol;
}

static inline bool is_word(const term *each, const char *word)
{
    return each->kind == TERM_WORD && strcmp(each->word.start, word) == 0;
}

/* Whether it is one of these words, which are split by spaces. */
bool is_any_word(const term *each, const char *words);

/* The first such symbol, or the end. */
term *find_symbol(terms run, code_kind symbol);

word_traits traits_of_word(span word);

void add_mentions(mentions *to, mentions more);

#endif
