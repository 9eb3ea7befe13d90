#include "bench/contestants/guest.h"

#include "bench/base/locate.h"
#include "bench/contestants/command.h"
#include "bench/contestants/plugin.h"
#include "bench/contestants/worker.h"
#include "bench/os/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *guest_name(const struct guest *guest) {
    return guest->name ? guest->name : guest->source;
}

bool guest_is_plugin_path(const char *path) {
    return plugin_form_of(path) != PLUGIN_NONE;
}

bool guest_prepare(const struct guest *guest, struct prepared_guest *prepared, struct buffer *notes,
                   struct failure *failure) {
    *prepared = (struct prepared_guest){.guest = *guest};
    if (guest->kind == GUEST_COMMAND) {
        return true;
    }
    char absolute[PATH_MAX];
    if (!realpath(guest->source, absolute) || access(absolute, R_OK) != 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "cannot read the plugin %s: %s", guest->source,
                         strerror(errno));
    }
    enum plugin_form form = plugin_form_of(guest->source);
    if (form == PLUGIN_NONE) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s is not a plugin, which ends in .c, .cpp or .so; run a program with "
                         "--cmd",
                         guest->source);
    }
    if (form == PLUGIN_LIBRARY) {
        buffer_puts(&prepared->library, absolute);
        return buffer_check(&prepared->library, failure);
    }
    if (!folder_create_scratch(&prepared->scratch, failure)) {
        return false;
    }
    buffer_printf(&prepared->library, "%s/plugin.so", prepared->scratch.data);
    return buffer_check(&prepared->library, failure) &&
           plugin_compile(guest->source, prepared->library.data, notes, failure);
}

bool guest_contestant(const struct prepared_guest *prepared, struct contestant **contestant,
                      struct failure *failure) {
    if (prepared->guest.kind == GUEST_COMMAND) {
        return command_contestant(prepared->guest.source, contestant, failure);
    }
    return worker_create(&(struct worker_options){.plugin = prepared->library.data,
                                                  .source = prepared->guest.source},
                         contestant, failure);
}

void guest_release(struct prepared_guest *prepared) {
    if (prepared->scratch.data) {
        folder_remove(prepared->scratch.data);
    }
    buffer_free(&prepared->scratch);
    buffer_free(&prepared->library);
}

bool peer_locate(struct buffer *path, struct failure *failure) {
    return locate_module("kernelrace-opencv.so", path, &(struct failure){0}) ||
           fail_with(failure, OUTCOME_CANNOT,
                     "--peers: this bench was built without OpenCV. Install it (on Debian and "
                     "Ubuntu: apt install libopencv-imgproc-dev) and build again");
}
