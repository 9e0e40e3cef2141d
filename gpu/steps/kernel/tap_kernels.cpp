#include "steps/kernel/tap_kernels.h"

#include "runtime/host/vectors.h"

namespace texel::host {

namespace {

/// Two rows of so many sums, two weights and a pixel fit in sixteen registers.
constexpr int vectors = 6;
constexpr int block = vectors * lanes;
static_assert(block <= TapKernels::leastCount);

template <int FirstRow, int LastRow>
TEXEL_SHARED void addTaps(const float* const* rows, int x, const Tap*& tap, int count,
                          Floats (&sums)[2][vectors]) {
    for (const Tap* end = tap + count; tap < end; ++tap) {
        const float* in = rows[tap->row] + tap->offset + x;
        TEXEL_UNROLL
        for (int v = 0; v < vectors; ++v) {
            const Floats values = inRegister(load<Floats>(in + v * lanes));
            TEXEL_UNROLL
            for (int row = FirstRow; row <= LastRow; ++row)
                sums[row][v] += values * tap->weights[row];
        }
    }
}

bool sumTaps(const float* const* rows, const Tap* taps, TapCounts counts, int count, bool isOpaque,
             float* const* results) {
    float* const out[]{results[0], results[1]};
    Floats zeros{};
    for (int next = 0; next < count; next += block) {
        // The last block overlaps the one before, so that nothing past the rows is touched.
        const int x = next < count - block ? next : count - block;
        Floats sums[2][vectors]{};
        const Tap* tap = taps;
        addTaps<0, 0>(rows, x, tap, counts.upper, sums);
        addTaps<0, 1>(rows, x, tap, counts.both, sums);
        addTaps<1, 1>(rows, x, tap, counts.lower, sums);
        Floats total{};
        TEXEL_UNROLL
        for (int i = 0; i < 2 * vectors; ++i) {
            const Floats sum = sums[i / vectors][i % vectors];
            total += sum;
            store(out[i / vectors] + x + i % vectors * lanes,
                  isOpaque ? withAlphas(sum, 1.0F - Floats{}) : sum);
        }
        zeros += total * 0.0F;
    }
    bool areFinite = true;
    for (int lane = 0; lane < lanes; ++lane)
        areFinite &= zeros[lane] == 0;
    return areFinite;
}

} // namespace

const TapKernels TapKernels::TEXEL_INSTRUCTION_SET{sumTaps};

} // namespace texel::host
