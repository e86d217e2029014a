/* The key table: the one place that says what an input may hold. */
#ifndef FROGLET_INPUT_KEYS_H
#define FROGLET_INPUT_KEYS_H

#include "input/tree.h"
#include "input/units.h"

typedef enum {
    TYPE_SECTION, /* a mapping of the keys whose paths extend this one */
    TYPE_NUMBER,
    TYPE_INTEGER,
    TYPE_INTERVAL, /* a number of steps, or a time with its unit */
    TYPE_FLAG,
    TYPE_CHOICE,
    TYPE_TEXT,
    TYPE_PATH,
} KeyType;

typedef enum {
    SHAPE_ONE,
    SHAPE_LIST,    /* a value alone stands for a list of one */
    SHAPE_VECTORS, /* a list, whose items may be lists */
    SHAPE_NAMED,   /* a mapping from the user's names */
} KeyShape;

struct Key {
    const char *path;
    KeyType type;
    const char *help;
    Dimension dimension;
    double low, high;
    KeyShape shape;
    int fewest, most;      /* items of a list; 0: any number */
    const char *choices;   /* separated by ", ", in the order of the matching enum */
    const char *preset;    /* the default, as YAML; where it is `auto`, the user may write that too */
    const char *reduced;   /* the default in reduced units, if it differs */
    const char *otherwise; /* in words, what holds without the key, if there is no fixed default */
    const char *rival;     /* a key beside this one; only one of the two may be given */
    bool required;
};

extern const Key KEYS[];
extern const size_t KEY_COUNT;
#define FOR_KEYS(key) for (const Key *key = KEYS; key < KEYS + KEY_COUNT; key++)

/* A `section` of nullptr is the top level. Blind to letter case. */
const Key *key_find(const Key *section, const char *name);
bool key_is_in(const Key *key, const Key *section);
const char *key_name(const Key *key);

/* The choice's text is not terminated. Returns its length, which is 0 past the last. */
int key_choice(const Key *key, int index, const char **choice);

#endif
