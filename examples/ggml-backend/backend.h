/* A ggml backend that runs the products of Q4_0 weights on samebits. */
#ifndef GGML_SAMEBITS_BACKEND_H
#define GGML_SAMEBITS_BACKEND_H

#include "counters.h"

#include <ggml-backend-impl.h>
#include <samebits.h>

/* This refuses other headers. ggml itself refuses to load the backend into a host of another version. */
#if GGML_BACKEND_API_VERSION != 3
#error "the samebits backend needs version 3 of ggml's backend interface, and these headers have another"
#endif

enum { CACHE_LINE = 64 };

/* device.c */
extern struct ggml_backend_device device;

/* buffers.c */
extern struct ggml_backend_buffer_type default_buffer_type, packed_buffer_type;
bool is_packable(const struct ggml_tensor *tensor);

/* products.c */
bool is_our_product(const struct ggml_tensor *op);
ggml_backend_t new_backend(ggml_backend_dev_t dev, const char *params);
void set_n_threads(ggml_backend_t backend, int n_threads);
counters_fn read_counters;

#endif
