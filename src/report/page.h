/* The frame that all of froglet's pages share: one HTML file with no script and nothing to fetch. */
#ifndef FROGLET_REPORT_PAGE_H
#define FROGLET_REPORT_PAGE_H

#include "base/bytes.h"

/* The style sheet has the classes c0, c1 ... that set `color`, for curves and atoms. */
enum { PAGE_COLOURS = 8 };

/* `title` and `subtitle` are plain text. */
void page_begin(Bytes *html, const char *title, const char *subtitle);
void page_end(Bytes *html);

/* Appends one element that holds formatted plain text. `tag` may carry attributes: "td class=text". */
[[gnu::format(printf, 3, 4)]]
void page_element(Bytes *html, const char *tag, const char *format, ...);

/* One item of a figure's key: a mark in colour number `colour`, and plain text. */
void page_key(Bytes *html, int colour, const char *name);

#endif
