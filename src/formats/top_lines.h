/* The preprocessor of .top files: comments, continued lines, #include, #define and #ifdef. */
#ifndef FROGLET_FORMATS_TOP_LINES_H
#define FROGLET_FORMATS_TOP_LINES_H

#include "formats/top.h"

/* One or more words. The place's file name lives as long as the topology. */
typedef struct {
    Place place;
    char **words;
    int count;
} TopLine;

/* Returning false ends the reading. */
typedef bool TopLineVisitor(void *context, const TopLine *line, Error *err);

bool top_preprocess(Topology *topology, const char *path, Bytes *text, const TopOptions *options,
                    TopLineVisitor *visit, void *context, Error *err);

#endif
