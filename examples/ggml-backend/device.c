/* What ggml finds when it loads the library: one device, of the kind that works beside the CPU backend. */
#include "backend.h"

#include <string.h>

static const char *device_name(ggml_backend_dev_t dev) {
    (void)dev;
    return BACKEND_NAME;
}

static const char *device_description(ggml_backend_dev_t dev) {
    (void)dev;
    return sb_active_tier();
}

static void device_memory(ggml_backend_dev_t dev, size_t *free_bytes, size_t *total_bytes) {
    (void)dev;
    *free_bytes = *total_bytes = 0; /* none of its own */
}

static enum ggml_backend_dev_type device_type(ggml_backend_dev_t dev) {
    (void)dev;
    return GGML_BACKEND_DEVICE_TYPE_ACCEL;
}

static void device_props(ggml_backend_dev_t dev, struct ggml_backend_dev_props *props) {
    *props = (struct ggml_backend_dev_props){.name = device_name(dev),
                                             .description = device_description(dev),
                                             .type = device_type(dev),
                                             .caps = {.mmap_support = true}};
}

static ggml_backend_buffer_type_t device_buffer_type(ggml_backend_dev_t dev) {
    (void)dev;
    return &default_buffer_type;
}

static bool supports_op(ggml_backend_dev_t dev, const struct ggml_tensor *op) {
    (void)dev;
    /* The scheduler also asks about the weights themselves. */
    return op->op == GGML_OP_NONE ? op->buffer && op->buffer->buft == &packed_buffer_type
                                  : is_our_product(op);
}

static bool supports_buffer_type(ggml_backend_dev_t dev, ggml_backend_buffer_type_t type) {
    (void)dev;
    return type == &packed_buffer_type || ggml_backend_buft_is_host(type);
}

static const char *registry_name(ggml_backend_reg_t reg) {
    (void)reg;
    return BACKEND_NAME;
}

static size_t device_count(ggml_backend_reg_t reg) {
    (void)reg;
    return 1;
}

static ggml_backend_dev_t device_at(ggml_backend_reg_t reg, size_t index) {
    (void)reg, (void)index;
    return &device;
}

static void *find_function(ggml_backend_reg_t reg, const char *name) {
    (void)reg;
    if (strcmp(name, "ggml_backend_set_n_threads") == 0)
        return (void *)set_n_threads;
    return strcmp(name, COUNTERS_FUNCTION) == 0 ? (void *)read_counters : NULL;
}

static struct ggml_backend_reg registry = {
    .api_version = GGML_BACKEND_API_VERSION,
    .iface = {.get_name = registry_name,
              .get_device_count = device_count,
              .get_device = device_at,
              .get_proc_address = find_function},
};

struct ggml_backend_device device = {
    .iface = {.get_name = device_name,
              .get_description = device_description,
              .get_memory = device_memory,
              .get_type = device_type,
              .get_props = device_props,
              .init_backend = new_backend,
              .get_buffer_type = device_buffer_type,
              .supports_op = supports_op,
              .supports_buft = supports_buffer_type},
    .reg = &registry,
};

__attribute__((visibility("default"))) ggml_backend_reg_t ggml_backend_init(void);

ggml_backend_reg_t ggml_backend_init(void) {
    return &registry;
}
