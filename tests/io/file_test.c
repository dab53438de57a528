#include "io/file.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static size_t count_files(void) {
    DIR *folder = opendir(scratch_folder());
    cr_assert(folder);
    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count - 2; /* . and .. */
}

static void expect_unreadable(const char *path, uint64_t limit, const char *cause) {
    file_bytes bytes;
    brume_error error;
    cr_assert_neq(file_read(path, limit, &bytes, &error), BRUME_OK);
    cr_expect(strstr(error.message, path) && strstr(error.message, cause), "%s", error.message);
}

Test(file, reading_names_the_file_and_the_cause) {
    expect_unreadable(scratch_path("absent"), 100, "No such file");
    expect_unreadable(scratch_folder(), 100, "folder");
    expect_unreadable("/dev/zero", 100, "device");
    expect_unreadable(scratch_text("five", "12345"), 4, "limit");
}

Test(file, a_pipe_is_read_to_its_end) {
    int ends[2];
    char path[32];
    cr_assert(pipe(ends) == 0 && write(ends[1], "piped", 5) == 5 && close(ends[1]) == 0);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    cr_expect_str_eq(scratch_read(path, NULL), "piped");
}

Test(file, paths_split_and_join) {
    static const char *const cases[][3] = {{"a/b.gltf", "c.png", "a/c.png"},
                                           {"b.gltf", "c.png", "c.png"},
                                           {"/b", "c", "/c"},
                                           {"a/b", "/c", "/c"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *folder = path_folder(cases[i][0]), *joined = path_join(folder, cases[i][1]);
        cr_expect_str_eq(joined, cases[i][2]);
        free(folder);
        free(joined);
    }
    cr_expect(path_has_extension("a b/Ü.JPeG", ".jpg .jpeg"));
    cr_expect_not(path_has_extension("a.jpg/b", ".jpg") || path_has_extension("a.jp", ".jpg") ||
                  path_has_extension("a.jpgx", ".jpg"));
}

Test(file, writing_follows_links_and_keeps_permissions) {
    const char *link = scratch_path("link"), *target = scratch_path("target");
    cr_assert_eq(symlink("target", link), 0);
    cr_assert_eq(brume_file_write(link, "first", 5, NULL), BRUME_OK);
    cr_assert_eq(chmod(target, 0640), 0);
    cr_assert_eq(brume_file_write(link, "new", 3, NULL), BRUME_OK);
    struct stat status;
    cr_expect(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
    cr_expect(stat(target, &status) == 0 && (status.st_mode & 0777) == 0640);
    cr_expect_str_eq(scratch_read("target", NULL), "new");
    cr_expect_eq(count_files(), 2);
}

Test(file, a_pipe_is_written_to_and_not_replaced) {
    const char *path = scratch_path("pipe");
    cr_assert_eq(mkfifo(path, 0600), 0);
    const int reader = open(path, O_RDONLY | O_NONBLOCK);
    char got[8] = "";
    cr_assert_eq(brume_file_write(path, "flow", 4, NULL), BRUME_OK);
    cr_expect(read(reader, got, sizeof got) == 4 && strcmp(got, "flow") == 0);
}

Test(file, standard_output_is_appended_to_where_it_is_a_file) {
    cr_assert_eq(dup2(open(scratch_text("log", "old "), O_WRONLY | O_APPEND), STDOUT_FILENO), STDOUT_FILENO);
    cr_assert_eq(brume_file_write("/dev/stdout", "new", 3, NULL), BRUME_OK);
    cr_expect_str_eq(scratch_read("log", NULL), "old new");
}

/* A limit on file size stands in for a full disk, or kills the writer half way. */
static int write_past_limit(const char *path, void (*on_limit)(int)) {
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, on_limit);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
        _exit((int)brume_file_write(path, "longer than four", 16, NULL));
    }
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return status;
}

Test(file, a_full_disk_leaves_the_old_file_and_nothing_else) {
    cr_expect_eq(write_past_limit(scratch_text("old", "old"), SIG_IGN), BRUME_ERROR_IO << 8);
    cr_expect_eq(write_past_limit(scratch_path("new"), SIG_IGN), BRUME_ERROR_IO << 8);
    cr_expect_str_eq(scratch_read("old", NULL), "old");
    cr_expect_eq(count_files(), 1);
}

Test(file, a_kill_leaves_the_old_file_and_no_part_of_a_new_one) {
    cr_expect(WIFSIGNALED(write_past_limit(scratch_text("old", "old"), SIG_DFL)));
    cr_expect(WIFSIGNALED(write_past_limit(scratch_path("new"), SIG_DFL)));
    cr_expect_str_eq(scratch_read("old", NULL), "old");
    cr_expect_not(scratch_exists("new"));
}

Test(file, a_check_foresees_what_writing_would_meet) {
    brume_error error;
    char *in_absent_folder = path_join(scratch_folder(), "absent/a.png");
    cr_expect_eq(brume_file_check(in_absent_folder, &error), BRUME_ERROR_IO);
    cr_expect(strstr(error.message, "absent does not exist"), "%s", error.message);
    free(in_absent_folder);
    cr_expect_eq(brume_file_check(scratch_folder(), NULL), BRUME_ERROR_IO);
    cr_expect_eq(brume_file_check(scratch_path("a.png"), NULL), BRUME_OK);
    cr_expect_eq(count_files(), 0);
}
