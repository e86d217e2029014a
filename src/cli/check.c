/* froglet check. What it prints for people is itself an input, with what follows from it as comments. */
#include "cli/cli.h"
#include "run/summary.h"

static json_t *stages_json(const Input *input) {
    json_t *stages = json_array();
    FOR_EACH (const Stage, stage, input->stages)
        stages = json_with_item(stages, json_pack("{so sb sI sf}", "name", json_text(stage->name), "minimize",
                                                  stage->minimize, "steps", (json_int_t)stage->dynamics.steps,
                                                  "dt", stage->dynamics.dt));
    return stages;
}

static json_t *system_json(const Input *input, const MeshPlan *mesh) {
    const System *system = &input->system;
    const Box *box = &input->state.box;
    double charge = system_net_charge(system);
    return json_pack("{si si si sI sf s[[fff][fff][fff]] sf so}", "atoms", system->atom_count, "molecules",
                     system->molecule_count, "atom_types", system->type_count, "degrees_of_freedom",
                     (json_int_t)system_degrees_of_freedom(system), "net_charge",
                     round(charge * 1e6) / 1e6 + 0.0, "box", box->a.x, box->a.y, box->a.z, box->b.x, box->b.y,
                     box->b.z, box->c.x, box->c.y, box->c.z, "density",
                     system_density(system, box_volume(box)), "mesh", mesh_json(mesh));
}

static bool print_settings(const Options *options, const Input *input, const MeshPlan *mesh, Error *err) {
    json_t *json = system_json(input, mesh);
    Bytes comments = {};
    json_append_lines(&comments, "# ", json);
    cli_print(options, "%s\n%s", input->resolved.at, comments.at ? comments.at : "");
    bytes_free(&comments);

    json = json_with_member(json, "stages", stages_json(input));
    return cli_print_json(options, json_with_member(json, "resolved", json_text(input->resolved.at)), err);
}

bool command_check(const Options *options, Error *err) {
    Input input;
    MeshPlan *mesh = nullptr;
    bool ok = cli_load(options, &input, err) && ALLOCATE(mesh, 1, err) &&
              mesh_plan_choose(mesh, &input.system, &input.state.box, &input.method, err) &&
              print_settings(options, &input, mesh, err);
    free(mesh);
    input_free(&input);
    return ok;
}
