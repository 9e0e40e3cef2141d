#include "steps/rank/median_kernels.h"

#include "runtime/host/vectors.h"
#include "steps/rank/network.h"

namespace texel::host {

namespace {

struct VectorPixels {
    using Value = Floats;
    const float* source;
    std::size_t sourcePitch;
    int channels;
    float* result;
    std::size_t resultPitch;

    static TEXEL_SHARED Floats lesser(Floats a, Floats b) { return a < b ? a : b; }
    static TEXEL_SHARED Floats greater(Floats a, Floats b) { return a > b ? a : b; }
    TEXEL_SHARED Floats at(int x, int y) const {
        return load<Floats>(source + y * sourcePitch + x * channels);
    }
    TEXEL_SHARED void put(int, int y, Floats median) const { store(result + y * resultPitch, median); }
};

template <int Side>
void medians(const float* source, std::size_t sourcePitch, int channels, int count, float* result,
             std::size_t resultPitch) {
    for (int i = 0; i < count; i += lanes)
        math::MedianNetwork<Side, VectorPixels>{{source + i, sourcePitch, channels, result + i, resultPitch}}
            .template run<1, MedianKernels::rows>();
}

/// The smallest network is faster in one piece.
template <typename... Arguments>
__attribute__((flatten)) void mediansOfSeven(Arguments... arguments) {
    medians<7>(arguments...);
}

} // namespace

const MedianKernels MedianKernels::TEXEL_INSTRUCTION_SET{{mediansOfSeven, medians<9>, medians<11>}};

} // namespace texel::host
