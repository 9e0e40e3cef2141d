#include "metrics/pixel_errors/error_kernels.h"

#include "runtime/host/vector_maths.h"

namespace texel::host {
namespace {

/// For fewer than 32,768 samples.
template <typename Sample, typename Sum>
LevelErrors levelErrors(const Sample* a, const Sample* b, int count) {
    Sum squares = 0;
    std::uint16_t differing = 0;
    Sample widest = 0;
    Sample least = a[0];
    Sample most = a[0];
    for (int i = 0; i < count; ++i) {
        const Sample low = a[i] < b[i] ? a[i] : b[i];
        const Sample high = a[i] < b[i] ? b[i] : a[i];
        const Sample error = high - low;
        if constexpr (sizeof(Sample) == 1)
            squares += std::int16_t(a[i] - b[i]) * std::int16_t(a[i] - b[i]);
        else
            squares += unsigned(error) * error;
        differing += error != 0;
        widest = error > widest ? error : widest;
        least = low < least ? low : least;
        most = high > most ? high : most;
    }
    return {std::uint64_t(squares), widest, differing, least, most};
}

RowErrors rowErrors(const Rgba* a, Rgba* b, int count, float noiseFloor) {
    Floats squared{};
    Floats largest{};
    Ints differing{};
    Ints transparent{};
    Floats farthest{};
    for (int i = 0; i < count; i += lanes) {
        Floats first[4];
        Floats second[4];
        loadChannels(a + i, first);
        loadChannels(b + i, second);
        Floats worst{};
        TEXEL_UNROLL
        for (int c = 0; c < 4; ++c) {
            const Floats error = math::absolute(second[c] - first[c]);
            const Floats counted = error > noiseFloor ? error : Floats{};
            squared += counted * counted;
            worst = math::larger(worst, counted);
            farthest = math::larger(
                farthest, math::larger(math::absolute(first[c] - 0.5F), math::absolute(second[c] - 0.5F)));
        }
        largest = math::larger(largest, worst);
        differing -= worst > 0.0F;
        transparent |= (first[3] < 1.0F) | (second[3] < 1.0F);
        for (int j = i; j < i + lanes; j += pixelsPerVector)
            store(b + j, load<Floats>(b + j) - load<Floats>(a + j));
    }
    RowErrors row{};
    for (int lane = 0; lane < lanes; ++lane) {
        row.squaredError += squared[lane];
        row.maxError = math::larger(row.maxError, largest[lane]);
        row.differing += differing[lane];
        row.transparent |= transparent[lane] != 0;
        row.farthest = math::larger(row.farthest, farthest[lane]);
    }
    return row;
}

} // namespace

const ErrorKernels ErrorKernels::TEXEL_INSTRUCTION_SET{levelErrors<std::uint8_t, std::int32_t>,
                                                       levelErrors<std::uint16_t, std::uint64_t>, rowErrors};

} // namespace texel::host
