/* Turns a zip or tar archive into a source for each of its data files. */
#ifndef CSVJET_SOURCE_ARCHIVE_ARCHIVE_H
#define CSVJET_SOURCE_ARCHIVE_ARCHIVE_H

#include "source/source_list.h"

/* What an archive may use if it has to be unpacked. */
struct unpacking {

    size_t threads;
    uint64_t memory;
};

/* Fills an empty list with the members that the source's `pick` selects, or with its data files, in
 * byte order of their names. The source must be identified as an archive. It is moved out and
 * zeroed, and lasts until its last member is closed. */
int csvjet_open_archive(struct source_list *members, struct source *source,
                        const struct unpacking *unpacking, csvjet_error *error);

#endif
