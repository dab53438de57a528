#include "bench/rival.h"

#include "bench/capture.h"
#include "bench/measure.h"
#include "bench/peer.h"

#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define VENDOR_FILE "share/glvnd/egl_vendor.d/50_mesa.json"

static const char DRAW = 'd', SHOW = 's';

static void send_all(int socket, const void *bytes, size_t size) {
    if (send(socket, bytes, size, MSG_NOSIGNAL) != (ssize_t)size)
        errx(1, "the other process has gone");
}

static void receive_all(int socket, void *bytes, size_t size) {
    if (recv(socket, bytes, size, MSG_WAITALL) != (ssize_t)size)
        errx(1, "llvmpipe's process has gone");
}

static pid_t spawn(char **arguments, int input) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    pid_t process = 0;
    if (posix_spawnp(&process, arguments[0], &actions, NULL, arguments, environ) != 0)
        errx(1, "cannot start %s", arguments[0]);
    posix_spawn_file_actions_destroy(&actions);
    return process;
}

rival rival_start(const bench_options *options, contest which, const char *mesa) {
    char words[6][PATH_MAX + 64], self[PATH_MAX] = "";
    snprintf(words[0], sizeof words[0], "LD_LIBRARY_PATH=%s/lib", mesa ? mesa : "");
    snprintf(words[1], sizeof words[1], "__EGL_VENDOR_LIBRARY_FILENAMES=%s/" VENDOR_FILE, mesa ? mesa : "");
    snprintf(words[2], sizeof words[2], "--serve=%d", (int)which);
    snprintf(words[3], sizeof words[3], "--threads=%d", options->context.threads);
    snprintf(words[4], sizeof words[4], "--model=%s", options->model ? options->model : "");
    if (mesa && access(strchr(words[1], '=') + 1, R_OK) != 0)
        err(1, "%s/" VENDOR_FILE, mesa);
    int ends[2];
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        err(1, "cannot start llvmpipe's process");

    char env[] = "env", *arguments[] = {env, words[0], words[1], self, words[2], words[3], words[4], NULL};
    rival other = {.process = spawn(mesa ? arguments : arguments + 3, ends[1]), .socket = ends[0]};
    close(ends[1]);
    receive_all(other.socket, other.name, sizeof other.name);
    return other;
}

void rival_frame(void *state) {
    const rival *other = state;
    char done = 0;
    send_all(other->socket, &DRAW, 1);
    receive_all(other->socket, &done, 1);
}

void rival_picture(const rival *other, const brume_image *picture) {
    send_all(other->socket, &SHOW, 1);
    receive_all(other->socket, picture->pixels, (size_t)picture->stride * (size_t)picture->height);
}

void rival_stop(const rival *other) {
    close(other->socket);
    waitpid(other->process, NULL, 0);
}

void rival_serve(const bench_options *options, contest which) {
    capture_start();
    const peer gl =
        peer_open(workload_create(options, which), which == CONTEST_FOG ? 1 : options->context.threads);
    const peer_scene *scene = NULL;
    if (which == CONTEST_FOG)
        peer_fog_prepare(&gl);
    else if (which == CONTEST_SHAFTS)
        peer_shafts_prepare(&gl);
    else
        scene = peer_scene_create(&gl);

    rival self = {0};
    const char *version = strstr((const char *)glGetString(GL_VERSION), "Mesa");
    snprintf(self.name, sizeof self.name, "%s", version ? version : "llvmpipe");
    send_all(STDIN_FILENO, self.name, sizeof self.name);
    for (char request = 0; read(STDIN_FILENO, &request, 1) == 1;) {
        if (request == SHOW) {
            const brume_image picture = peer_picture(&gl);
            send_all(STDIN_FILENO, picture.pixels, (size_t)picture.stride * (size_t)picture.height);
            free(picture.pixels);
            continue;
        }
        if (scene)
            peer_scene_draw(scene);
        else
            glDrawArrays(GL_TRIANGLES, 0, 3);
        glFinish();
        send_all(STDIN_FILENO, &request, 1);
    }
}
