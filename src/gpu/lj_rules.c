#include "gpu/lj_rules.h"

#include <string.h>

static bool is_zero(LjPair pair) {
    return pair.c6 == 0 && pair.c12 == 0;
}

bool type_has_lj(const System *system, const MeshPlan *plan, int type) {
    for (int other = 0; other < system->type_count; other++)
        if (!is_zero(system_lj(system, type, other)) || mesh_plan_grid_c6(plan, type, other) != 0)
            return true;
    return false;
}

LjPair lj_only_pair(const System *system) {
    for (int type = 0; type < system->type_count; type++)
        if (!is_zero(system_lj(system, type, type))) return system_lj(system, type, type);
    return (LjPair){0, 0};
}

typedef struct {
    double a, b;
} Factors;

static Factors factors_of(const System *system, int rule, int type) {
    LjPair own = system_lj(system, type, type);
    if (rule == RULE_PRODUCT) return (Factors){sqrt(6 * own.c6), sqrt(12 * own.c12)};
    if (rule != RULE_SUM) return (Factors){rule == RULE_UNIFORM || !is_zero(own), 0};
    if (own.c6 <= 0 || own.c12 <= 0) return (Factors){0, 0};
    return (Factors){pow(2 * own.c12 / own.c6, 1.0 / 6) / 2, sqrt(3 * own.c6 * own.c6 / own.c12)};
}

float2 lj_factors(const System *system, int rule, int type) {
    float2 result = {0, 0};
    if (rule == RULE_TABLE) {
        memcpy(&result.x, &type, sizeof type);
    } else if (type < system->type_count) {
        Factors factors = factors_of(system, rule, type);
        result = (float2){(float)factors.a, (float)factors.b};
    }
    return result;
}

static LjPair combine(int rule, Factors i, Factors j, LjPair only) {
    if (rule == RULE_PRODUCT) return (LjPair){i.a * j.a / 6, i.b * j.b / 12};
    if (rule != RULE_SUM) return (LjPair){i.a * j.a * only.c6, i.a * j.a * only.c12};
    double r6 = pow(i.a + j.a, 6);
    return (LjPair){i.b * j.b * r6 / 6, i.b * j.b * r6 * r6 / 12};
}

/* To well within single precision. A NaN, from a negative coefficient, agrees with nothing. */
static bool agrees(double value, double wanted) {
    return fabs(value - wanted) <= 1e-8 * fabs(wanted);
}

static bool rule_holds(const System *system, int rule) {
    Factors factors[MAX_ATOM_TYPES];
    LjPair only = lj_only_pair(system);
    for (int a = 0; a < system->type_count; a++) {
        factors[a] = factors_of(system, rule, a);
        for (int b = 0; b <= a; b++) {
            LjPair pair = combine(rule, factors[a], factors[b], only), wanted = system_lj(system, a, b);
            if (!agrees(pair.c6, wanted.c6) || !agrees(pair.c12, wanted.c12)) return false;
        }
    }
    return true;
}

int lj_rule_of(const System *system) {
    int rule = RULE_UNIFORM;
    while (rule < RULE_TABLE && !rule_holds(system, rule)) rule++;
    return rule;
}
