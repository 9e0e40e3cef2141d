#pragma once

#include "math/samples.h"
#include "texel/image.h"

// A pixel's samples as they are stored, for what must not be rounded to floats on the way.
namespace texel::math {

/// By channel, each in the low bytes.
struct Samples {
    std::uint64_t bits[4];
};

inline Samples loadSamples(const std::byte* stored, int bytes, int channels) {
    Samples samples{};
    const auto load = [&](auto word) {
        for (int c = 0; c < channels; ++c, stored += sizeof word) {
            memcpy(&word, stored, sizeof word);
            samples.bits[c] = word;
        }
    };
    bytes == 1   ? load(std::uint8_t{})
    : bytes == 2 ? load(std::uint16_t{})
    : bytes == 4 ? load(std::uint32_t{})
                 : load(std::uint64_t{});
    return samples;
}

TEXEL_SHARED bool isFinite(double number) {
    return fabs(number) < double(INFINITY);
}

TEXEL_SHARED double numberOfSample(Depth depth, std::uint64_t bits) {
    switch (depth) {
    case Depth::F64: return sameBits<double>(bits);
    case Depth::I32: return std::int32_t(bits);
    case Depth::I64: return double(std::int64_t(bits));
    case Depth::U32:
    case Depth::U64: return double(bits);
    default: return valueOfSample(depth, bits);
    }
}

/// How a sample of data is missing, if it is.
enum class Missing { No, NotANumber, PlusInfinity, MinusInfinity, Declared };

/// From an image's samples to its file's numbers.
struct NumberRule {
    Depth depth;
    int channels;
    bool isData;
    bool isFloat;
    double typeWhite;
    double fileWhite;
    /// Gives the numbers another unit.
    double scale;
    /// NaN, which equals nothing, where the image declares none.
    double noData;

    TEXEL_SHARED Missing missing(double number) const {
        if (isFinite(number))
            return number == noData ? Missing::Declared : Missing::No;
        return number > 0 ? Missing::PlusInfinity : number < 0 ? Missing::MinusInfinity : Missing::NotANumber;
    }

    TEXEL_SHARED double operator()(std::uint64_t bits) const {
        const double number = numberOfSample(depth, bits);
        if (fileWhite == typeWhite)
            return number * scale;
        // What steps have computed may lie between the file's levels.
        const double exact = number * fileWhite / typeWhite;
        const double level = rint(exact);
        return (fabs(level - exact) * typeWhite < 0.999 * fileWhite ? level : exact) * scale;
    }

    /// As lanesOf() has them; -1 for a lane that no channel fills.
    TEXEL_SHARED int channelOf(int lane) const {
        if (channels == 1 || (channels == 2 && !isData))
            return lane < 3 ? 0 : channels == 2 ? 1 : -1;
        return lane < channels ? lane : -1;
    }

    /// NaN and infinity count as 0.
    TEXEL_SHARED double lane(const Samples& samples, int lane) const {
        const int channel = channelOf(lane);
        const double number = channel >= 0 ? (*this)(samples.bits[channel])
                              : lane == 3  ? fileWhite * scale
                                           : 0;
        return isFinite(number) ? number : 0;
    }
};

inline NumberRule numberRuleOf(const Format& format, double scale = 1) {
    const SampleTraits& traits = traitsOf(format.depth);
    return {format.depth, format.channels, format.isData(), traits.isFloat,
            traits.white, format.white(),  scale,           format.noData.value_or(NAN)};
}

/// B - A in one lane, also where two 64-bit integers share a double.
TEXEL_SHARED double laneDifference(const NumberRule& ruleA, const Samples& a, const NumberRule& ruleB,
                                   const Samples& b, int lane) {
    const int channel = ruleA.channelOf(lane);
    if (ruleA.depth != ruleB.depth || (ruleA.depth != Depth::I64 && ruleA.depth != Depth::U64) ||
        channel < 0 || channel != ruleB.channelOf(lane))
        return ruleB.lane(b, lane) - ruleA.lane(a, lane);
    const std::uint64_t sign = ruleA.depth == Depth::I64 ? std::uint64_t{1} << 63 : 0;
    const std::uint64_t first = a.bits[channel] ^ sign;
    const std::uint64_t second = b.bits[channel] ^ sign;
    return (second >= first ? double(second - first) : -double(first - second)) * ruleA.scale;
}

/// Those of a float but for its sign.
TEXEL_SHARED std::uint64_t sizeBits(Depth depth) {
    return ~std::uint64_t{0} >> (depth == Depth::F64 ? 1 : depth == Depth::F32 ? 33 : 49);
}

/// For two pixels under one rule. All NaNs are one value, and so are both zeros. Straight colour does not
/// count under an alpha of 0.
TEXEL_SHARED bool samplesDiffer(const NumberRule& rule, bool isPremultiplied, const Samples& a,
                                const Samples& b) {
    const int last = rule.channels - 1;
    if (!rule.isData && !isPremultiplied && last % 2 == 1 && rule(a.bits[last]) == 0 &&
        rule(b.bits[last]) == 0)
        return false;
    const std::uint64_t size = sizeBits(rule.depth);
    for (int c = 0; c <= last; ++c) {
        if (a.bits[c] == b.bits[c])
            continue;
        const auto isNan = [&](std::uint64_t bits) { return !(fabs(rule(bits)) >= 0); };
        if (!rule.isFloat ||
            (((a.bits[c] | b.bits[c]) & size) != 0 && !(isNan(a.bits[c]) && isNan(b.bits[c]))))
            return true;
    }
    return false;
}

} // namespace texel::math
