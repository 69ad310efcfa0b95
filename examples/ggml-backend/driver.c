/* A small host on libllama. It knows the backend only by its counters, and loads it as any host does: from
 * GGML_BACKEND_PATH. */
#include "counters.h"

#include <err.h>
#include <llama.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: driver COMMAND MODEL THREADS TOKENS <TEXT\n"
    "  generate    continue the text by TOKENS tokens, taking the likeliest each time\n"
    "  logits      the same, but write the logits of each step as raw floats\n"
    "  perplexity  of the first TOKENS tokens of the text, in windows of 512\n"
    "  speed       time prompts of 128 and 512 tokens, then the generation of TOKENS; each prints: name,\n"
    "              tokens/s, share of the time inside samebits, its products, its multiply-adds per token\n";

enum { WINDOW = 512, MAX_TEXT_BYTES = 1 << 20 };

typedef struct {
    struct llama_context *context;
    struct llama_batch_ext *batch;
    const struct llama_vocab *vocab;
    llama_pos position;
    const llama_token *text;
    int text_tokens;
} session;

static void log_problems(enum ggml_log_level level, const char *text, void *unused) {
    (void)unused;
    if (level == GGML_LOG_LEVEL_ERROR)
        fputs(text, stderr);
}

static counters read_counters(void) {
    ggml_backend_reg_t backend = ggml_backend_reg_by_name(BACKEND_NAME);
    return backend ? ((counters_fn *)ggml_backend_reg_get_proc_address(backend, COUNTERS_FUNCTION))()
                   : (counters){0};
}

static void restart(session *s) {
    llama_memory_clear(llama_get_memory(s->context), false);
    s->position = 0;
}

/* Appends at most a window of tokens, and returns the logits that follow the last. */
static const float *feed(session *s, const llama_token *tokens, int count, bool all_logits) {
    llama_batch_ext_clear(s->batch);
    for (int i = 0; i < count; i++, s->position++)
        if (llama_batch_ext_add_token(s->batch, 0, tokens[i]) != i ||
            !llama_batch_ext_set_pos(s->batch, i, &s->position) ||
            !llama_batch_ext_set_output_logits(s->batch, i, all_logits || i == count - 1))
            errx(1, "a batch holds at most %d tokens", WINDOW);
    if (llama_process(s->context, LLAMA_PROCESS_TYPE_DECODE, s->batch) != 0)
        errx(1, "llama.cpp could not process the tokens up to number %d", s->position);
    return llama_get_logits_ith(s->context, count - 1);
}

static llama_token likeliest(const float *logits, int n_vocab) {
    llama_token best = 0;
    for (llama_token token = 1; token < n_vocab; token++)
        if (logits[token] > logits[best])
            best = token;
    return best;
}

static void continue_text(session *s, int count, bool raw_logits) {
    const int n_vocab = llama_vocab_n_tokens(s->vocab);
    const float *logits = feed(s, s->text, s->text_tokens, false);
    for (int i = 0; i < count; i++) {
        const llama_token token = likeliest(logits, n_vocab);
        char piece[256];
        const int length = llama_token_to_piece(s->vocab, token, piece, sizeof piece, 0, false);
        if (raw_logits)
            fwrite(logits, sizeof *logits, (size_t)n_vocab, stdout);
        else if (length > 0)
            fwrite(piece, 1, (size_t)length, stdout);
        logits = feed(s, &token, 1, false);
    }
}

static void generate(session *s, int count) {
    continue_text(s, count, false);
}

static void write_logits(session *s, int count) {
    continue_text(s, count, true);
}

static void require_text(const session *s, int count) {
    if (s->text_tokens < count)
        errx(2, "the text has %d tokens, and this needs %d", s->text_tokens, count);
}

static double surprise(const float *logits, int n_vocab, llama_token actual) {
    const float top = logits[likeliest(logits, n_vocab)];
    double total = 0;
    for (int token = 0; token < n_vocab; token++)
        total += expf(logits[token] - top);
    return log(total) - (logits[actual] - top);
}

static void perplexity(session *s, int count) {
    require_text(s, count + 1);
    double total = 0;
    for (int first = 0; first < count; first += WINDOW) {
        const int length = count - first < WINDOW ? count - first : WINDOW;
        restart(s);
        feed(s, s->text + first, length, true);
        for (int i = 0; i < length; i++)
            total += surprise(llama_get_logits_ith(s->context, i), llama_vocab_n_tokens(s->vocab),
                              s->text[first + i + 1]);
    }
    printf("%.4f\n", exp(total / count));
}

/* The tokens come from the text and not from sampling, so that every run does the same work. */
static void time_steps(session *s, const char *name, int n_steps, int step_tokens) {
    restart(s);
    const counters before = read_counters();
    const int64_t start = llama_time_us();
    for (int i = 0; i < n_steps; i++)
        feed(s, s->text + (ptrdiff_t)i * step_tokens, step_tokens, false);
    const double seconds = (double)(llama_time_us() - start) * 1e-6, tokens = n_steps * step_tokens;
    const counters after = read_counters();
    printf("%s %.1f %.3f %.0f %.0f\n", name, tokens / seconds,
           (double)(after.nanoseconds - before.nanoseconds) * 1e-9 / seconds,
           (double)(after.products - before.products) / n_steps,
           (double)(after.multiply_adds - before.multiply_adds) / tokens);
}

static void speed(session *s, int count) {
    require_text(s, count > WINDOW ? count : WINDOW);
    feed(s, s->text, WINDOW, false); /* the first pass pays for page faults */
    time_steps(s, "short-prompt", 1, WINDOW / 4);
    time_steps(s, "prompt", 1, WINDOW);
    time_steps(s, "generation", count, 1);
}

static void read_text(session *s) {
    static char text[MAX_TEXT_BYTES];
    static llama_token tokens[MAX_TEXT_BYTES];
    const size_t length = fread(text, 1, sizeof text, stdin);
    s->text = tokens;
    s->text_tokens = llama_tokenize(s->vocab, text, (int32_t)length, tokens, MAX_TEXT_BYTES, true, false);
    require_text(s, 1);
}

static int parse_count(const char *argument, const char *name, int limit) {
    char *end;
    const long value = strtol(argument, &end, 10);
    if (*end || value < 1 || value > limit)
        errx(2, "%s must be from 1 to %d, not '%s'", name, limit, argument);
    return (int)value;
}

typedef void command_fn(session *s, int count);

static command_fn *find_command(const char *name) {
    static const struct {
        const char *name;
        command_fn *run;
    } commands[] = {
        {"generate", generate}, {"logits", write_logits}, {"perplexity", perplexity}, {"speed", speed}};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(name, commands[i].name) == 0)
            return commands[i].run;
    return NULL;
}

int main(int argc, char **argv) {
    command_fn *command = argc == 5 ? find_command(argv[1]) : NULL;
    if (!command) {
        fputs(usage, stderr);
        return 2;
    }
    const int n_threads = parse_count(argv[3], "THREADS", GGML_MAX_N_THREADS);
    const int count = parse_count(argv[4], "TOKENS", MAX_TEXT_BYTES);

    llama_log_set(log_problems, NULL);
    ggml_backend_load_all();
    ggml_backend_dev_t device = ggml_backend_dev_by_name(BACKEND_NAME);
    if (getenv("GGML_BACKEND_PATH") && !device)
        errx(1, "ggml did not load the samebits backend from GGML_BACKEND_PATH");
    if (device && command == write_logits)
        fprintf(stderr, "samebits tier: %s\n", ggml_backend_dev_description(device));
    llama_backend_init();
    struct llama_model *model = llama_model_load_from_file(argv[2], llama_model_default_params());
    if (!model)
        errx(1, "cannot load %s", argv[2]);

    struct llama_context_params params = llama_context_default_params();
    params.n_ctx = WINDOW + (command == perplexity ? 0 : (uint32_t)count);
    params.n_batch = params.n_ubatch = WINDOW;
    params.n_threads = params.n_threads_batch = n_threads;
    session s = {.context = llama_init_from_model(model, params), .vocab = llama_model_get_vocab(model)};
    if (!s.context)
        errx(1, "cannot make a context for %s", argv[2]);
    s.batch = llama_batch_ext_init(s.context);
    read_text(&s);
    command(&s, count);

    llama_batch_ext_free(s.batch);
    llama_free(s.context);
    llama_model_free(model);
    if (fflush(stdout) != 0 || ferror(stdout))
        err(1, "cannot write the output");
    return 0;
}
