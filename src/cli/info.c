#include "cli/commands.h"
#include "cli/options.h"
#include "cli/report.h"

#include <stdio.h>

int info_command(int argc, char **argv) {
    const command_syntax syntax = {.usage = "", .about = "Lists the instruction sets of this CPU."};
    const int status = parse_command_line(argc, argv, &syntax, NULL);
    if (status != KEEP_GOING)
        return status;
    for (brume_isa isa = BRUME_ISA_PORTABLE; brume_isa_name(isa); isa++)
        if (brume_isa_available(isa))
            puts(brume_isa_name(isa));
    return EXIT_OK;
}
