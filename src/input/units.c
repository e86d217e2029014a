#include "input/units.h"

#include "base/memory.h"
#include "model/system.h"

#include <math.h>
#include <string.h>

/* base = times * number / over + plus. Dividing keeps "2 fs" and "0.002" the same to the last bit. */
typedef struct {
    Dimension dimension;
    const char *names; /* spellings, the usual one first */
    double times, over, plus;
} Unit;

constexpr double KCAL = 4.184;
constexpr double ELECTRONVOLT = 96.48533212331;

static const Unit UNITS[] = {
    {LENGTH, "nm", 1, 1, 0},
    {LENGTH, "A angstrom angstroms", 1, 10, 0},
    {LENGTH, "pm", 1, 1000, 0},
    {TIME, "ps", 1, 1, 0},
    {TIME, "fs", 1, 1000, 0},
    {TIME, "ns", 1e3, 1, 0},
    {TIME, "us", 1e6, 1, 0},
    {TEMPERATURE, "K kelvin", 1, 1, 0},
    {TEMPERATURE, "degC °C", 1, 1, 273.15},
    {PRESSURE, "bar", 1, 1, 0},
    {PRESSURE, "atm", 1.01325, 1, 0},
    {PRESSURE, "kbar", 1e3, 1, 0},
    {PRESSURE, "Pa", 1, 1e5, 0},
    {PRESSURE, "kPa", 1, 100, 0},
    {PRESSURE, "MPa", 10, 1, 0},
    {PRESSURE, "GPa", 1e4, 1, 0},
    {ENERGY, "kJ/mol", 1, 1, 0},
    {ENERGY, "kcal/mol", KCAL, 1, 0},
    {ENERGY, "eV", ELECTRONVOLT, 1, 0},
    {ENERGY, "K", BOLTZMANN, 1, 0},
    {MASS, "u amu Da g/mol", 1, 1, 0},
    {CHARGE, "e", 1, 1, 0},
    {DENSITY, "kg/m3", 1, 1, 0},
    {DENSITY, "g/cm3 g/mL g/cc kg/L", 1e3, 1, 0},
    {VOLUME, "nm3", 1, 1, 0},
    {VOLUME, "A3", 1, 1e3, 0},
    {FORCE, "kJ/mol/nm", 1, 1, 0},
    {FORCE, "kcal/mol/A", 10 * KCAL, 1, 0},
    {FORCE, "eV/A", 10 * ELECTRONVOLT, 1, 0},
    {DRIFT, "kJ/mol/ps", 1, 1, 0},
    {DRIFT, "kJ/mol/ns", 1, 1e3, 0},
    {DIFFUSION, "nm2/ps", 1, 1, 0},
    {DIFFUSION, "cm2/s", 100, 1, 0},
    {DIFFUSION, "m2/s", 1e6, 1, 0},
    {ANGLE, "deg degrees °", 1, 1, 0},
    {ANGLE, "rad", 180, M_PI, 0},
    {STIFFNESS, "kJ/mol/nm2", 1, 1, 0},
    {STIFFNESS, "kcal/mol/A2", 100 * KCAL, 1, 0},
    {ANGULAR_STIFFNESS, "kJ/mol/rad2", 1, 1, 0},
    {ANGULAR_STIFFNESS, "kcal/mol/rad2", KCAL, 1, 0},
};

/* Both the letter and the sign for an angstrom and for micro occur, and so do spaces that do not break. */
static const char *const RESPELLINGS[][2] = {
    {"\u00C5", "A"}, {"\u030A", ""}, {"\u212B", "A"}, {"\u00E5", "A"}, {"\u00B5", "u"},
    {"\u03BC", "u"}, {"²", "2"},     {"³", "3"},      {"^", ""},       {"**", ""},
    {" ", ""},       {"\t", ""},     {"\u00A0", ""},  {"\u202F", ""},  {"\u2009", ""},
};

static void respell(const char *unit, char *plain, size_t size) {
    size_t length = 0;
    while (*unit && length + 1 < size) {
        size_t k = 0;
        while (k < COUNT_OF(RESPELLINGS) && strncmp(unit, RESPELLINGS[k][0], strlen(RESPELLINGS[k][0])) != 0)
            k++;
        if (k == COUNT_OF(RESPELLINGS)) {
            plain[length++] = *unit++;
        } else {
            unit += strlen(RESPELLINGS[k][0]);
            if (*RESPELLINGS[k][1]) plain[length++] = *RESPELLINGS[k][1];
        }
    }
    plain[length] = '\0';
}

static bool is_among(const char *word, const char *names) {
    for (; *names; names += strspn(names, " ")) {
        size_t length = strcspn(names, " ");
        if (strlen(word) == length && !strncasecmp(word, names, length)) return true;
        names += length;
    }
    return false;
}

bool unit_convert(Dimension dimension, bool reduced, const char *unit, double *number) {
    char plain[32];
    respell(unit, plain, sizeof plain);
    if (!*plain) return true;
    if (reduced && dimension != ANGLE) return dimension == TIME && is_among(plain, "tau");
    for (const Unit *known = UNITS; known < UNITS + COUNT_OF(UNITS); known++) {
        if (known->dimension != dimension || !is_among(plain, known->names)) continue;
        *number = known->times * *number / known->over + known->plus;
        return true;
    }
    return false;
}

const char *unit_base(Dimension dimension, bool reduced) {
    static const char *const BASES[] = {"",       "nm",  "ps",         "K",          "bar",       "kJ/mol",
                                        "u",      "e",   "kg/m3",      "nm3",        "kJ/mol/nm", "kJ/mol/ps",
                                        "nm2/ps", "deg", "kJ/mol/nm2", "kJ/mol/rad2"};
    return reduced && dimension != ANGLE ? "" : BASES[dimension];
}

void unit_list(Dimension dimension, Bytes *text) {
    const char *separator = "";
    for (const Unit *unit = UNITS; unit < UNITS + COUNT_OF(UNITS); unit++) {
        if (unit->dimension != dimension) continue;
        bytes_printf(text, "%s%.*s", separator, (int)strcspn(unit->names, " "), unit->names);
        separator = ", ";
    }
}
