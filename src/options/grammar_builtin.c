/* The built-in grammars, as a user would write them. */
#include <string.h>

#include "options/grammar_file.h"

/* clang-format off */
#define COMMON_NAMES "names = host, ident, user, time, request, status, bytes"
#define COMMON_TYPES \
    "types = host=string, ident=string, user=string, time=timestamp_tz, request=string, " \
    "status=int16, bytes=int64"

/* The first three fields have no quoting, so a user may be named [x]. Backslashes stay, since
 * dropping them would turn \x22 into x22. */
#define COMMON_RULES \
    "null-values = -\n" \
    "timestamp-format = %d/%b/%Y:%H:%M:%S %z\n" \
    "\n" \
    "state host\n" \
    "    space  field -> ident\n" \
    "    other  keep\n" \
    "state ident\n" \
    "    space  field -> user\n" \
    "    other  keep\n" \
    "state user\n" \
    "    space  field -> before_time\n" \
    "    other  keep\n" \
    "state before_time\n" \
    "    '['    drop -> time\n" \
    "state time\n" \
    "    ']'    drop -> closed\n" \
    "    other  keep\n" \
    "\n" \
    "state next\n" \
    "    '\"'    drop -> quoted\n" \
    "    space  invalid\n" \
    "    other  keep -> bare\n" \
    "state bare\n" \
    "    space  field -> next\n" \
    "    eol    record\n" \
    "    other  keep\n" \
    "state quoted\n" \
    "    '\"'    drop -> closed\n" \
    "    '\\'    keep -> escaped\n" \
    "    other  keep\n" \
    "state escaped\n" \
    "    other  keep -> quoted\n" \
    "state closed\n" \
    "    space  field -> next\n" \
    "    eol    record\n"

static const char common_log[] = COMMON_NAMES "\n" COMMON_TYPES "\n" COMMON_RULES;

static const char combined_log[] =
    COMMON_NAMES ", referer, user_agent\n"
    COMMON_TYPES ", referer=string, user_agent=string\n"
    COMMON_RULES;

/* time-taken is in seconds by the W3C's draft, and in whole milliseconds from IIS. */
static const char w3c_log[] =
    "types = date=date, time=time, time-taken=float64, bytes=int64, sc-bytes=int64, "
    "cs-bytes=int64, sc-status=int16, sc-substatus=int32, sc-win32-status=int64, s-port=int32, "
    "c-port=int32, c-ip=string, s-ip=string, s-sitename=string, s-computername=string, "
    "cs-username=string, cs-method=string, cs-uri=string, cs-uri-stem=string, "
    "cs-uri-query=string, cs-version=string, cs-host=string, cs(Host)=string, "
    "cs(User-Agent)=string, cs(Referer)=string, cs(Cookie)=string\n"
    "comment = #\n"
    "names-line = #Fields:\n"
    "null-values = -\n"
    "\n"
    "class blank  space tab\n"
    "\n"
    "state next\n"
    "    blank  drop\n"
    "    '\"'    drop -> quoted\n"
    "    eol    record\n"
    "    other  keep -> bare\n"
    "state bare\n"
    "    blank  field -> next\n"
    "    eol    record\n"
    "    other  keep\n"
    "state quoted\n"
    "    '\"'    drop -> closed\n"
    "    other  keep\n"
    "state closed\n"
    "    '\"'    keep -> quoted\n"
    "    blank  field -> next\n"
    "    eol    record\n";
/* clang-format on */

const char *csvjet_builtin_grammar(const char *name)
{
    return strcmp(name, "common-log") == 0     ? common_log
           : strcmp(name, "combined-log") == 0 ? combined_log
           : strcmp(name, "w3c-log") == 0      ? w3c_log
                                               : NULL;
}
