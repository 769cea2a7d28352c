/* The languages that a solution may be written in. */
#ifndef JUDGE_RUN_LANGUAGE_H
#define JUDGE_RUN_LANGUAGE_H

typedef enum language {
    LANGUAGE_C,
    LANGUAGE_CPP,
    LANGUAGE_PYTHON,
    LANGUAGE_JAVA,
    LANGUAGE_JAVASCRIPT,
    LANGUAGE_NONE
} language;

#endif
