/* Linked with the program, this makes one chosen call go wrong. With FAULT="CALLS N EFFECT", the Nth of the
 * CALLS (`files` or `memory`) that our own code makes raises the signal numbered EFFECT, or for 0 fails as on
 * a full disk or with no memory left. The linker's --wrap sends the calls here. */
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool fails(const char *calls, int cause) {
    static atomic_long count;
    const char *fault = getenv("FAULT");
    if (!fault || strncmp(fault, calls, strlen(calls)) != 0) return false;
    char *rest = nullptr;
    if (strtol(fault + strlen(calls), &rest, 10) != ++count) return false;
    int signal_number = (int)strtol(rest, nullptr, 10);
    fputs("the fault strikes\n", stderr);
    if (signal_number) raise(signal_number);
    errno = cause;
    return !signal_number;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
#define WRAP(type, name, parameters, arguments, calls, cause, failure)                                       \
    type __real_##name parameters;                                                                           \
    type __wrap_##name parameters {                                                                          \
        return fails(calls, cause) ? (failure) : __real_##name arguments;                                    \
    }

WRAP(int, fflush, (FILE * file), (file), "files", ENOSPC, EOF)
WRAP(int, fsync, (int file), (file), "files", ENOSPC, -1)
WRAP(int, rename, (const char *from, const char *to), (from, to), "files", ENOSPC, -1)
WRAP(int, unlink, (const char *path), (path), "files", EIO, -1)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), "memory", ENOMEM, nullptr)
WRAP(void *, reallocarray, (void *block, size_t count, size_t size), (block, count, size), "memory", ENOMEM,
     nullptr)
/* NOLINTEND(bugprone-reserved-identifier) */
