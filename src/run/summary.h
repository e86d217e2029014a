/* A run's results as JSON, and the verdicts on its expectations. */
#ifndef FROGLET_RUN_SUMMARY_H
#define FROGLET_RUN_SUMMARY_H

#include "run/run.h"

#include <jansson.h>

/* The value of drift, scatter, diffusion or an average, by name. False if the stage did not measure it. */
bool stage_measurement(const StageResult *result, const char *name, double *value);

/* Adds a line, with STATUS_EXPECTATION, for each expectation of a finished stage that does not hold. */
bool stage_meets_expectations(const StageResult *result, Error *err);

/* summary.json. `outcome` is what run_stages() left in its Error. NULL if memory runs out. */
json_t *summary_json(const Input *input, const char *device, const RunResult *result, const Error *outcome);

/* What the engine has chosen and done; the mesh is null without PME. */
json_t *mesh_json(const MeshPlan *mesh);
json_t *facts_json(const MdFacts *facts);

/* Both take over their arguments, and give NULL once anything has run out of memory. */
json_t *json_with_member(json_t *object, const char *key, json_t *value);
json_t *json_with_item(json_t *array, json_t *item);

/* Appends the document, indented, and releases it. NULL counts as memory running out. */
void json_append(Bytes *text, json_t *document);

/* Appends one "key: value" line for each member of an object, naming nested ones as "outer.inner". */
void json_append_lines(Bytes *text, const char *prefix, json_t *object);

/* Unlike json_string(), accepts text that is not UTF-8, such as a file's name: '?' takes each high byte's
 * place. */
json_t *json_text(const char *text);

/* Unlike json_real(), gives null for a value that is not finite. */
json_t *json_number(double value);

#endif
