/* PoCL, the CPU's driver, is set up through the environment, which it reads when first asked for devices. */
#ifndef FROGLET_DEVICE_POCL_H
#define FROGLET_DEVICE_POCL_H

/* Without `insist`, a count that the user gave PoCL directly stands. */
void pocl_set_threads(int threads, bool insist);

/* Gives PoCL a sound cache: inside `folder`, or if that is empty or cannot be written, one that goes when the
 * process ends. A POCL_CACHE_DIR of the user's own stands. */
void pocl_cache_prepare(const char *folder);

#endif
