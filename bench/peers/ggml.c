#include "bench/peers/ggml.h"

#include "tools/cli.h"
#include "tools/random.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static void *library;

ggml_peer_fn *ggml_peer_function(const char *name) {
    if (!library)
        return NULL;
    void *symbol = dlsym(library, name);
    if (!symbol)
        cli_fail("--ggml: this ggml has no %s", name);
    ggml_peer_fn *function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

void ggml_peer_load(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/libggml-cpu.so", folder);
    library = dlopen(path, RTLD_NOW);
    if (!library)
        cli_fail("--ggml: %s", dlerror());
    ggml_peer_function("ggml_cpu_init")();
}

const char *ggml_peer_isa(void) {
    static const char *const queries[] = {"ggml_cpu_has_avx512", "ggml_cpu_has_avx2", "ggml_cpu_has_sve",
                                          "ggml_cpu_has_neon"};
    if (!library)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        if (((int (*)(void))ggml_peer_function(queries[i]))())
            return queries[i] + strlen("ggml_cpu_has_");
    return "no SIMD";
}
