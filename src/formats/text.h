/* What the readers of text files share: encodings, lines, numbers and hints for misspelt words. */
#ifndef FROGLET_FORMATS_TEXT_H
#define FROGLET_FORMATS_TEXT_H

#include "base/bytes.h"

#include <locale.h>

/* Undoes what editors do to a file: the result has no byte-order mark, is not UTF-16, and its lines end with
 * LF alone. A binary file is refused. */
bool text_clean(Bytes *text, const char *path, Error *err);

/* Takes text that is not valid UTF-8 to be Windows-1252, of which Latin-1 is a part, and converts it. */
bool text_make_utf8(Bytes *text, const char *path, Error *err);

/* Cuts the next line out of `*rest`, without its trailing blanks. nullptr at the end. */
char *text_next_line(char **rest);

/* Between these two calls, the thread reads and prints numbers with a decimal point, whatever locale the
 * calling program has chosen. Pass the result of the first to the second. */
locale_t text_begin_plain_locale();
void text_end_plain_locale(locale_t callers);

/* Reads a finite decimal number at the start of `text`. Returns what follows, or nullptr if there is none. */
const char *text_scan_number(const char *text, double *number);

/* The whole word must be the number. */
bool text_to_number(const char *word, double *number);
bool text_to_integer(const char *word, int *integer);

/* Appends `path` as seen from the folder of the file `beside`. */
void text_path_beside(Bytes *result, const char *beside, const char *path);

/* Set `word`, offer each valid word, and put `text` in the message: empty, or "; did you mean ...?". */
typedef struct {
    const char *word;
    int distance;
    char text[128];
} Hint;

void hint_offer(Hint *hint, const char *candidate);

/* Like "%.*f" with up to 6 decimals, but several times as fast and the same in every locale. Writes backwards
 * from `end`, which has NUMBER_ROOM characters before it, and returns the start. */
enum { NUMBER_ROOM = 24 };
char *text_put_number(char *end, double number, int decimals);

#endif
