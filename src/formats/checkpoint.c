#include "formats/checkpoint.h"

#include "model/system.h"

#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a checkpoint holds little-endian numbers");

static const char MAGIC[8] = {'f', 'r', 'o', 'g', 'l', 'e', 't', '\n'};
enum { CHECKPOINT_VERSION = 1 };

/* The start of the file. Every version keeps the first two fields, and the checksum at the end. */
typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t fingerprint, trajectory_format, atom_count;
    OutputMarks marks;
    uint64_t stages_size, engine_size;
    Box box;
} Header;

static_assert(sizeof(Header) == 136, "the header has no padding");

void checkpoint_write(Bytes *file, const Checkpoint *checkpoint) {
    const State *state = &checkpoint->state;
    Header header = {.version = CHECKPOINT_VERSION,
                     .fingerprint = checkpoint->fingerprint,
                     .trajectory_format = checkpoint->trajectory_format,
                     .atom_count = (uint32_t)state->atom_count,
                     .marks = checkpoint->marks,
                     .stages_size = checkpoint->stages.left,
                     .engine_size = checkpoint->engine.left,
                     .box = state->box};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    bytes_append(file, &header, sizeof header);
    bytes_append(file, state->positions, state->atom_count * sizeof(Vec3));
    bytes_append(file, state->velocities, state->atom_count * sizeof(Vec3));
    bytes_append(file, checkpoint->stages.at, checkpoint->stages.left);
    bytes_append(file, checkpoint->engine.at, checkpoint->engine.left);
    bytes_seal(file);
}

static bool sizes_agree(const Header *header, size_t left) {
    size_t state_size = 2 * sizeof(Vec3) * header->atom_count;
    return header->atom_count >= 1 && header->atom_count <= MAX_ATOMS && header->stages_size <= left &&
           header->engine_size <= left && state_size + header->stages_size + header->engine_size == left &&
           header->marks.energies_size >= 0 && header->marks.trajectory_size >= 0;
}

bool checkpoint_parse(Checkpoint *checkpoint, const char *path, const char *data, size_t size, Error *err) {
    *checkpoint = (Checkpoint){};
    Place place = {.file = path};
    const char *remedy = "put back a copy, or start again with --force";
    if (size < sizeof MAGIC || memcmp(data, MAGIC, sizeof MAGIC) != 0)
        return fail_at(err, place, "is damaged, or is not a froglet checkpoint; %s", remedy);
    ByteReader reader = {.at = data, .left = size};
    if (!bytes_unseal(data, &reader.left))
        return fail_at(err, place, "is damaged: its checksum is wrong; %s", remedy);

    Header header;
    bytes_take(&reader, &header, sizeof header);
    if (header.version > CHECKPOINT_VERSION)
        return fail_at(err, place, "has format %u, and this froglet reads up to %d; use a newer release",
                       header.version, CHECKPOINT_VERSION);
    if (!sizes_agree(&header, reader.left))
        return fail_at(err, place, "is damaged: its parts do not add up; %s", remedy);

    State *state = &checkpoint->state;
    if (!state_create(state, (int)header.atom_count, err)) return false;
    state->box = header.box;
    bytes_take(&reader, state->positions, state->atom_count * sizeof(Vec3));
    bytes_take(&reader, state->velocities, state->atom_count * sizeof(Vec3));
    checkpoint->fingerprint = header.fingerprint;
    checkpoint->trajectory_format = header.trajectory_format;
    checkpoint->marks = header.marks;
    checkpoint->stages = (ByteReader){.at = reader.at, .left = header.stages_size};
    checkpoint->engine = (ByteReader){.at = reader.at + header.stages_size, .left = header.engine_size};
    return true;
}
