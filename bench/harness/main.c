/* samebits-bench: its options, and the walk over the registry. */
#include "bench/harness/state.h"
#include "bench/peers/ggml.h"

#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: samebits-bench [OPTION]...\n"
    "Time the public calls on one core, beside their peers and what memory allows.\n"
    "\n"
    "  --kernel PATTERNS  only these kernels, such as 'f16_to_f32,q4_0_*'\n"
    "  --case PATTERNS    only these cases, chosen from all that --sweep has\n"
    "  --tier NAMES       these tiers, or 'all'; the default is each kernel's best\n"
    "  --size SIZES       elements, each with an optional offset in bytes from a cache line,\n"
    "                     such as '1000,4Ki,4Ki+16,64Mi'\n"
    "  --data KIND        typical, zeros or subnormals\n"
    "  --read-back        read the output after each call, and time both kinds of store\n"
    "  --ggml FOLDER      time the libggml-cpu.so in this folder as a peer\n"
    "  --quick            the headline cases in cache (seconds)\n"
    "  --sweep            every case, from 1 element to 256 Mi (most of an hour)\n"
    "  --json             print the results as JSON, and progress to stderr\n"
    "  --list             name the kernels\n"
    "\n"
    "Exit status: 0, or 1 if an output differs from the reference, or 2 for a usage error.\n";

static const char quick_sizes[] = "4Ki";
static const char default_sizes[] = "32,1001,4Ki,4Ki+16,64Ki,64Ki+16,64Mi";
static const char sweep_sizes[] =
    "1,7,32,100,256,257+1,1001+16,4Ki,4Ki+16,4099+1,16Ki,64Ki,64Ki+16,65537+1,1Mi,"
    "4Mi+16,16Mi,64Mi+16,256Mi";

static const struct {
    const char *name;
    void (*rows)(bench *b);
    sb_tier_set (*usable)(sb_tier_set tiers);
} kernels[] = {
#define SB_KERNEL(name, ...) {#name, bench_##name, sb_##name##_usable},
#include "kernels/registry.def"
#undef SB_KERNEL
};

static void parse_sizes(const char *list, bench_options *options) {
    char *const copy = cli_require(strdup(list), strlen(list));
    options->size_count = 0;
    for (char *rest = copy; rest;) {
        char *offset = strsep(&rest, ",");
        const uint64_t n = cli_count("--size", strsep(&offset, "+"));
        const uint64_t offset_bytes = offset ? cli_count("--size", offset) : 0;
        if (n == 0 || n > SIZE_MAX / 1024 || offset_bytes >= 64 || options->size_count == MAX_SIZES)
            cli_fail("--size: give up to %d sizes that fit in memory, from 1 element, with offsets below 64",
                     MAX_SIZES);
        const bench_level level = n == 4 << 10    ? BENCH_L1
                                  : n == 64 << 10 ? BENCH_L2
                                  : n == 64 << 20 ? BENCH_MEMORY
                                                  : BENCH_OTHER;
        options->sizes[options->size_count++] = (bench_size){(size_t)n, (size_t)offset_bytes, level};
    }
    free(copy);
}

static data_kind parse_data(const char *name) {
    for (size_t kind = 0; kind < COUNT_OF(data_names); kind++)
        if (strcmp(name, data_names[kind]) == 0)
            return (data_kind)kind;
    cli_fail("--data: '%s' is not typical, zeros or subnormals", name);
}

static void parse(int argc, char **argv, bench_options *o) {
    static const struct option options[] = {
        {"kernel", required_argument, NULL, 'k'},
        {"case", required_argument, NULL, 'c'},
        {"tier", required_argument, NULL, 't'},
        {"size", required_argument, NULL, 's'},
        {"data", required_argument, NULL, 'd'},
        {"read-back", no_argument, NULL, 'r'},
        {"ggml", required_argument, NULL, 'g'},
        {"quick", no_argument, NULL, 'q'},
        {"sweep", no_argument, NULL, 'w'},
        {"json", no_argument, NULL, 'j'},
        {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'k':
            cli_require_kernels(optarg);
            o->kernels = optarg;
            break;
        case 'c':
            o->cases = optarg;
            break;
        case 't':
            o->tiers = cli_tiers(optarg);
            break;
        case 's':
            parse_sizes(optarg, o);
            o->sizes_given = true;
            break;
        case 'd':
            o->data = parse_data(optarg);
            break;
        case 'r':
            o->read_back = true;
            break;
        case 'g':
            ggml_peer_load(optarg);
            break;
        case 'q':
            o->quick = true;
            break;
        case 'w':
            o->sweep = true;
            break;
        case 'j':
            o->json = true;
            break;
        case 'l':
            for (size_t k = 0; k < COUNT_OF(kernels); k++)
                puts(kernels[k].name);
            exit(EXIT_SUCCESS);
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            cli_fail("try --help");
        }
    }
    if (optind < argc)
        cli_fail("unexpected argument '%s'; try --help", argv[optind]);
    if (!o->sizes_given)
        parse_sizes(o->sweep ? sweep_sizes : o->quick ? quick_sizes : default_sizes, o);
}

/* To choose the core, start the program under taskset. */
static void stay_on_this_core(void) {
#ifdef __linux__
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(sched_getcpu(), &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0)
        perror("samebits-bench: timing without a fixed core");
#endif
}

int main(int argc, char **argv) {
    cli_start("samebits-bench");
    bench b = {0};
    parse(argc, argv, &b.options);
    stay_on_this_core();

    report_begin(&b);
    for (size_t k = 0; k < COUNT_OF(kernels); k++) {
        if (!cli_matches(b.options.kernels, kernels[k].name))
            continue;
        b.kernel = kernels[k].name;
        b.kernel_tiers = kernels[k].usable(bench_tiers_up_to(&b, sb_tiers(), sb_best_tier(sb_tiers())));
        kernels[k].rows(&b);
    }
    release_allocations(&b);
    report_end(&b);
    if (b.rows == 0)
        cli_fail("no row matches --kernel, --case and --size; products and tiles have fixed sizes");
    return b.wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
