/* A whole problem package: statement, tests, validator, checker and solutions. */
#ifndef JUDGE_PACKAGE_H
#define JUDGE_PACKAGE_H

#include "judge/package_options.h"

/* Fills a new or empty folder. The bytes depend on the options alone. After a failure the folder is
 * as it was; problem.yaml or problem.xml comes last, so that a run that is killed leaves nothing to
 * import. */
bool package_write(const char *folder, const package_options *options, failure *why);

#endif
