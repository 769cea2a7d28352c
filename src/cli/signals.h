/* What SIGINT and SIGTERM do: they end the run with exit code 2. But a shell ends its loop on
 * Ctrl-C only if the program dies of that signal, so one from the terminal kills it. A signal that
 * was ignored at the start stays ignored. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

void signals_handle(void);

/* For a command that must tidy up. It looks for pending signals itself. */
void signals_defer(void);

/* After a command: dies of a Ctrl-C that is pending. */
void signals_finish(void);

#endif
