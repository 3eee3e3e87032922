/* What a reader keeps for csvjet_reader_profile. */
#ifndef CSVJET_API_PROFILE_H
#define CSVJET_API_PROFILE_H

struct profiler;

/* NULL is ignored. */
void csvjet_profiler_free(struct profiler *profiler);

#endif
