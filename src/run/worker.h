/* A second thread that works through jobs in order. The owner keeps WORKER_SLOTS jobs of its own, fills the
 * one that worker_reserve() names, and hands it over with worker_submit(). */
#ifndef FROGLET_RUN_WORKER_H
#define FROGLET_RUN_WORKER_H

#include "base/error.h"

enum { WORKER_SLOTS = 3 };

typedef struct Worker Worker;

/* After a job has failed, no other is done. */
typedef bool WorkerJob(void *context, int slot, Error *err);

bool worker_create(Worker **result, WorkerJob *job, void *context, Error *err);

/* Waits until a slot is free. */
int worker_reserve(Worker *worker);

/* Both are false once a job has failed. The second waits for every job, and reports that failure. */
bool worker_submit(Worker *worker);
bool worker_finish(Worker *worker, Error *err);

void worker_free(Worker *worker);

#endif
