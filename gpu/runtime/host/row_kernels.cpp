#include "runtime/host/row_kernels.h"

#include "math/interpolation.h"
#include "math/limits.h"
#include "runtime/host/vector_maths.h"

namespace texel::host {
namespace {

/// Floats are summed in runs of this many, or a million small terms would drown in their own total.
constexpr int longestSum = 256;

#ifdef __AVX2__
/// Without a curve, two pixels at once are quicker than tables. Dividing gives the same floats as those hold.
TEXEL_SHARED void decodeLinearPairs(const std::uint8_t*& in, int& count, Rgba*& out, int outStride) {
    for (; count >= 2; count -= 2, in += 8, out += 2 * outStride) {
        const Floats pair = _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadu_si64(in))) / 255.0F;
        const Floats multiplied =
            withAlphas(pair * __builtin_shufflevector(pair, pair, 3, 3, 3, 3, 7, 7, 7, 7), pair);
        store(out, pixelOf(multiplied, 0));
        store(out + outStride, pixelOf(multiplied, 1));
    }
}
#endif

template <typename Level>
void decodeLevels(const void* stored, int count, const DecodeTables& tables, Rgba* out, int outStride) {
    const auto* in = static_cast<const Level*>(stored);
    const auto [red, green, blue] = tables.light;
    const float* alpha8 = tables.alpha8;
    const auto alpha = [&] { return sizeof(Level) == 1 ? alpha8[in[3]] : float(in[3]) / 65535; };
    if (!tables.straight) {
        for (int i = 0; i < count; ++i, in += 4, out += outStride)
            store(out, Floats4{red[in[0]], green[in[1]], blue[in[2]], alpha()});
        return;
    }
#ifdef __AVX2__
    if constexpr (sizeof(Level) == 1)
        if (tables.isLinear)
            decodeLinearPairs(in, count, out, outStride);
#endif
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i, in += 4, out += outStride)
        store(out, withLanes(Floats4{1, 1, 1, 1}, red + in[0], green + in[1], blue + in[2]) * alpha());
}

void decodeFloat(const void* stored, int count, const DecodeTables& tables, Rgba* out, int outStride) {
    const auto* in = static_cast<const Rgba*>(stored);
    const bool straight = tables.straight;
    for (int i = 0; i < count; ++i, out += outStride) {
        const auto bits = load<Ints4>(in + i);
        // NaN and infinity count as 0, so that they stay where they are instead of spreading.
        const auto pixel = reinterpret_cast<Floats4>(bits & ((bits & 0x7f800000) != 0x7f800000));
        store(out, straight ? Floats4{pixel[0], pixel[1], pixel[2], 1} * pixel[3] : pixel);
    }
}

void decodeOneFloat(const void* stored, int count, const DecodeTables&, Rgba* out, int outStride) {
    const auto* in = static_cast<const float*>(stored);
    for (int i = 0; i < count; ++i, out += outStride) {
        const float value = __builtin_isfinite(in[i]) ? in[i] : 0;
        store(out, Floats4{value, value, value, 1});
    }
}

/// `lanes` pixels to their levels, a channel to a vector.
template <int White>
TEXEL_SHARED void toLevels(const Rgba* pixels, const Formula* curve, bool straight, Ints (&levels)[4]) {
    Floats channels[4];
    loadChannels(pixels, channels);
    const Floats factor = straight ? (channels[3] > 0.0F ? 1.0F / channels[3] : Floats{}) : 1.0F - Floats{};
    TEXEL_UNROLL
    for (int c = 0; c < 4; ++c) {
        Floats unit = clamp(c < 3 ? channels[c] * factor : channels[c], 0, 1);
        if (c < 3 && curve) {
            const Floats exponent = curve->exponent - Floats{};
            const Floats power =
                White == 255 ? VectorMaths::roughPow(unit, exponent) : VectorMaths::pow(unit, exponent);
            unit = unit < curve->knee ? unit * curve->slope : power * curve->scale + curve->offset;
            unit = clamp(unit, 0, 1);
        }
        levels[c] = __builtin_convertvector(unit * float(White) + 0.5F, Ints);
    }
}

template <typename Level>
void encodeLevels(const Rgba* pixels, int count, const EncodeRule& rule, void* stored) {
    const Formula formula = rule.curve ? *rule.curve : Formula{};
    const Formula* curve = rule.curve ? &formula : nullptr;
    const bool straight = rule.straight;
    const auto encode = [&](const Rgba* in, Level* out) __attribute__((always_inline)) {
        Ints levels[4];
        toLevels<Level(-1)>(in, curve, straight, levels);
        if constexpr (sizeof(Level) == 1) {
            store(out, levels[0] | levels[1] << 8 | levels[2] << 16 | levels[3] << 24);
        } else {
            const Ints low = levels[0] | levels[1] << 16;
            const Ints high = levels[2] | levels[3] << 16;
            for (int lane = 0; lane < lanes; ++lane) {
                store(out + 4 * lane, low[lane]);
                store(out + 4 * lane + 2, high[lane]);
            }
        }
    };
    auto* out = static_cast<Level*>(stored);
    int done = 0;
    for (; done + lanes <= count; done += lanes)
        encode(pixels + done, out + 4 * done);
    if (done < count) {
        Rgba rest[lanes]{};
        Level levels[4 * lanes];
        __builtin_memcpy(rest, pixels + done, (count - done) * sizeof(Rgba));
        encode(rest, levels);
        __builtin_memcpy(out + 4 * done, levels, (count - done) * sizeof(Level[4]));
    }
}

void encodeFloat(const Rgba* pixels, int count, const EncodeRule& rule, void* stored) {
    auto* out = static_cast<Rgba*>(stored);
    if (!rule.straight)
        __builtin_memcpy(out, pixels, count * sizeof(Rgba));
    for (int i = 0; rule.straight && i < count; ++i)
        out[i] = math::unpremultiply(pixels[i]);
}

void encodeOneFloat(const Rgba* pixels, int count, const EncodeRule&, void* stored) {
    for (int i = 0; i < count; ++i)
        static_cast<float*>(stored)[i] = pixels[i].r;
}

void applyFormula(Rgba* pixels, int count, const Formula& formula) {
    const auto [knee, slope, inner, shift, exponent, scale, offset] = formula;
    for (int i = 0; i < count; i += pixelsPerVector) {
        const auto signedValue = load<Floats>(pixels + i);
        const Floats value = signedValue < 0.0F ? -signedValue : signedValue;
        const Floats result =
            value < knee ? value * slope
                         : scale * VectorMaths::pow(inner * value + shift, exponent - Floats{}) + offset;
        store(pixels + i, withAlphas(signedValue < 0.0F ? -result : result, signedValue));
    }
}

constexpr int vectorsPerColumn = interleavedRows / pixelsPerVector;

/// Adds one tap of `Vectors` vectors of pixels to the sums of a group's outputs.
template <int Vectors>
TEXEL_SHARED void addTap(const Rgba* in, const float* weights, Floats (&sums)[outputsPerGroup][Vectors]) {
    TEXEL_UNROLL
    for (int v = 0; v < Vectors; ++v) {
        const Floats pixels = inRegister(load<Floats>(in + v * pixelsPerVector));
        TEXEL_UNROLL
        for (int output = 0; output < outputsPerGroup; ++output)
            sums[output][v] += pixels * weights[output];
    }
}

void filterAcross(const Rgba* rows, int left, const RowWeights& table, int groups, Rgba* out, int pitch) {
    const auto [spans, allWeights, stride] = table;
    for (int group = 0; group < groups; ++group, out += outputsPerGroup) {
        const Rgba* in = rows + std::ptrdiff_t(spans[2 * group] - left) * interleavedRows;
        const float* weights = allWeights + std::ptrdiff_t(group) * stride * outputsPerGroup;
        const int taps = spans[2 * group + 1];
        for (int first = 0; first < taps; first += longestSum) {
            // Even and odd taps have their own sums, so that one addition need not wait for the last.
            Floats even[outputsPerGroup][vectorsPerColumn]{};
            Floats odd[outputsPerGroup][vectorsPerColumn]{};
            int rest = taps - first < longestSum ? taps - first : longestSum;
            for (; rest >= 2; rest -= 2, in += 2 * interleavedRows, weights += 2 * outputsPerGroup) {
                addTap(in, weights, even);
                addTap(in + interleavedRows, weights + outputsPerGroup, odd);
            }
            if (rest > 0)
                addTap(in, weights, even);
            TEXEL_UNROLL
            for (int v = 0; v < vectorsPerColumn; ++v) {
                Floats byRow[outputsPerGroup]{even[0][v] + odd[0][v], even[1][v] + odd[1][v]};
                pairUp(byRow);
                TEXEL_UNROLL
                for (int i = 0; i < outputsPerGroup; ++i) {
                    Rgba* to = out + (pixelsPerVector == 2 ? (2 * v + i) * pitch : v * pitch + i);
                    store(to, first == 0 ? byRow[i] : byRow[i] + load<Floats>(to));
                }
            }
        }
    }
}

void filterDown(const Rgba* const* rows, const float* weights, int taps, int count, Rgba* out, int pitch) {
    constexpr int vectors = 4;
    for (int first = 0; first < taps; first += longestSum) {
        const int end = taps - first < longestSum ? taps : first + longestSum;
        for (int x = 0; x < count; x += vectors * pixelsPerVector) {
            Floats sums[outputsPerGroup][vectors]{};
            for (int tap = first; tap < end; ++tap)
                addTap(rows[tap] + x, weights + tap * outputsPerGroup, sums);
            TEXEL_UNROLL
            for (int i = 0; i < outputsPerGroup * vectors; ++i) {
                Rgba* to = out + i / vectors * pitch + x + i % vectors * pixelsPerVector;
                const Floats sum = sums[i / vectors][i % vectors];
                store(to, first == 0 ? sum : sum + load<Floats>(to));
            }
        }
    }
}

template <typename Vector>
TEXEL_SHARED Vector lower(Vector a, Vector b) {
    return a < b ? a : b;
}

template <typename Vector>
TEXEL_SHARED Vector higher(Vector a, Vector b) {
    return a > b ? a : b;
}

/// Of the 4 x 4 pixels from `corner` on.
TEXEL_SHARED Floats4 heldToTaps(Floats4 result, const Rgba* corner, int pitch) {
    auto least = load<Floats>(corner);
    Floats most = least;
    TEXEL_UNROLL
    for (int i = pixelsPerVector; i < 16; i += pixelsPerVector) {
        const auto taps = load<Floats>(corner + i / 4 * pitch + i % 4);
        least = lower(least, taps);
        most = higher(most, taps);
    }
    const auto middle = [&](int x, int y) { return load<Floats4>(corner + y * pitch + x); };
    const Floats4 low = lower(lower(middle(1, 1), middle(2, 1)), lower(middle(1, 2), middle(2, 2)));
    const Floats4 high = higher(higher(middle(1, 1), middle(2, 1)), higher(middle(1, 2), middle(2, 2)));
    return lower(higher(math::withoutHalo(result, low, high), lower(pixelOf(least, 0), pixelOf(least, 1))),
                 higher(pixelOf(most, 0), pixelOf(most, 1)));
}

/// `finish` takes a sample's number, its value, the first pixel that it read, and its place between pixels.
template <int Taps, typename Finish>
TEXEL_SHARED void sampleAlong(const SampleLine& line, int count, Finish finish) {
    const auto [patch, pitch, startX, startY, stepX, stepY] = line;
    Floats offsets{};
    for (int lane = 0; lane < lanes; ++lane)
        offsets[lane] = float(lane);
    for (int start = 0; start < count; start += lanes) {
        const Floats x = startX + (offsets + float(start)) * stepX;
        const Floats y = startY + (offsets + float(start)) * stepY;
        const Ints column = __builtin_convertvector(x, Ints);
        const Ints row = __builtin_convertvector(y, Ints);
        Floats across[Taps];
        Floats down[Taps];
        const Floats right = x - __builtin_convertvector(column, Floats);
        const Floats below = y - __builtin_convertvector(row, Floats);
        math::interpolationWeights(right, across);
        math::interpolationWeights(below, down);
        const Ints corners = (row - (Taps / 2 - 1)) * pitch + column - (Taps / 2 - 1);

        for (int lane = 0; lane < lanes && start + lane < count; ++lane) {
            const Rgba* corner = patch + corners[lane];
            Floats sum{};
            TEXEL_UNROLL
            for (int i = 0; i < Taps; i += pixelsPerVector) {
                Floats columns{};
                TEXEL_UNROLL
                for (int j = 0; j < Taps; ++j)
                    columns += load<Floats>(corner + j * pitch + i) * down[j][lane];
                sum += columns * perPixel(reinterpret_cast<const float*>(across + i) + lane, lanes);
            }
            finish(start + lane, pixelsPerVector == 1 ? pixelOf(sum, 0) : pixelOf(sum, 0) + pixelOf(sum, 1),
                   corner, right[lane], below[lane]);
        }
    }
}

template <int Taps>
void sample(const SampleLine& line, int count, Rgba* out) {
    sampleAlong<Taps>(line, count,
                      [=](int i, Floats4 value, const Rgba*, float, float) { store(out + i, value); });
}

void sampleWithoutRinging(const SampleLine& line, int count, Rgba* out, bool* isLeft) {
    sampleAlong<4>(line, count,
                   [=, pitch = line.pitch](int i, Floats4 value, const Rgba* corner, float x, float y) {
                       const bool isUnsure = math::isNearCentre(x) || math::isNearCentre(y);
                       isLeft[i] = isUnsure;
                       store(out + i, isUnsure ? value : heldToTaps(value, corner, pitch));
                   });
}

void shade(const Rgba* pixels, int count, const math::Shading& shading, int x, int y, Rgba* out) {
    const math::Shading local = shading;
    for (int i = 0; i < count; ++i)
        out[i] = local(pixels[i], x + i, y);
}

} // namespace

const RowKernels RowKernels::TEXEL_INSTRUCTION_SET{
    lanes == 8 ? "AVX2" : "128-bit vectors",
    {decodeLevels<std::uint8_t>, decodeLevels<std::uint16_t>, decodeFloat, decodeOneFloat},
    {encodeLevels<std::uint8_t>, encodeLevels<std::uint16_t>, encodeFloat, encodeOneFloat},
    host::filterAcross,
    host::filterDown,
    host::applyFormula,
    {host::sample<2>, host::sample<4>, host::sample<6>},
    host::sampleWithoutRinging,
    host::shade};

} // namespace texel::host
