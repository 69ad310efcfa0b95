/* ggml, loaded from the folder that --ggml names, so that any build of it can be the peer. */
#ifndef SB_BENCH_PEERS_GGML_H
#define SB_BENCH_PEERS_GGML_H

/* Exits with a message if the folder has no usable libggml-cpu.so. */
void ggml_peer_load(const char *folder);

typedef void ggml_peer_fn(void);

/* A function of libggml-cpu or libggml-base, to be cast to its type. Null if ggml is not loaded. */
ggml_peer_fn *ggml_peer_function(const char *name);

/* The widest instruction set that the loaded build uses, or null if ggml is not loaded. */
const char *ggml_peer_isa(void);

#endif
