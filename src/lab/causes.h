/* The causes of errors in the conserved energy, each with the change of settings that takes it away. */
#ifndef FROGLET_LAB_CAUSES_H
#define FROGLET_LAB_CAUSES_H

#include "lab/lab.h"

typedef struct {
    Method method;
    Stage stage;
} Variant;

typedef struct {
    const char *name;   /* for programs */
    const char *words;  /* for people */
    const char *change; /* what the variant does */
    const char *key;    /* to change in the input; nullptr if this cause cannot be at work */
    const char *advice;
    double scatter_limit; /* this cause is not to blame for less, as a share of the kinetic energy's spread */

    /* A mesh's forces are the exact gradient of its energy, so a coarse one can be wrong and yet conserve it.
     */
    double force_error, default_force_error; /* estimated and relative; 0 for other causes */
} Cause;

enum { CAUSE_COUNT = 8 };

/* The drift per atom that needs no explaining: the stage's own expectation, or else what defaults achieve. */
double drift_limit(const Lab *lab);

/* Describes cause number `index`, and takes it out of `variant`. */
bool cause_remove(const Lab *lab, int index, Variant *variant, Cause *cause, Error *err);

#endif
