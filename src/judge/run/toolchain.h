/* The compilers and runtimes. What PATH names may be a shim, as with pyenv, which needs the user's
 * files and environment. So each tool is asked once, unconfined, where it really is. */
#ifndef JUDGE_RUN_TOOLCHAIN_H
#define JUDGE_RUN_TOOLCHAIN_H

#include "judge/run/process.h"

typedef enum tool { TOOL_CC, TOOL_CXX, TOOL_PYTHON, TOOL_JAVAC, TOOL_JAVA, TOOL_NODE, TOOLS } tool;

/* A zeroed one has looked for nothing. */
typedef struct toolchain {
    char programs[TOOLS][PATH_MAX];
    failure faults[TOOLS];
} toolchain;

/* Sets that tool's program and allows its files, or else sets its fault. It works in `folder`. */
void toolchain_find(toolchain *self, tool which, confinement *within, const char *folder);

/* The same for what the first line of a script names, as PATH has it. */
void toolchain_find_interpreter(toolchain *self, span script, confinement *within,
                                const char *folder);

#endif
