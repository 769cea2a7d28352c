#ifndef CLI_ENDING_WARNING_H
#define CLI_ENDING_WARNING_H

/* Warns if the ending of an output's name promises another format than `written`, an ending such as
 * ".csv". `cure` may be NULL, as may `path`. */
void warn_of_ending(const char *path, const char *written, const char *cure);

#endif
