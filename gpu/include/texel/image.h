#pragma once

#include "texel/color.h"
#include "texel/depth.h"
#include "texel/geometry.h"

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace texel {

struct SampleTraits {
    /// As NumPy spells it.
    std::string_view name;
    int bytes;
    bool isFloat;
    /// The largest integer, or 1 for floats.
    double white;
};

/// Indexed by Depth.
inline constexpr SampleTraits sampleTraits[]{
    {"uint8", 1, false, 255},         {"uint16", 2, false, 65535},     {"float32", 4, true, 1},
    {"float16", 2, true, 1},          {"float64", 8, true, 1},         {"int8", 1, false, 127},
    {"int16", 2, false, 32767},       {"int32", 4, false, 0x1p31 - 1}, {"int64", 8, false, 0x1p63},
    {"uint32", 4, false, 0x1p32 - 1}, {"uint64", 8, false, 0x1p64}};

constexpr const SampleTraits& traitsOf(Depth depth) {
    return sampleTraits[int(depth)];
}

constexpr bool isSignedInteger(Depth depth) {
    return depth >= Depth::I8 && depth <= Depth::I64;
}

/// Of four channels.
constexpr int bytesPerPixel(Depth depth) {
    return 4 * traitsOf(depth).bytes;
}

/// Colour of one to four channels is grey, grey and alpha, RGB or RGBA. Data is plain numbers: no curve and
/// no space apply to it, and none of its channels is alpha.
enum class SampleMeaning { Color, Data };

/// What the numbers of a pixel are, and what they mean.
struct Format {
    Depth depth = Depth::U8;
    /// Integers are encoded by the space's curve. Floats are linear unless `floatsAreEncoded`, and the curve
    /// says how they would be encoded.
    ColorSpace space;
    /// False promises that every alpha is at its maximum.
    bool hasAlpha = true;
    /// Linear floats only: colour is stored multiplied by alpha, as in OpenEXR.
    bool premultiplied = false;
    /// From 1 to 4.
    int channels = 4;
    SampleMeaning meaning = SampleMeaning::Color;
    bool floatsAreEncoded = false;
    /// Where the channels come from, if they have names of their own.
    std::string layer;
    std::array<std::string, 4> channelNames;
    /// Colour whose red, green and blue repeat one grey.
    bool isGrey = false;
    /// For integer colour that was scaled up to its type's range: the file's own white, such as 4095.
    std::uint32_t storedWhite = 0;
    /// The finite number that stands for a missing sample.
    std::optional<double> noData;
    /// For data: what its file or its last step makes black and white, such as 0 to 4095 for 12 bits.
    std::optional<Interval> declaredRange;
    /// For data: the numbers that its file asks to be shown, and that the lowest is to be white.
    std::optional<Interval> shownRange;
    bool isInverted = false;
    /// Data whose numbers are names, such as indices, so that the mean of two means nothing.
    bool holdsLabels = false;
    /// One channel of data that may as well be a grey picture. Tone and colour steps take it as one.
    bool mayBePicture = false;
    /// For a spectrum: the size that it was taken at, which with the origin gives a pixel's frequency. 0x0
    /// once a step has moved its pixels.
    std::optional<Size> spectrumSize;
    /// For a video's stored luma: the numbers of black and white. Its declared range is that of its bits.
    std::optional<Interval> lumaRange;

    int pixelBytes() const { return channels * traitsOf(depth).bytes; }
    bool isData() const { return meaning == SampleMeaning::Data; }
    /// Integers of 32 bits or more seldom hold anything else.
    bool isLabels() const {
        return isData() && (holdsLabels || (!traitsOf(depth).isFloat && traitsOf(depth).bytes >= 4));
    }
    /// The same samples as grey, grey and alpha, RGB or RGBA.
    Format asPicture() const {
        return {.depth = depth, .hasAlpha = channels % 2 == 0, .channels = channels, .layer = layer};
    }
    bool storesLight() const { return !isData() && traitsOf(depth).isFloat && !floatsAreEncoded; }
    bool mayBeTransparent() const { return hasAlpha && !isData() && channels % 2 == 0; }
    /// Its own name, or else R, G, B, A or Y for colour and its number for data.
    std::string nameOf(int channel) const;
    /// The channels that say something: a grey once, alpha only if it may be transparent, and of colour with
    /// names only those that have one.
    std::vector<int> ownChannels() const;
    bool isAlpha(int channel) const { return !isData() && channels % 2 == 0 && channel == channels - 1; }
    /// In the file's own numbers.
    double white() const { return storedWhite != 0 ? storedWhite : traitsOf(depth).white; }

    bool operator==(const Format&) const = default;
};

enum class MemoryKind { Host, Device };

/// Pixels, top row first. Copies share them, so fill an image before handing it on.
class Image {
public:
    Image() = default;
    /// In host memory, with no gaps between rows. The pixels start undefined. Throws Error past the size
    /// limits, and OutOfMemory.
    Image(Size size, Format format);
    /// Memory that stays the caller's, or that `owner` keeps alive, with rows `stride` bytes apart. An image
    /// in device memory can only be given to a CUDA engine, once the work that fills it has finished.
    static Image wrap(void* pixels, Size size, Format format, std::size_t stride,
                      MemoryKind kind = MemoryKind::Host, const std::shared_ptr<void>& owner = {});

    explicit operator bool() const { return pixels_ != nullptr; }
    Size size() const { return size_; }
    int width() const { return size_.width; }
    int height() const { return size_.height; }
    const Format& format() const { return format_; }
    /// Where the top left pixel lies in a larger picture.
    Point origin() const { return origin_; }
    MemoryKind memoryKind() const { return memoryKind_; }
    /// Of the pixels alone, without any gaps.
    std::size_t rowBytes() const { return std::size_t(size_.width) * format_.pixelBytes(); }
    std::size_t bytes() const { return rowBytes() * size_.height; }
    std::size_t stride() const { return stride_; }

    /// Sample must match the depth. A frozen image first takes a copy of its own.
    template <typename Sample = std::byte>
    Sample* row(int y) {
        if (isFrozen_)
            *this = std::move(*this).thawed();
        return reinterpret_cast<Sample*>(pixels_.get() + stride_ * y);
    }
    template <typename Sample = std::byte>
    const Sample* row(int y) const {
        return reinterpret_cast<const Sample*>(pixels_.get() + stride_ * y);
    }

    /// A sample in the file's own numbers. Integers past 2^53 are rounded.
    double number(int x, int y, int channel) const;

    /// The same pixels with another meaning. The depth and the channels must stay the same.
    Image withFormat(Format format) const;
    Image withOrigin(Point origin) const;
    /// Shares its pixels, and has its origin there.
    Image part(Rect region) const;
    /// With pixels of its own, and no gaps.
    Image clone() const;
    /// Copies the pixels of `patch`, which must lie within the image and be stored alike.
    void paste(const Image& patch, Point at);

    /// Nothing can change a frozen image's pixels, so an engine need not copy them. Both of these copy only
    /// if something else has the pixels too.
    Image frozen() &&;
    Image thawed() &&;
    bool isFrozen() const { return isFrozen_; }

    /// Nothing else has its pixels.
    bool isSoleOwner() const { return ownsPixels_ && pixels_.use_count() == 1 && stride_ == rowBytes(); }

private:
    Size size_;
    Format format_;
    Point origin_;
    std::size_t stride_ = 0;
    std::shared_ptr<std::byte> pixels_;
    MemoryKind memoryKind_ = MemoryKind::Host;
    bool ownsPixels_ = true;
    bool isFrozen_ = false;
};

} // namespace texel
