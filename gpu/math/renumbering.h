// What becomes of each sample in a pass that works on stored numbers, and so sees missing values and every
// digit of a wide integer.
#pragma once

#include "math/metrics.h"
#include "math/shading.h"

namespace texel::math {

/// Stands for a missing value in a pass that can pass over it.
constexpr float absentMark = 3e38F;

/// In marked floats, a plain NaN is missing in the way that the image declares. Where that is a no-data
/// value, this stands for a real NaN.
constexpr unsigned plainNan = 0x7fc00000;
constexpr unsigned ownNan = 0x7fc00bad;

/// A picture of codes can be moved by kernels that would take a NaN for 0. Outside the image they give 0.
enum MissingCode { OutsideCode, PresentCode, PlainCode, OwnNanCode, PlusCode, MinusCode };

struct Renumbering {
    /// The source is the first input, and the operands follow it.
    enum class Kind {
        /// To marked floats, and from them to the output's type and its no-data value.
        Marked,
        Stored,
        /// Marked floats with `value` for what is missing.
        Filled,
        /// 1 or 0.
        Presence,
        Absence,
        Codes,
        /// The source, but missing where the second input's code says so.
        WithCodes,
        /// The same where the second is above 0.
        Spoiled,
        /// The source over the second, times `value`; or the third where the second is not above `least`.
        Divided,
        /// The source, and `value` times its excess over the second.
        Extrapolated,
        /// A number that floats hold, and that takes the same colour of the labels' map.
        Labels,
        /// A bit for each channel that is present in both inputs, and set in any third.
        Counted,
        /// With the range as 0 to 1, and grey where the bit is not set in any second input.
        Normalised,
        /// The source within 0 to 1, but never so close to the second that a gross difference is lost.
        Folded,
        /// 255 where the source is 0.
        Unmasked,
        /// The source where the third input is not 0, and elsewhere the second.
        Chosen,
        /// Channel `value` of the source, as it is stored or else as a float.
        Channel,
        /// Of the vector that the first two channels are.
        Length,
    };

    Kind kind;
    double value = 0;
    double least = 0;
    Normalising unit{0, 1};
    int inputCount = 1;
    NumberRule inputs[3]{};
    NumberRule output{};
    int outputBytes = 4;

    /// The bits of one channel of the result.
    TEXEL_SHARED std::uint64_t operator()(const Samples (&pixels)[3], int channel) const {
        const std::uint64_t bits = sampleOf(pixels, 0, channel);
        const double number = inputs[0](bits);
        const bool isPresent = isFinite(number);
        const auto other = [&](int input) { return inputs[input](sampleOf(pixels, input, channel)); };
        switch (kind) {
        case Kind::Marked: return marked(number);
        case Kind::Stored: return stored(unsigned(bits));
        case Kind::Filled: return bitsOf(isPresent ? number : value);
        case Kind::Presence: return bitsOf(isPresent);
        case Kind::Absence: return bitsOf(!isPresent);
        case Kind::Codes:
            return bitsOf(isPresent        ? PresentCode
                          : bits == ownNan ? OwnNanCode
                          : number > 0     ? PlusCode
                          : number < 0     ? MinusCode
                                           : PlainCode);
        case Kind::WithCodes: return withCode(bits, int(rint(other(1))));
        case Kind::Spoiled: return other(1) > 0.5 ? plainNan : bits;
        case Kind::Divided: return bitsOf(other(1) > least ? number / other(1) * value : other(2));
        case Kind::Extrapolated: return bitsOf(number + value * (number - other(1)));
        case Kind::Labels: return bitsOf(labelOf(bits, number));
        case Kind::Counted: return counted(pixels);
        case Kind::Normalised:
            return bitsOf(inputCount > 1 && (pixels[1].bits[0] >> channel & 1) == 0 ? 0.5F : unit(number));
        case Kind::Folded: return bitsOf(folded(float(other(1)), float(number)));
        case Kind::Length:
            return inputs[0].missing(number) != Missing::No
                       ? plainNan
                       : bitsOf(hypot(number, inputs[0](sampleOf(pixels, 0, 1))));
        case Kind::Unmasked: return number == 0 ? 255 : 0;
        case Kind::Chosen: return other(2) != 0 ? bits : sampleOf(pixels, 1, channel);
        case Kind::Channel:
            return output.depth == inputs[0].depth ? sampleOf(pixels, 0, int(value))
                                                   : bitsOf(inputs[0](sampleOf(pixels, 0, int(value))));
        }
        return 0;
    }

    /// Such a pass is never kept to be used again.
    bool operator==(const Renumbering&) const { return false; }

private:
    TEXEL_SHARED static unsigned bitsOf(double number) { return sameBits<unsigned>(float(number)); }

    /// One channel stands for all.
    TEXEL_SHARED std::uint64_t sampleOf(const Samples (&pixels)[3], int input, int channel) const {
        return pixels[input].bits[channel < inputs[input].channels ? channel : 0];
    }

    TEXEL_SHARED unsigned marked(double number) const {
        const Missing missing = inputs[0].missing(number);
        if (missing == Missing::No)
            return bitsOf(fmin(fmax(number, -1e38), 1e38));
        if (missing == Missing::NotANumber)
            return isFinite(inputs[0].noData) ? ownNan : plainNan;
        return missing == Missing::Declared ? plainNan : bitsOf(number);
    }

    TEXEL_SHARED std::uint64_t stored(unsigned bits) const {
        const auto number = sameBits<float>(bits);
        const std::uint64_t sample = sampleOfValue(output.depth, outputBytes, number);
        const double noData = output.noData;
        if (!isFinite(noData))
            return bits == ownNan ? sampleOfValue(output.depth, outputBytes, NAN) : sample;
        const std::uint64_t marker = output.depth == Depth::F64 ? sameBits<std::uint64_t>(noData)
                                     : output.isFloat || noData >= 0x1p63
                                         ? sampleOfValue(output.depth, outputBytes, float(noData))
                                         : std::uint64_t(std::int64_t(noData));
        if (!isFinite(number)) {
            const bool keepsItsKind = output.isFloat && (bits == ownNan || number > 0 || number < 0);
            return keepsItsKind ? sample : marker;
        }
        if (output(sample) != noData)
            return sample;
        // A value that is present must not turn into the marker.
        if (output.isFloat)
            return noData == 0 ? sampleOfValue(output.depth, outputBytes,
                                               output.depth == Depth::F16 ? 0x1p-14F : leastError)
                               : marker - 1;
        return noData > 0 ? marker - 1 : marker + 1;
    }

    TEXEL_SHARED static std::uint64_t withCode(std::uint64_t bits, int code) {
        return code == PresentCode  ? bits
               : code == OwnNanCode ? ownNan
               : code == PlusCode   ? 0x7f800000
               : code == MinusCode  ? 0xff800000
                                    : plainNan;
    }

    TEXEL_SHARED double labelOf(std::uint64_t bits, double number) const {
        if (!isFinite(number) || rint(number) == 0)
            return 0;
        const double rest = inputs[0].depth == Depth::U64   ? double(bits % labelColors)
                            : inputs[0].depth == Depth::I64 ? double(std::int64_t(bits) % labelColors)
                                                            : fmod(rint(number), double(labelColors));
        return rest + labelColors;
    }

    TEXEL_SHARED std::uint64_t counted(const Samples (&pixels)[3]) const {
        std::uint64_t bits = 0;
        for (int c = 0; c < inputs[0].channels; ++c)
            if (inputs[0].missing(inputs[0](pixels[0].bits[c])) == Missing::No &&
                inputs[1].missing(inputs[1](pixels[1].bits[c])) == Missing::No)
                bits |= 1U << c;
        return inputCount > 2 ? bits & pixels[2].bits[0] : bits;
    }

    TEXEL_SHARED static float folded(float a, float b) {
        const float from = saturate(a);
        const float distance = fabsf(b - a);
        if (distance - fabsf(saturate(b) - from) <= 0.25F)
            return saturate(b);
        return saturate(from < 0.5F ? from + distance : from - distance);
    }
};

} // namespace texel::math
