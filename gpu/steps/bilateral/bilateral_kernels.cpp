#include "steps/bilateral/bilateral_kernels.h"

#include "runtime/host/vectors.h"

namespace texel::host {

namespace {

/// For a power of at most 0, within 0.001%.
TEXEL_SHARED Floats exp2Of(Floats power) {
    constexpr float bias = 12582912.0F;
    const Floats least = -125.0F - Floats{};
    const Floats kept = power > least ? power : least;
    const Floats biased = kept + bias;
    const Floats f = kept - (biased - bias);
    const Floats fraction =
        1.0F + f * (0.693124193F + f * (0.240240986F + f * (0.0559064247F + f * 0.00958285304F)));
    return reinterpret_cast<Floats>(reinterpret_cast<Ints>(fraction) +
                                    (reinterpret_cast<Ints>(biased) << 23));
}

template <int Lanes>
void averageRow(const BilateralRow& given) {
    const BilateralRow row = given;
    const int radius = row.radius;
    float across[121];
    for (int dx = -radius; dx <= radius; ++dx)
        across[dx + radius] = -row.space * float(dx * dx);
    for (int x = 0; x < row.length; x += lanes) {
        Floats centre[Lanes];
        Floats sums[Lanes]{};
        Floats total{};
        TEXEL_UNROLL for (int c = 0; c < Lanes; ++c) centre[c] =
            load<Floats>(row.guides[c] + radius * (row.pitch + 1) + x);
        for (int dy = 0; dy <= 2 * radius; ++dy) {
            const Floats down = across[dy] - Floats{};
            for (int dx = 0; dx <= 2 * radius; ++dx) {
                const std::size_t at = dy * row.pitch + x + dx;
                Floats squared{};
                TEXEL_UNROLL for (int c = 0; c < Lanes; ++c) {
                    const Floats difference = load<Floats>(row.guides[c] + at) - centre[c];
                    squared += difference * difference;
                }
                const Floats weight = exp2Of(down + across[dx] - squared * row.range);
                total += weight;
                TEXEL_UNROLL for (int c = 0; c < Lanes; ++c) sums[c] +=
                    weight * load<Floats>(row.values[c] + at);
            }
        }
        TEXEL_UNROLL for (int c = 0; c < Lanes; ++c) store(row.results[c] + x, sums[c] / total);
    }
}

} // namespace

const BilateralKernels BilateralKernels::TEXEL_INSTRUCTION_SET{
    {nullptr, averageRow<1>, nullptr, averageRow<3>, averageRow<4>}};

} // namespace texel::host
