# shellcheck shell=bash disable=SC2034,SC2154
# Builds the backend and its driver, for `run` and the tests. Source scripts/lib.sh first.

example=examples/ggml-backend
out=$PWD/build/ggml-backend
backend=$out/libggml-samebits.so
llama_source=$deps/llama/src
llama_libraries=$deps/llama/native/lib

# cc_with_ggml OPTION...
cc_with_ggml() {
    cc -std=gnu11 -O2 -Wall -Wextra -Wshadow -Iinclude "$@" -L"$llama_libraries" -Wl,-rpath,"$llama_libraries" \
        -isystem "$llama_source/include" -isystem "$llama_source/ggml/include" -isystem "$llama_source/ggml/src"
}

# compile_backend OUTPUT [OPTION...]
compile_backend() {
    cc_with_ggml "${@:2}" -shared -fPIC -fvisibility=hidden -fopenmp -o "$1" "$example"/{device,buffers,products}.c \
        -Lbuild -Wl,-rpath,"$PWD/build" -lsamebits -lggml-base
}

build_example() {
    scripts/setup ggml llama text
    build_native
    mkdir -p "$out"
    compile_backend "$backend"
    cc_with_ggml -o "$out/driver" "$example/driver.c" -lllama -lggml -lggml-base -lm
    # The Constitution of the United States, which is in the public domain.
    zcat /usr/share/state/us-constitution.gz >"$out/text"
}

# Sets $model to a Q4_0 file of the project's test model.
make_model() {
    scripts/setup formats model
    model=$out/${test_model#*/}-Q4_0.gguf
    if [[ ! $model -nt $example/make_gguf.py ]]; then
        "$python" "$example/make_gguf.py" "$deps/models/${test_model#*/}" "$model.part"
        mv "$model.part" "$model"
    fi
}

# stock COMMAND THREADS TOKENS <TEXT: the driver on $model, with llama.cpp's own repacked kernels.
stock() {
    env -u GGML_BACKEND_PATH "$out/driver" "$1" "$model" "${@:2}"
}

# The same with the backend loaded.
samebits() {
    GGML_BACKEND_PATH=$backend "$out/driver" "$1" "$model" "${@:2}"
}
