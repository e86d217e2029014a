#include "run/worker.h"

#include "base/memory.h"

#include <locale.h>
#include <omp.h>
#include <pthread.h>
#include <string.h>

struct Worker {
    WorkerJob *job;
    void *context;
    locale_t locale;
    int threads;
    pthread_t thread;
    Error error;

    pthread_mutex_t mutex; /* guards what follows */
    pthread_cond_t changed;
    long submitted, done;
    bool failed, closing;
};

static void *worker_main(void *argument) {
    Worker *worker = argument;
    uselocale(worker->locale);
    omp_set_num_threads(worker->threads);
    pthread_mutex_lock(&worker->mutex);
    while (worker->done < worker->submitted || !worker->closing) {
        if (worker->done == worker->submitted) {
            pthread_cond_wait(&worker->changed, &worker->mutex);
            continue;
        }
        pthread_mutex_unlock(&worker->mutex);
        bool ok = !worker->failed &&
                  worker->job(worker->context, (int)(worker->done % WORKER_SLOTS), &worker->error);
        pthread_mutex_lock(&worker->mutex);
        worker->failed = !ok;
        worker->done++;
        pthread_cond_broadcast(&worker->changed);
    }
    pthread_mutex_unlock(&worker->mutex);
    return nullptr;
}

bool worker_create(Worker **result, WorkerJob *job, void *context, Error *err) {
    Worker *worker = nullptr;
    if (!ALLOCATE(worker, 1, err)) return false;
    *worker = (Worker){.job = job,
                       .context = context,
                       .locale = uselocale((locale_t)0),
                       .threads = MAX(1, omp_get_max_threads() / 4), /* the search needs the rest */
                       .mutex = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
    int code = pthread_create(&worker->thread, nullptr, worker_main, worker);
    if (code != 0) {
        free(worker);
        return fail_with(err, STATUS_DEVICE, "the host cannot start another thread: %s", strerror(code));
    }
    *result = worker;
    return true;
}

static bool wait_until_pending(Worker *worker, long most) {
    pthread_mutex_lock(&worker->mutex);
    while (worker->submitted - worker->done > most) pthread_cond_wait(&worker->changed, &worker->mutex);
    bool ok = !worker->failed;
    pthread_mutex_unlock(&worker->mutex);
    return ok;
}

int worker_reserve(Worker *worker) {
    wait_until_pending(worker, WORKER_SLOTS - 1);
    return (int)(worker->submitted % WORKER_SLOTS);
}

bool worker_submit(Worker *worker) {
    pthread_mutex_lock(&worker->mutex);
    worker->submitted++;
    bool ok = !worker->failed;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->mutex);
    return ok;
}

bool worker_finish(Worker *worker, Error *err) {
    return wait_until_pending(worker, 0) || error_pass_on(&worker->error, err);
}

void worker_free(Worker *worker) {
    if (!worker) return;
    pthread_mutex_lock(&worker->mutex);
    worker->closing = true;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->mutex);
    pthread_join(worker->thread, nullptr);
    free(worker);
}
