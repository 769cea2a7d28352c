#ifndef JUDGE_KIT_PROTOCOL_H
#define JUDGE_KIT_PROTOCOL_H

/* How a judge calls a validator and a checker, and how it wants to be answered. */
typedef enum protocol {
    PROTOCOL_KATTIS,  /* also ICPC and DOMjudge */
    PROTOCOL_TESTLIB, /* also Polygon and oj */
    PROTOCOL_CMS      /* for a package's checker only */
} protocol;

#endif
