#include "benchmarks/harness/plan.h"

#include "benchmarks/harness/families.h"
#include "benchmarks/harness/support.h"

#include <getopt.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

static void print_help(const plan *defaults)
{
    printf("Usage: ./dev bench NAME [OPTION...] [FOLDER...]\n\n"
           "A folder holds catalog.csv and demands.csv, or folders that do.\n"
           "Without one, the catalogues are generated.\n\n"
           "  --only A,B       these catalogues\n"
           "  --solvers A,B    of rbc, glpk, glpk-pc, glpk-cuts, cbc, highs, scip and scip-exact\n"
           "                   (default: %s)\n"
           "  --mechanisms A,B those to switch off in turn, in `ablation` (default: all)\n"
           "  --idle A,B       components that may idle, as patterns (default: %s)\n"
           "  --fixed A,B      resources that do not scale, where any match (default: %s)\n"
           "  --divisible N    make every Nth component divisible\n"
           "  --baseline FILE  also this librbc.so, such as an earlier release's\n"
           "  --demands N      the first N of each catalogue (default %d)\n"
           "  --limit SECONDS  for each demand (default %g)\n"
           "  --seed N         for whatever is generated (default 1)\n"
           "  --cpu            measure processor time, for a busy machine\n"
           "  --each           print each demand's times, statuses and costs\n"
           "  --record FILE    write the same as CSV\n"
           "  --replay FILE    take the solvers that are left out from such a file\n",
           defaults->solvers ? defaults->solvers : "all", defaults->idle ? defaults->idle : "none",
           defaults->fixed ? defaults->fixed : "none", defaults->demands, defaults->limit);
}

bool is_listed(const char *list, const char *name)
{
    if (!list)
        return true;
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return true;
    }
    return false;
}

static double number_from(const char *text, double least)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= 1e9))
        die("'%s' is no number from %g to 1e9", text, least);
    return value;
}

static void find_folders(plan *p, int count, const char *const *roots)
{
    glob_t found = {0};
    for (int k = 0; k < count; k++) {
        size_t before = found.gl_pathc;
        glob(format_text("%s/{,*/}catalog.csv", roots[k]), GLOB_BRACE | (before ? GLOB_APPEND : 0),
             NULL, &found);
        if (found.gl_pathc == before)
            die("%s holds no catalog.csv", roots[k]);
    }
    const char **folder = p->folders = allocate(found.gl_pathc + 1, sizeof *p->folders);
    for (size_t k = 0; k < found.gl_pathc; k++) {
        char *path = found.gl_pathv[k];
        for (char *end = strrchr(path, '/'); end >= path && *end == '/'; end--)
            *end = '\0';
        if (is_listed(p->only, basename(path)))
            *folder++ = format_text("%s", path);
    }
    globfree(&found);
    if (!p->folders[0])
        die("no catalogue is named in '%s'", p->only);
}

static void take_option(plan *p, int option)
{
    switch (option) {
    case 'o':
        p->only = optarg;
        break;
    case 's':
        p->solvers = optarg;
        break;
    case 'm':
        p->mechanisms = optarg;
        break;
    case 'i':
        p->idle = optarg;
        break;
    case 'f':
        p->fixed = optarg;
        break;
    case 'D':
        p->divisible = (int)number_from(optarg, 1);
        break;
    case 'b':
        p->baseline = optarg;
        break;
    case 'd':
        p->demands = (int)number_from(optarg, 1);
        break;
    case 'l':
        p->limit = number_from(optarg, 0.001);
        break;
    case 'S':
        p->seed = (uint64_t)number_from(optarg, 0);
        break;
    case 'c':
        p->cpu = true;
        break;
    case 'e':
        p->each = true;
        break;
    case 'r':
        p->record = open_file(optarg, "w");
        fputs("catalog,demand,solver,status,cost,seconds\n", p->record);
        break;
    case 'R':
        p->replay = optarg;
        break;
    default:
        print_help(p);
        exit(option == 'h' ? EXIT_SUCCESS : EXIT_FAILURE);
    }
}

plan read_plan(int argc, char **argv, plan defaults)
{
    static const struct option options[] = {{"only", required_argument, NULL, 'o'},
                                            {"solvers", required_argument, NULL, 's'},
                                            {"mechanisms", required_argument, NULL, 'm'},
                                            {"idle", required_argument, NULL, 'i'},
                                            {"fixed", required_argument, NULL, 'f'},
                                            {"divisible", required_argument, NULL, 'D'},
                                            {"baseline", required_argument, NULL, 'b'},
                                            {"demands", required_argument, NULL, 'd'},
                                            {"limit", required_argument, NULL, 'l'},
                                            {"seed", required_argument, NULL, 'S'},
                                            {"cpu", no_argument, NULL, 'c'},
                                            {"each", no_argument, NULL, 'e'},
                                            {"record", required_argument, NULL, 'r'},
                                            {"replay", required_argument, NULL, 'R'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    plan p = defaults;
    p.seed = 1;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;)
        take_option(&p, option);
    if (p.idle ? p.baseline != NULL : p.fixed != NULL)
        die("--fixed needs --idle, which does not go with --baseline");
    if (p.divisible > 0 && p.baseline)
        die("--divisible does not go with --baseline");
    if (optind < argc) {
        find_folders(&p, argc - optind, (const char *const *)argv + optind);
    } else {
        const char *generated = scratch_path("generated");
        write_families(generated, p.seed);
        find_folders(&p, 1, &generated);
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    return p;
}
