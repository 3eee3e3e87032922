/* The bad records as JSON Lines. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reader/report.h"
#include "values/utf8.h"

/* Returns whether the text was valid UTF-8; each byte that is not becomes U+FFFD. */
static bool add_json_string(struct text *out, const char *key, const char *string, size_t size)
{
    const uint8_t *at = (const uint8_t *)string, *end = at + size, *plain = at;
    bool is_valid = true;
    csvjet_text_printf(out, "%s\"", key);
    while (at < end) {
        size_t printable = csvjet_printable_size((const char *)at, (size_t)(end - at));
        if (printable && *at != '"' && *at != '\\') {
            at += printable;
            continue;
        }
        size_t character = character_size((struct cursor){at, end});
        csvjet_text_append(out, plain, (size_t)(at - plain));
        if (printable || is_line_end(*at) || *at == '\t')
            csvjet_text_printf(out, "\\%c",
                               *at == '\n'   ? 'n'
                               : *at == '\r' ? 'r'
                               : *at == '\t' ? 't'
                                             : *at);
        else /* the last byte of a control character is its code point */
            csvjet_text_printf(out, "\\u%04x", character ? at[character - 1] : 0xfffd);
        is_valid &= character != 0;
        plain = at += MAX(character, 1);
    }
    csvjet_text_append(out, plain, (size_t)(at - plain));
    csvjet_text_add(out, "\"");
    return is_valid;
}

static void add_json_line(struct text *out, const struct reject *reject)
{
    add_json_string(out, "{\"file\":", reject->file, strlen(reject->file));
    csvjet_text_printf(out, ",\"line\":%" PRIu64 ",\"last_line\":%" PRIu64, reject->line,
                       reject->last_line);
    if (reject->column)
        add_json_string(out, ",\"column\":", reject->column, strlen(reject->column));
    else
        csvjet_text_add(out, ",\"column\":null");
    add_json_string(out, ",\"reason\":", reject->reason, strlen(reject->reason));
    if (!add_json_string(out, ",\"raw\":", reject->raw, reject->raw_size)) {
        csvjet_text_add(out, ",\"raw_hex\":\"");
        for (size_t i = 0; i < reject->raw_size; i++)
            csvjet_text_printf(out, "%02x", (uint8_t)reject->raw[i]);
        csvjet_text_add(out, "\"");
    }
    csvjet_text_add(out, reject->kept ? ",\"kept\":true}\n" : ",\"kept\":false}\n");
}

static int write_lines(const csvjet_report *report, int fd, const char *path, csvjet_error *error)
{
    struct reject_cursor cursor = {.report = report};
    struct reject reject;
    struct text lines = {0};
    int status;
    do {
        status = csvjet_next_reject(&cursor, &reject, error);
        if (!status && reject.raw)
            add_json_line(&lines, &reject);
        if (!status && (!reject.raw || lines.size >= 64 << 10)) {
            int number = lines.failed ? ENOMEM : csvjet_write_all(fd, lines.data, lines.size);
            status = number ? fail_errno(error, path, "write", number) : 0;
            lines.size = 0;
        }
    } while (!status && reject.raw);
    csvjet_text_free(&lines);
    csvjet_reject_cursor_free(&cursor);
    if (close(fd) != 0 && !status)
        status = fail_errno(error, path, "write", errno);
    return status;
}

static int replace_file(const csvjet_report *report, const char *path, csvjet_error *error)
{
    static atomic_uint attempts;
    struct text temporary = {0};
    int fd = -1;
    do {
        temporary.size = 0;
        csvjet_text_printf(&temporary, "%s.%ld-%u.partial", path, (long)getpid(),
                           atomic_fetch_add(&attempts, 1));
        errno = ENOMEM;
        if (!temporary.failed)
            fd = open(temporary.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (fd < 0 && errno == EEXIST);
    int status =
        fd < 0 ? fail_errno(error, path, "create", errno) : write_lines(report, fd, path, error);
    if (!status && rename(temporary.data, path) != 0)
        status = fail_errno(error, path, "create", errno);
    if (status && fd >= 0)
        unlink(temporary.data);
    csvjet_text_free(&temporary);
    return status;
}

int csvjet_write_rejects(const csvjet_report *report, const char *path, csvjet_error *error)
{
    /* Devices, pipes and the links to them, such as /dev/stderr, must not be replaced. */
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        return replace_file(report, path, error);
    char *target =
        S_ISLNK(status.st_mode) && strncmp(path, "/dev/", 5) != 0 ? realpath(path, NULL) : NULL;
    int result;
    if (target && stat(target, &status) == 0 && S_ISREG(status.st_mode)) {
        result = replace_file(report, target, error);
    } else {
        int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
        result =
            fd < 0 ? fail_errno(error, path, "open", errno) : write_lines(report, fd, path, error);
    }
    free(target);
    return result;
}
