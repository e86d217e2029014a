/* The units that may follow a number. */
#ifndef FROGLET_INPUT_UNITS_H
#define FROGLET_INPUT_UNITS_H

#include "base/bytes.h"

typedef enum {
    UNITLESS,
    LENGTH,
    TIME,
    TEMPERATURE,
    PRESSURE,
    ENERGY,
    MASS,
    CHARGE,
    DENSITY,
    VOLUME,
    FORCE,
    DRIFT,
    DIFFUSION,
    ANGLE,
    STIFFNESS,
    ANGULAR_STIFFNESS,
} Dimension;

/* Converts to the base unit. False if `unit` is not one of this dimension. Reduced units know only `tau` and
 * angles. */
bool unit_convert(Dimension dimension, bool reduced, const char *unit, double *number);

/* The unit of a bare number; "" if there is none. */
const char *unit_base(Dimension dimension, bool reduced);

/* Appends the usual spellings, the base unit first. */
void unit_list(Dimension dimension, Bytes *text);

#endif
