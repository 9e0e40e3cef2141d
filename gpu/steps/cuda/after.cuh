// Goes after a user's kernel, and puts what the file says of its launch where the PTX shows it.
// Only a whole number can take "| 0".

namespace texel_defaults {}
using namespace texel_defaults;

// A name that starts with :: is only looked for among the defaults if the file has not declared it.
#define TEXEL_DECLARED_OR(name, value)                                                                       \
    namespace texel_defaults {                                                                               \
    constexpr int name = value;                                                                              \
    }                                                                                                        \
    constexpr int texel_##name = ::name | 0;

#ifdef BLOCK_WIDTH
constexpr int texel_BLOCK_WIDTH = (BLOCK_WIDTH) | 0;
#else
TEXEL_DECLARED_OR(BLOCK_WIDTH, 16)
#endif

#ifdef BLOCK_HEIGHT
constexpr int texel_BLOCK_HEIGHT = (BLOCK_HEIGHT) | 0;
#else
TEXEL_DECLARED_OR(BLOCK_HEIGHT, 16)
#endif

#ifdef SHARED_BYTES
constexpr int texel_SHARED_BYTES = (SHARED_BYTES) | 0;
#else
TEXEL_DECLARED_OR(SHARED_BYTES, 0)
#endif

#ifdef SECONDS_ALLOWED
constexpr int texel_SECONDS_ALLOWED = (SECONDS_ALLOWED) | 0;
#else
TEXEL_DECLARED_OR(SECONDS_ALLOWED, 0)
#endif

extern "C" {
__constant__ int texelBlockWidth = texel_BLOCK_WIDTH;
__constant__ int texelBlockHeight = texel_BLOCK_HEIGHT;
__constant__ int texelSharedBytes = texel_SHARED_BYTES;
__constant__ int texelSecondsAllowed = texel_SECONDS_ALLOWED;
}

constexpr bool texelTakes(void (*)(cudaTextureObject_t, cudaSurfaceObject_t, int, int, float4)) {
    return true;
}
static_assert(sizeof(texelTakes(static_cast<decltype(&filter)>(nullptr))) > 0);
