#include "metrics/pixel_errors/error_kernels.h"

#include "runtime/host/vector_maths.h"

namespace texel::host {
namespace {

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

const ErrorKernels ErrorKernels::TEXEL_INSTRUCTION_SET{rowErrors};

} // namespace texel::host
