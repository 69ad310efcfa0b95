/* llama.cpp takes both a device's weights and its results from one buffer type, but they need opposites:
 *
 *   results   must be host memory, or ggml copies each one before the CPU backend may read it;
 *   weights   must not be, or the loader may read the file straight into them, and nothing gets packed.
 *
 * Results are allocated as a number of bytes and weights as a list of tensors. So the default type is host
 * memory, and hands lists of tensors over to the packed type. */
#define _DEFAULT_SOURCE
#include "backend.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

bool is_packable(const struct ggml_tensor *tensor) {
    return tensor->type == GGML_TYPE_Q4_0 && ggml_is_matrix(tensor) && ggml_is_contiguous(tensor) &&
           !tensor->view_src;
}

static size_t stored_size(ggml_backend_buffer_type_t type, const struct ggml_tensor *tensor) {
    (void)type;
    return is_packable(tensor) ? sb_q4_0_packed_size((size_t)tensor->ne[1], (size_t)tensor->ne[0])
                               : ggml_nbytes(tensor);
}

/* These callbacks cannot return an error, and going on would give wrong results. */
static void require_whole(const struct ggml_tensor *tensor, size_t size) {
    if (!is_packable(tensor) || size != ggml_nbytes(tensor))
        GGML_ABORT("samebits: %s is packed, and can only be read or written whole", tensor->name);
}

static void require_ok(const struct ggml_tensor *tensor, sb_status status) {
    if (status != SB_OK)
        GGML_ABORT("samebits: %s: %s", tensor->name, sb_status_string(status));
}

/* An adapter's tensors follow the weights that they adapt into the packed type, and stay as they are. */
static bool is_packed(const struct ggml_tensor *tensor) {
    return is_packable(tensor->view_src ? tensor->view_src : tensor);
}

static void set_tensor(ggml_backend_buffer_t buffer, struct ggml_tensor *tensor, const void *data,
                       size_t offset, size_t size) {
    (void)buffer;
    if (is_packed(tensor)) {
        require_whole(tensor, size);
        require_ok(tensor, sb_q4_0_pack(data, tensor->data, (size_t)tensor->ne[1], (size_t)tensor->ne[0]));
    } else {
        memcpy((char *)tensor->data + offset, data, size);
    }
}

static void get_tensor(ggml_backend_buffer_t buffer, const struct ggml_tensor *tensor, void *data,
                       size_t offset, size_t size) {
    (void)buffer;
    if (is_packed(tensor)) {
        require_whole(tensor, size);
        require_ok(tensor, sb_q4_0_unpack(tensor->data, data, (size_t)tensor->ne[1], (size_t)tensor->ne[0]));
    } else {
        memcpy(data, (const char *)tensor->data + offset, size);
    }
}

static void free_buffer(ggml_backend_buffer_t buffer) {
    free(buffer->context);
}

static void *buffer_base(ggml_backend_buffer_t buffer) {
    return buffer->context;
}

static void clear_buffer(ggml_backend_buffer_t buffer, uint8_t value) {
    memset(buffer->context, value, buffer->size);
}

static ggml_backend_buffer_t new_packed_buffer(ggml_backend_buffer_type_t type, size_t size) {
    static const struct ggml_backend_buffer_i methods = {.free_buffer = free_buffer,
                                                         .get_base = buffer_base,
                                                         .set_tensor = set_tensor,
                                                         .get_tensor = get_tensor,
                                                         .clear = clear_buffer};
    void *memory = aligned_alloc(HUGE_PAGE, GGML_PAD(size, HUGE_PAGE));
    if (!memory)
        return NULL;
    /* Each token reads all of it. This is only advice, so failure is no error. */
    madvise(memory, GGML_PAD(size, HUGE_PAGE), MADV_HUGEPAGE);
    return ggml_backend_buffer_init(type, methods, memory, size);
}

static ggml_backend_buffer_t new_result_buffer(ggml_backend_buffer_type_t type, size_t size) {
    (void)type;
    return ggml_backend_buft_alloc_buffer(ggml_backend_cpu_buffer_type(), size);
}

static ggml_backend_buffer_t new_weight_buffer(ggml_backend_buffer_type_t type, struct ggml_tensor **tensors,
                                               int n_tensors) {
    (void)type;
    return ggml_backend_buft_alloc_buffer_n(&packed_buffer_type, tensors, n_tensors);
}

static const char *type_name(ggml_backend_buffer_type_t type) {
    return type == &packed_buffer_type ? BACKEND_NAME "_packed" : BACKEND_NAME;
}

static size_t alignment(ggml_backend_buffer_type_t type) {
    (void)type;
    return ggml_backend_buft_get_alignment(ggml_backend_cpu_buffer_type());
}

static size_t packed_alignment(ggml_backend_buffer_type_t type) {
    (void)type;
    return CACHE_LINE;
}

static bool is_host(ggml_backend_buffer_type_t type) {
    return type == &default_buffer_type;
}

struct ggml_backend_buffer_type default_buffer_type = {
    .iface = {.get_name = type_name,
              .alloc_buffer = new_result_buffer,
              .alloc_buffer_n = new_weight_buffer,
              .get_alignment = alignment,
              .is_host = is_host},
    .device = &device,
};

struct ggml_backend_buffer_type packed_buffer_type = {
    .iface = {.get_name = type_name,
              .alloc_buffer = new_packed_buffer,
              .get_alignment = packed_alignment,
              .get_alloc_size = stored_size,
              .is_host = is_host},
    .device = &device,
};
