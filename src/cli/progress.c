/* The progress bar, and the signals that ask a run to stop. A terminal gets one line that is redrawn; a log
 * file gets a line now and then. */
#include "cli/cli.h"
#include "run/stage.h"

#include <inttypes.h>
#include <omp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

constexpr double TERMINAL_SECONDS = 0.1;
constexpr double FILE_SECONDS = 10;

static atomic_int caught_signal; /* a handler may run on any thread */
static bool bar_is_showing;
static double last_shown;

static void note_signal(int number) {
    caught_signal = number;
}

int cli_signal() {
    return caught_signal;
}

void cli_end_progress() {
    if (bar_is_showing) fputs("\r\033[K", stderr);
    bar_is_showing = false;
}

static void describe_dynamics(Bytes *line, const FrogletProgress *progress) {
    enum { WIDTH = 20 };
    double done = progress->steps ? (double)progress->step / (double)progress->steps : 1;
    int filled = (int)(done * WIDTH);
    bytes_printf(line, "[%.*s%*s] %3.0f%%", filled, "####################", WIDTH - filled, "",
                 floor(100 * done));
    if (progress->steps_per_second <= 0) return;

    double speed = ns_per_day(progress->dt, 1, 1 / progress->steps_per_second);
    if (progress->reduced_units)
        bytes_printf(line, "  %.0f steps/s", progress->steps_per_second);
    else
        bytes_printf(line, "  %.*f ns/day", speed < 10 ? 2 : speed < 100, speed);
    int64_t left =
        (int64_t)fmin(ceil((double)(progress->steps - progress->step) / progress->steps_per_second), 1e15);
    bytes_printf(line, "  %" PRId64 ":%02d:%02d left", left / 3600, (int)(left / 60 % 60), (int)(left % 60));
}

static void draw(const FrogletProgress *progress, bool terminal) {
    Bytes line = {};
    bytes_printf(&line, "%s ", progress->stage);
    if (progress->dt > 0)
        describe_dynamics(&line, progress);
    else
        bytes_printf(&line, "step %" PRId64 ", largest force %.4g", progress->step, progress->max_force);

    struct winsize window = {};
    if (terminal) ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    int columns = window.ws_col ? window.ws_col : 80; /* a line that wraps cannot be redrawn */
    if (!line.failed && terminal) fprintf(stderr, "\r%.*s\033[K", columns - 1, line.at);
    if (!line.failed && !terminal) fprintf(stderr, "%s\n", line.at);
    bar_is_showing = terminal;
    bytes_free(&line);
}

static bool show_progress(void *context, const FrogletProgress *progress) {
    const Options *options = context;
    double waited = omp_get_wtime() - last_shown;
    if (!options->quiet && waited > TERMINAL_SECONDS) {
        bool terminal = isatty(STDERR_FILENO);
        if (terminal || waited > FILE_SECONDS) {
            draw(progress, terminal);
            last_shown += waited;
        }
    }
    return !caught_signal;
}

FrogletObserver cli_observer(const Options *options) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART}, hangup;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    sigaction(SIGHUP, nullptr, &hangup);
    if (hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr); /* nohup ignores it */

    last_shown = omp_get_wtime();
    FrogletObserver observer = cli_notices(options);
    observer.progress = show_progress;
    return observer;
}
