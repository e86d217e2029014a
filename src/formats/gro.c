/* A title, the number of atoms, a line for each, and the box. An atom's line holds four fields of 5 columns
 * (residue number, residue name, atom name, atom number) and then 3 or 6 numbers in fields of equal width,
 * which is the distance between their decimal points. Fields may touch. */
#include "formats/gro.h"

#include "formats/text.h"

#include <string.h>

enum { LABEL_WIDTH = 5, NUMBERS_START = 4 * LABEL_WIDTH, WIDEST_FIELD = 40, BOX_FIELD = 10 };

typedef struct {
    char *rest;
    Place place;
} Lines;

static char *next_filled_line(Lines *lines) {
    char *line = nullptr;
    do {
        line = text_next_line(&lines->rest);
        lines->place.line++;
    } while (line && !*line);
    return line;
}

static void copy_trimmed(char *word, const char *field, size_t width) {
    for (; width && *field == ' '; width--) field++;
    while (width && field[width - 1] == ' ') width--;
    memcpy(word, field, width);
    word[width] = '\0';
}

/* Up to 15 digits over a power of ten are rounded just as strtod() does it, in a fifth of the time. */
static bool read_field(const char *field, size_t width, double *number) {
    const char *at = field, *end = field + width;
    while (at < end && *at == ' ') at++;
    bool negative = at < end && *at == '-', fraction = false;
    int64_t digits = 0, scale = 1, count = 0;
    for (at += negative; at < end && count < 15; at++) {
        if (*at == '.' && !fraction) {
            fraction = true;
        } else if (*at >= '0' && *at <= '9') {
            digits = 10 * digits + (*at - '0');
            scale *= fraction ? 10 : 1;
            count++;
        } else {
            break;
        }
    }
    *number = (double)(negative ? -digits : digits) / (double)scale;
    if (at == end && count) return true;
    char word[WIDEST_FIELD + 1];
    copy_trimmed(word, field, width);
    return text_to_number(word, number);
}

/* Returns how many numbers the line holds, 3 or 6; or 0 after an error. */
static int read_atom(Gro *gro, int atom, const char *line, Place place, Error *err) {
    size_t length = strlen(line);
    const char *first = length > NUMBERS_START ? strchr(line + NUMBERS_START, '.') : nullptr;
    const char *second = first ? strchr(first + 1, '.') : nullptr;
    size_t width = second ? (size_t)(second - first) : 0;
    size_t count = width ? DIVIDE_UP(length - NUMBERS_START, width) : 0;
    if (strchr(line, '\t')) return fail_at(err, place, "a tab breaks the fixed columns; use spaces");
    if (width > WIDEST_FIELD || (count != 3 && count != 6))
        return fail_at(
            err, place,
            "expected atom %d of %d: 20 columns of names, then 3 or 6 numbers of equal width, each "
            "with a decimal point",
            atom + 1, gro->state.atom_count);

    for (size_t k = 0, start = NUMBERS_START; k < count; k++, start += width) {
        double *number = &(k < 3 ? gro->state.positions : gro->state.velocities)[atom].at[k % 3];
        size_t size = MIN(width, length - start);
        place.column = (int)start + 1;
        if (!read_field(line + start, size, number) || fabs(*number) > MAX_COORDINATE)
            return fail_at(err, place, "'%.*s' is not a number of size up to %d; are the columns in line?",
                           (int)size, line + start, MAX_COORDINATE);
    }

    GroLabel *label = &gro->labels[atom];
    double residue = 0;
    label->line = place.line;
    label->residue = read_field(line, LABEL_WIDTH, &residue) && fabs(residue) < 1e5 ? (int)residue : 0;
    copy_trimmed(label->residue_name, line + LABEL_WIDTH, LABEL_WIDTH);
    copy_trimmed(label->name, line + 2 * LABEL_WIDTH, LABEL_WIDTH);
    return (int)count;
}

/* The numbers are separated by blanks, or fill 10 columns each and touch. Returns their count, or 0. */
static int read_box_numbers(const char *line, double numbers[9]) {
    int count = 0;
    for (const char *at = line; at && count < 9;) {
        at = text_scan_number(at + strspn(at, " \t"), &numbers[count++]);
        if (at && !*at) return count;
        if (at && !strchr(" \t-", *at)) break;
    }
    size_t length = strlen(line);
    if (length % BOX_FIELD || length > 9 * BOX_FIELD) return 0;
    for (count = 0; *line; line += BOX_FIELD)
        if (!read_field(line, BOX_FIELD, &numbers[count++])) return 0;
    return count;
}

static bool read_box(Gro *gro, Lines *lines, Error *err) {
    const char *line = next_filled_line(lines);
    if (!line) return fail_at(err, lines->place, "the box line is missing; is the file cut short?");
    double n[9] = {};
    int count = read_box_numbers(line, n);
    if (count != 3 && count != 9)
        return fail_at(err, lines->place, "expected the box, 3 or 9 numbers; are there really %d atoms?",
                       gro->state.atom_count);
    if (n[3] != 0 || n[4] != 0 || n[6] != 0)
        return fail_at(err, lines->place, "the box's numbers 4, 5 and 7 must be 0: rotate the system");
    if (n[0] <= 0 || n[1] <= 0 || n[2] <= 0)
        return fail_at(err, lines->place, "the box's first three numbers must be above 0");
    gro->state.box = (Box){vec(n[0], 0, 0), vec(n[5], n[1], 0), vec(n[7], n[8], n[2])};
    return !next_filled_line(lines) ||
           fail_at(err, lines->place, "text follows the box; keep just one frame in the file");
}

static bool read_count(Lines *lines, int *count, Error *err) {
    const char *title = text_next_line(&lines->rest);
    lines->place.line++;
    const char *line = next_filled_line(lines);
    if (line && title && !*title && !text_to_integer(line, count)) line = next_filled_line(lines);
    if (!line || !text_to_integer(line, count) || *count < 1)
        return fail_at(err, lines->place, "expected the number of atoms, on the line after the title");
    if (*count > MAX_ATOMS) return fail_at(err, lines->place, "more atoms than the limit of %d", MAX_ATOMS);
    return (size_t)*count <= strlen(lines->rest) / NUMBERS_START ||
           fail_at(err, lines->place, "the file is too short for %d atoms; is it cut short?", *count);
}

bool gro_parse(Gro *gro, const char *path, Bytes *text, Error *err) {
    *gro = (Gro){};
    if (!text_clean(text, path, err)) return false;
    Lines lines = {text->at, {.file = path}};
    int count = 0;
    if (!read_count(&lines, &count, err) || !state_create(&gro->state, count, err) ||
        !ALLOCATE(gro->labels, count, err))
        return false;

    for (int atom = 0, expected = 0; atom < count; atom++) {
        const char *line = next_filled_line(&lines);
        if (!line || !*lines.rest)
            return fail_at(err, lines.place,
                           "the file ends before its %d atoms and the box; is it cut short?", count);
        int numbers = read_atom(gro, atom, line, lines.place, err);
        if (!numbers) return false;
        if (atom > 0 && numbers != expected)
            return fail_at(err, lines.place,
                           "only some atoms have velocities; give them for all or for none");
        expected = numbers;
    }
    return read_box(gro, &lines, err);
}

void gro_free(Gro *gro) {
    state_free(&gro->state);
    free(gro->labels);
    *gro = (Gro){};
}

/* Right-aligned. The number must fit. */
static char *put_field(char *field, int width, int decimals, double number) {
    char text[2 * NUMBER_ROOM], *end = text + sizeof text;
    memset(text, ' ', sizeof text);
    text_put_number(end, number, decimals);
    return mempcpy(field, end - width, (size_t)width);
}

/* Room for a sign, the digits and the point; 10 unless a number is unusually large. */
static int field_width(const State *state) {
    double largest = 0;
    for (int i = 0; i < state->atom_count; i++)
        for (int axis = 0; axis < 3; axis++) {
            double position = fabs(state->positions[i].at[axis]), speed = fabs(state->velocities[i].at[axis]);
            largest = MAX(largest, MAX(position, 10 * speed));
        }
    return 10 + (int)fmin(fmax(floor(log10(largest + 1)) - 2, 0), 10);
}

void gro_write(Bytes *text, const char *title, const System *system, const State *state) {
    bytes_printf(text, "%.*s\n%5d\n", (int)strcspn(title, "\r\n"), title, state->atom_count);
    char line[NUMBERS_START + 9 * WIDEST_FIELD];
    int width = field_width(state);
    for (int i = 0; i < state->atom_count; i++) {
        const Atom *atom = &system->atoms[i];
        char *at = put_field(line, LABEL_WIDTH, 0, atom->residue % 100000);
        size_t length = strlen(atom->name);
        memset(at, ' ', 2 * LABEL_WIDTH);
        memcpy(at, atom->residue_name, strnlen(atom->residue_name, LABEL_WIDTH));
        memcpy(at + 2 * LABEL_WIDTH - length, atom->name, length);
        at = put_field(at + 2 * LABEL_WIDTH, LABEL_WIDTH, 0, (i + 1) % 100000);
        for (int axis = 0; axis < 3; axis++) at = put_field(at, width, 5, state->positions[i].at[axis]);
        for (int axis = 0; axis < 3; axis++) at = put_field(at, width, 6, state->velocities[i].at[axis]);
        *at++ = '\n';
        bytes_append(text, line, (size_t)(at - line));
    }

    const Box *box = &state->box;
    const double numbers[] = {box->a.x, box->b.y, box->c.z, 0, 0, box->b.x, 0, box->c.x, box->c.y};
    int count = box_is_skewed(box) ? 9 : 3;
    char *at = line;
    for (int k = 0; k < count; k++) at = put_field(at, fabs(numbers[k]) < 99 ? 11 : 16, 6, numbers[k]);
    *at++ = '\n';
    bytes_append(text, line, (size_t)(at - line));
}
