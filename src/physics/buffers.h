/* How far past the cut-off the pair lists reach, and how long they last.
 *
 * A pair that starts outside a list and comes within the cut-off is missed. If each coordinate of each atom
 * moves by a Gaussian of width sigma, the energy that such pairs leave out has a closed form (Pall and Hess
 * 2013), and a buffer is chosen to keep its rate within the drift tolerance. The estimate errs on the safe
 * side: it takes the unswitched LJ force, and gives all atoms the sigma of the fastest kind. A pair that
 * got as far as the repulsive core would leave out any amount, so that must all but never happen.
 *
 * Sigma is measured, not assumed. The device watches the largest displacement, which among N atoms is a known
 * multiple of sigma, and calls for a prune or a search when that passes the list's `travel`. */
#ifndef FROGLET_PHYSICS_BUFFERS_H
#define FROGLET_PHYSICS_BUFFERS_H

#include "physics/mesh_plan.h"

/* How far the atoms moved in some steps. */
typedef struct {
    double steps;
    double sigma; /* from the fourth moment, in which the fast atoms count most */
    double farthest;
} Motion;

/* What a device and an input ask of the lists. */
typedef struct {
    PairListSettings settings;
    double cutoff, dt, tolerance;
    double force, stiffness; /* of a typical pair at the cut-off, and its slope */
    double gap;              /* from the cut-off to the repulsive core */
    double extreme;          /* the largest displacement to expect, in sigmas */
    bool background;         /* lists are a lifetime old when they come into use */
    int lifetime;            /* the one to aim for */
    double prune_cost;       /* over that of the forces */
} BufferRules;

typedef struct {
    double buffer, travel; /* either may be infinite */
    int interval;          /* 0: whenever an atom has travelled that far */
} InnerPlan;

typedef struct {
    double buffer, travel;
    int lifetime;
} OuterPlan;

/* Fills in all but the last three, which are the device's. */
BufferRules buffer_rules(const System *system, const Method *method, const MeshPlan *plan, double dt);

/* `motion` is that of one step. */
InnerPlan plan_inner_list(const BufferRules *rules, Motion motion, double density);

/* The list comes into use `wait` steps after its search, or if that is AUTOMATIC serves two lifetimes from
 * now. No atom may travel further than `room`. */
OuterPlan plan_outer_list(const BufferRules *rules, Motion motion, double density, int wait, double room);

#endif
