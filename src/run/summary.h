/* A run's results as JSON, and the verdicts on its expectations. */
#ifndef FROGLET_RUN_SUMMARY_H
#define FROGLET_RUN_SUMMARY_H

#include "formats/json.h"
#include "run/run.h"

/* Adds a line, with STATUS_EXPECTATION, for each expectation of a finished stage that does not hold. */
bool stage_meets_expectations(const StageResult *result, Error *err);

/* summary.json. `outcome` is what run_stages() left in its Error. nullptr if memory runs out. */
json_t *summary_json(const Input *input, const char *device, const RunResult *result, const Error *outcome);

/* What the engine has chosen and done; the mesh is null without PME. */
json_t *mesh_json(const MeshPlan *mesh);
json_t *facts_json(const MdFacts *facts);

#endif
