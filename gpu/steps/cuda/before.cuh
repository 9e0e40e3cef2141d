// Goes before a user's kernel.

/// How often it has called printf, and how often it may. A line from each of millions of threads would take
/// minutes, and tell nothing.
extern "C" {
__device__ unsigned texelPrints[2] = {0, 1000};
}

/// A jit::CheckSettings.
extern "C" {
__constant__ uint4 texelChecks;
}

template <typename... Values>
__device__ int texelPrint(size_t, const char* format, Values... values) {
    const unsigned most = texelPrints[1];
    if (*static_cast<volatile unsigned*>(texelPrints) > most || atomicAdd(texelPrints, 1) >= most)
        return 0;
    return printf(format, values...);
}

namespace std {
using ::texelPrint;
}

// The call under sizeof lets the compiler check the format.
#define printf(...) texelPrint(sizeof(printf(__VA_ARGS__)), __VA_ARGS__)
