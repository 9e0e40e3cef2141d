#include "metrics/ssimulacra2/ssimulacra2_kernels.h"

#include "metrics/ssimulacra2/ssimulacra2_maths.h"
#include "runtime/host/vector_maths.h"

namespace texel::host {

namespace {

constexpr int radius = math::ssimulacraRadius;
constexpr int moments = math::ssimulacraMoments;

void toLight(Rgba* pixels, int count, float background) {
    for (int i = 0; i < count; i += pixelsPerVector) {
        const Floats behind = background * (1.0F - perPixel(&pixels[i].a, 4));
        store(pixels + i, math::decodeSrgb<VectorMaths>(
                              clamp(load<Floats>(pixels + i) + behind, 0, math::ssimulacraBrightest)));
    }
}

void toXyb(Rgba* pixels, int count) {
    for (int i = 0; i < count; i += lanes) {
        Floats light[4];
        Floats xyb[3];
        loadChannels(pixels + i, light);
        math::toXyb<VectorMaths>(light[0], light[1], light[2], xyb);
        Floats turned[4]{xyb[0], xyb[1], xyb[2], {}};
        transposePixels(turned);
        TEXEL_UNROLL
        for (int j = 0; j < lanes; ++j)
            store(pixels + i + j, pixelOf(turned[j % 4], j / 4));
    }
}

template <int Moment>
void blurMoment(const Rgba* a, const Rgba* b, int count, Rgba* out) {
    // The moments are rounded before they are added, so they go through memory, and are replaced as they fall
    // behind.
    Rgba* const values = out + (math::ssimulacraDelay - radius);
    for (int x = -math::ssimulacraDelay; x < count + 2 * radius; ++x)
        store(values + x, x >= 0 && x < count
                              ? math::ssimulacraMoment(Moment, load<Floats4>(a + x), load<Floats4>(b + x))
                              : Floats4{});
    math::RecursiveBlur<Floats4> blur{};
    for (int x = -radius; x < count; x += 4) {
        Floats4 drives[4];
        Floats4 results[4];
        TEXEL_UNROLL
        for (int j = 0; j < 4; ++j)
            drives[j] = load<Floats4>(values + x + j + radius) + load<Floats4>(out + x + j);
        blur.nextFour(drives, results);
        TEXEL_UNROLL
        for (int j = 0; j < 4; ++j)
            store(out + x + j, results[j]);
    }
}

void blurAcross(Rgba* row, int pitch, int count) {
    int plane = 2;
    constexpr decltype(&blurMoment<0>) blurs[]{blurMoment<0>, blurMoment<1>, blurMoment<2>, blurMoment<3>,
                                               blurMoment<4>};
    for (const auto blur : blurs)
        blur(row, row + pitch, count, row + plane++ * pitch);
}

void blurDown(const Rgba* entering, const Rgba* leaving, const Rgba* centre, int pitch, int count,
              Rgba* state, double* totals, Rgba* errors) {
    using Blur = math::RecursiveBlur<Floats>;
    static_assert(moments * sizeof(Blur) == SsimulacraKernels::stateSize * sizeof(Floats));
    auto* blur = reinterpret_cast<Blur*>(state);
    Floats sums[math::ssimulacraSums]{};
    for (int x = 0; x < count; x += pixelsPerVector) {
        Floats means[moments];
        TEXEL_UNROLL
        for (int i = 0; i < moments; ++i, ++blur)
            means[i] = blur->next(load<Floats>(entering + (2 + i) * pitch + x) +
                                  load<Floats>(leaving + (2 + i) * pitch + x));
        if (!centre)
            continue;
        Floats found[3];
        math::findSsimulacraErrors(load<Floats>(centre + x), load<Floats>(centre + pitch + x), means, found);
        const float counts[]{1, float(x + 1 < count)};
        TEXEL_UNROLL
        for (int i = 0; i < 3; ++i) {
            found[i] *= perPixel(counts, 1);
            if (errors)
                store(errors + i * pitch + x, found[i]);
        }
        math::addSsimulacraErrors(found, sums);
    }
    for (int i = 0; i < math::ssimulacraSums; ++i)
        for (int lane = 0; lane < lanes; ++lane)
            if (lane % 4 < 3)
                totals[lane % 4 * math::ssimulacraSums + i] += sums[i][lane];
}

} // namespace

const SsimulacraKernels SsimulacraKernels::TEXEL_INSTRUCTION_SET{host::toLight, host::toXyb, host::blurAcross,
                                                                 host::blurDown};

} // namespace texel::host
