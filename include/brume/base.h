/* What every part of the API shares: errors, images and the context. Include <brume/brume.h>. */
#ifndef BRUME_BASE_H
#define BRUME_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define BRUME_API extern "C" __attribute__((visibility("default")))
#else
#define BRUME_API extern __attribute__((visibility("default")))
#endif

/* The library's version, as "major.minor.patch". */
BRUME_API const char *brume_version(void);

typedef enum brume_status {
    BRUME_OK = 0,
    BRUME_ERROR_INVALID = 1,     /* an argument or a file's content is wrong */
    BRUME_ERROR_UNSUPPORTED = 2, /* valid, but not with this build or CPU */
    BRUME_ERROR_LIMIT = 3,       /* past one of the BRUME_MAX_ limits */
    BRUME_ERROR_MEMORY = 4,
    BRUME_ERROR_THREAD = 5,
    BRUME_ERROR_IO = 6,
} brume_status;

/* Filled in by a call that fails, and left alone by one that succeeds. May always be NULL. */
typedef struct brume_error {
    brume_status status;
    char message[1020]; /* one line, naming the field or file and the cause */
} brume_error;

#define BRUME_MAX_IMAGE_SIZE 16384 /* pixels on a side: targets, textures and skies */
#define BRUME_MAX_THREADS 1024

/* 8-bit colour is sRGB-encoded, and float colour is linear. Alpha is straight, never premultiplied. */
typedef enum brume_format {
    BRUME_FORMAT_RGBA8 = 0,
    BRUME_FORMAT_BGRA8 = 1,
    BRUME_FORMAT_RGB8 = 2,
    BRUME_FORMAT_RGBA_FLOAT = 3,
    BRUME_FORMAT_RGB_FLOAT = 4,
    BRUME_FORMAT_FLOAT = 5,  /* one channel, such as depth */
    BRUME_FORMAT_UINT32 = 6, /* one channel of whole numbers, such as ids */
} brume_format;

/* Pixels that someone else owns. Row 0 is on top. An optional image is absent when `pixels` is NULL. */
typedef struct brume_image {
    void *pixels;     /* the first pixel of row 0; 32-bit channels are aligned to 4 bytes */
    ptrdiff_t stride; /* bytes from one row to the next; negative for a bottom-up buffer */
    int32_t width, height;
    brume_format format;
} brume_image;

/* Bytes in one pixel, or 0 for an unknown format. */
BRUME_API size_t brume_format_size(brume_format format);

/* Describes a buffer whose rows follow each other with no gap. */
BRUME_API brume_image brume_image_packed(void *pixels, int32_t width, int32_t height, brume_format format);

/* The sRGB transfer function. Every float colour in this API is linear. */
BRUME_API float brume_srgb_to_linear(float encoded);
BRUME_API float brume_linear_to_srgb(float linear);

typedef enum brume_isa {
    BRUME_ISA_BEST = 0, /* the fastest that this CPU has */
    BRUME_ISA_PORTABLE = 1,
    BRUME_ISA_AVX2 = 2,
    BRUME_ISA_AVX512 = 3,
    BRUME_ISA_NEON = 4,
} brume_isa;

/* "best", "portable", "avx2", "avx512" or "neon"; NULL past the last, so the names can be walked. */
BRUME_API const char *brume_isa_name(brume_isa isa);
BRUME_API bool brume_isa_available(brume_isa isa);

typedef struct brume_context_options {
    int32_t threads; /* that do work, the caller's included; default: the CPUs this process may use */
    brume_isa isa;   /* default BRUME_ISA_BEST */
    uint64_t reserved[8];
} brume_context_options;

BRUME_API brume_context_options brume_context_defaults(void);

/* Worker threads, kernels and working memory. One call at a time may use a context; any number of
 * contexts may work at once. Neither the threads nor the instruction set change a single bit of output.
 * A context that was idle during a fork works in both processes: the child starts threads of its own. */
typedef struct brume_context brume_context;

/* `options` may be NULL for the defaults. */
BRUME_API brume_status brume_context_create(const brume_context_options *options, brume_context **context,
                                            brume_error *error);
BRUME_API void brume_context_destroy(brume_context *context);
BRUME_API int32_t brume_context_threads(const brume_context *context);
BRUME_API brume_isa brume_context_isa(const brume_context *context);

/* One step of a parallel loop. `worker` is below the thread count, and no two running steps share it. */
typedef void brume_task(void *user, size_t index, int32_t worker);

/* Lends the context's threads, to decode textures for instance: calls `task` for each index below `count`,
 * starting them in rising order, and returns when all are done. A task must not use this context. */
BRUME_API void brume_parallel_for(brume_context *context, size_t count, brume_task *task, void *user);

#endif
