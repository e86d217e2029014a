/* A picture of the atoms, as an SVG figure inside a page. A large system is shown by a piece of it. */
#ifndef FROGLET_REPORT_PICTURE_H
#define FROGLET_REPORT_PICTURE_H

#include "base/bytes.h"
#include "model/state.h"
#include "model/system.h"

/* The molecules have been wrapped into the box. */
void picture_html(const System *system, const State *state, Bytes *html);

#endif
