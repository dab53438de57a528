/* The subcommands. Each gets the arguments from its own name on, and returns the exit status. */
#pragma once

int render_command(int argc, char **argv);
int fog_command(int argc, char **argv);
int compare_command(int argc, char **argv);
int bake_command(int argc, char **argv);
int info_command(int argc, char **argv);
int bench_command(int argc, char **argv);
