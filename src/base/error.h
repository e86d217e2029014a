/* Errors are values: a function that can fail returns false and says why in an Error, its last argument. */
#ifndef FROGLET_BASE_ERROR_H
#define FROGLET_BASE_ERROR_H

/* The values are the program's exit statuses. */
typedef enum {
    STATUS_OK = 0,
    STATUS_EXPECTATION = 1,
    STATUS_INPUT = 2,
    STATUS_UNSTABLE = 3,
    STATUS_DEVICE = 4, /* also memory running out, on the host or the device */
    STATUS_WRITE = 5,
} Status;

/* Starts from zero. Failures collect, one a line, and the first sets the status. */
typedef struct {
    Status status;
    int count;
    char message[8192];
} Error;

/* A place in a user's file. A line or column of 0 is left out of messages. */
typedef struct {
    const char *file;
    int line, column;
} Place;

[[gnu::format(printf, 4, 5)]]
void error_add(Error *err, Status status, Place place, const char *format, ...);

/* Always false: the value of a failure, in a form that static analysis can see through. */
static inline bool error_result() {
    return false;
}

/* Both record a failure and are false, so that `return fail_with(...)` reads naturally. */
#define fail_with(err, status, ...) (error_add(err, status, (Place){}, __VA_ARGS__), error_result())
#define fail_at(err, place, ...) (error_add(err, STATUS_INPUT, place, __VA_ARGS__), error_result())

/* Adds the failure in `from` to `to`, and is false. */
static inline bool error_pass_on(const Error *from, Error *to) {
    return fail_with(to, from->status, "%s", from->message);
}

#endif
