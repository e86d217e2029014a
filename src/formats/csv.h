/* Text in comma-separated files (RFC 4180). */
#ifndef FROGLET_FORMATS_CSV_H
#define FROGLET_FORMATS_CSV_H

#include "base/bytes.h"

/* Appends one field, quoted if need be. Text that a spreadsheet would run as a formula gets a leading '. */
void csv_field(Bytes *csv, const char *text);

#endif
