
#include "base/last_copy.h"
#include "base/pixel_memory.h"
#include "math/stored_numbers.h"
#include "texel/error.h"
#include "texel/parallel.h"

namespace texel {
namespace {

Format checked(Format format) {
    if (format.channels < 1 || format.channels > 4)
        throw Error("an image has 1 to 4 channels, not " + std::to_string(format.channels));
    if (format.depth < Depth::U8 || format.depth > Depth::U64)
        throw Error("there is no such type of sample");
    return format;
}

bool areStoredAlike(const Format& a, const Format& b) {
    return a.depth == b.depth && a.channels == b.channels;
}

} // namespace

std::string Format::nameOf(int channel) const {
    if (channel < 0 || channel >= channels)
        throw Error("there is no channel " + std::to_string(channel));
    if (!channelNames[channel].empty())
        return channelNames[channel];
    return isData() ? std::to_string(channel)
                    : std::string(1, (channels < 3 ? "YA"
                                      : isGrey     ? "YYYA"
                                                   : "RGBA")[channel]);
}

std::vector<int> Format::ownChannels() const {
    const bool hasNames = !channelNames[0].empty() || !channelNames[1].empty() || !channelNames[2].empty();
    std::vector<int> own;
    for (int c = 0; c < channels; ++c)
        if (isData() || (isAlpha(c) ? hasAlpha : isGrey ? c == 0 : !hasNames || !channelNames[c].empty()))
            own.push_back(c);
    return own;
}

Image::Image(Size size, Format format)
    : size_(checkedSize(size.width, size.height)), format_(checked(std::move(format))), stride_(rowBytes()),
      pixels_(detail::allocatePixels(bytes())) {
    if (!pixels_)
        throw OutOfMemory("not enough memory for an image of " + toString(size_) + " (" +
                          std::to_string(bytes() >> 20) + " MB)");
}

Image Image::wrap(void* pixels, Size size, Format format, std::size_t stride, MemoryKind kind,
                  const std::shared_ptr<void>& owner) {
    Image image;
    image.size_ = checkedSize(size.width, size.height);
    image.format_ = checked(std::move(format));
    const std::size_t sample = traitsOf(image.format_.depth).bytes;
    if (!pixels || stride < image.rowBytes() ||
        (stride | reinterpret_cast<std::uintptr_t>(pixels)) % sample != 0)
        throw Error("wrapped pixels need an address and a stride that hold whole rows of aligned samples");
    image.stride_ = stride;
    image.pixels_ = {owner, static_cast<std::byte*>(pixels)};
    image.memoryKind_ = kind;
    image.ownsPixels_ = false;
    return image;
}

double Image::number(int x, int y, int channel) const {
    const int bytes = traitsOf(format_.depth).bytes;
    const math::Samples samples =
        math::loadSamples(row(y) + std::size_t(x) * format_.pixelBytes(), bytes, format_.channels);
    return math::numberRuleOf(format_)(samples.bits[channel]);
}

Image Image::withFormat(Format format) const {
    if (!areStoredAlike(format, format_))
        throw Error("an image's depth and channels can only be changed by converting it");
    Image same = *this;
    same.format_ = std::move(format);
    return same;
}

Image Image::withOrigin(Point origin) const {
    Image same = *this;
    same.origin_ = origin;
    return same;
}

Image Image::part(Rect region) const {
    Image view = withOrigin({origin_.x + region.x, origin_.y + region.y});
    view.size_ = checkedRegion(region, size_).size();
    view.pixels_ = {pixels_,
                    pixels_.get() + stride_ * region.y + std::size_t(region.x) * format_.pixelBytes()};
    return view;
}

Image Image::clone() const {
    Image copy(size_, format_);
    copy.origin_ = origin_;
    copy.paste(*this, {});
    return copy;
}

void Image::paste(const Image& patch, Point at) {
    checkedRegion({at.x, at.y, patch.width(), patch.height()}, size_);
    if (!areStoredAlike(patch.format_, format_))
        throw Error("a patch must have its image's depth and channels");
    if (memoryKind_ == MemoryKind::Device || patch.memoryKind_ == MemoryKind::Device)
        throw Error("an image in device memory can only be read by a CUDA engine");
    std::byte* corner = row(at.y) + std::size_t(at.x) * format_.pixelBytes();
    const int rowsPerBand = int((std::size_t{4} << 20) / patch.rowBytes()) + 1;
    parallelFor((patch.height() + rowsPerBand - 1) / rowsPerBand, [&](int band, int) {
        for (int y = band * rowsPerBand; y < std::min((band + 1) * rowsPerBand, patch.height()); ++y)
            std::memcpy(corner + stride_ * y, patch.row(y), patch.rowBytes());
    });
}

Image Image::frozen() && {
    Image image = isFrozen_ || isSoleOwner() ? std::move(*this) : clone();
    image.isFrozen_ = true;
    return image;
}

Image Image::thawed() && {
    Image image = isSoleOwner() && detail::isLastCopy(pixels_) ? std::move(*this) : clone();
    image.isFrozen_ = false;
    return image;
}

} // namespace texel
