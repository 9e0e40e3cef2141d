#include "base/depths.h"
#include "math/stored_numbers.h"

#include <texel/error.h>
#include <texel/parallel.h>
#include <texel/stack.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace texel {

namespace {

template <Depth D>
double numberAt(const std::byte* samples, int index) {
    constexpr int bytes = traitsOf(D).bytes;
    std::uint64_t bits = 0;
    std::memcpy(&bits, samples + std::ptrdiff_t{index} * bytes, bytes);
    return math::numberOfSample(D, bits);
}

void forEachRow(Size size, const std::function<void(int y)>& work) {
    const int rows = (1 << 16) / size.width + 1;
    parallelFor((size.height + rows - 1) / rows, [&](int band, int) {
        for (int y = band * rows; y < std::min((band + 1) * rows, size.height); ++y)
            work(y);
    });
}

/// For each level of each of three channels; empty for a type with too many levels.
std::vector<float> lightOfLevels(const Format& format) {
    const int levels = format.depth <= Depth::U16 ? int(traitsOf(format.depth).white) + 1 : 0;
    std::vector<float> light(std::size_t{3} * levels);
    for (int i = 0; i < 3 * levels; ++i)
        light[i] = float(format.space.curve.toLinear(i % levels / (levels - 1.0), i / levels));
    return light;
}

} // namespace

Format Projector::resultFormat(Fold fold, Format format) {
    if (fold == Fold::Mean && format.isData()) {
        const bool fitsFloats = traitsOf(format.depth).bytes <= 2 || format.depth == Depth::F32;
        format.depth = fitsFloats ? Depth::F32 : Depth::F64;
        format.holdsLabels = format.mayBePicture = false;
    }
    return format;
}

bool Projector::decodes() const {
    return light_ == Light::Linear && !format_.isData() && !format_.storesLight() && !format_.isGrey &&
           format_.channels > 2;
}

template <Depth D>
void Projector::keepLarger(const Image& image, int y) {
    constexpr int bytes = traitsOf(D).bytes;
    const double noData = format_.noData.value_or(NAN);
    const auto isPresent = [&](double number) {
        return (!traitsOf(D).isFloat || math::isFinite(number)) && number != noData;
    };
    const std::byte* from = image.row(y);
    std::byte* to = largest_.row(y);
    for (int i = 0, count = size_.width * format_.channels; i < count; ++i) {
        const double number = numberAt<D>(from, i);
        const double old = numberAt<D>(to, i);
        const bool takes = isPresent(number) && (number > old || !isPresent(old));
        std::memmove(to + std::ptrdiff_t{i} * bytes, (takes ? from : to) + std::ptrdiff_t{i} * bytes, bytes);
    }
}

template <Depth D>
void Projector::addUp(const Image& image, int y, std::span<const float> lightOfLevel) {
    constexpr double white = traitsOf(D).white;
    const int channels = format_.channels;
    const double noData = format_.noData.value_or(NAN);
    const bool isStraight = !format_.isData() && channels % 2 == 0 && !format_.premultiplied;
    const bool isEncoded = decodes();
    const std::byte* from = image.row(y);
    std::size_t at = std::size_t(y) * size_.width * channels;
    for (int x = 0; x < size_.width; ++x) {
        const double alpha = isStraight ? numberAt<D>(from, (x + 1) * channels - 1) / white : 1;
        for (int c = 0; c < channels; ++c, ++at) {
            double number = numberAt<D>(from, x * channels + c);
            if (!math::isFinite(number) || number == noData)
                continue;
            if (isEncoded && c < 3)
                number = lightOfLevel.empty() ? format_.space.curve.toLinear(number / white, c)
                                              : lightOfLevel[std::size_t(c * (white + 1) + number)];
            const double weight = c < channels - 1 ? alpha : 1;
            sums_[at] += number * weight;
            weights_[at] += float(weight);
        }
    }
}

void Projector::add(const Image& image) {
    const Format& own = image.format();
    if (size_ == Size{}) {
        std::tie(size_, format_, origin_) = std::tuple(image.size(), own, image.origin());
        if (fold_ == Fold::Max) {
            largest_ = image.clone();
            return;
        }
        sums_.resize(size_.pixels() * own.channels);
        weights_.resize(sums_.size());
    }
    if (image.size() != size_)
        throw Error("the frames are of several sizes: " + toString(size_) + " and " + toString(image.size()));
    if (own.depth != format_.depth || own.channels != format_.channels || own.meaning != format_.meaning)
        throw Error("the frames are of several types");
    format_.hasAlpha |= own.hasAlpha;
    format_.isGrey &= own.isGrey;
    const std::vector<float> light =
        fold_ == Fold::Mean && decodes() ? lightOfLevels(format_) : std::vector<float>();
    detail::withDepth(own.depth, [&](auto depth) {
        constexpr Depth d = decltype(depth)::value;
        forEachRow(size_,
                   [&](int y) { fold_ == Fold::Max ? keepLarger<d>(image, y) : addUp<d>(image, y, light); });
    });
}

void Projector::divide(Image& mean, int y) const {
    const Depth depth = mean.format().depth;
    const int bytes = traitsOf(depth).bytes;
    const int count = size_.width * format_.channels;
    const double absent = format_.noData.value_or(format_.isData() ? NAN : 0);
    for (int i = 0; i < count; ++i) {
        const std::size_t at = std::size_t(y) * count + i;
        double number = weights_[at] > 0 ? sums_[at] / weights_[at] : absent;
        if (const int c = i % format_.channels; decodes() && c < 3)
            number = format_.space.curve.toEncoded(number, c) * traitsOf(depth).white;
        const std::uint64_t bits = depth == Depth::F64 ? math::sameBits<std::uint64_t>(number)
                                                       : math::sampleOfValue(depth, bytes, float(number));
        std::memcpy(mean.row(y) + std::ptrdiff_t{i} * bytes, &bits, bytes);
    }
}

Image Projector::result() const {
    if (size_ == Size{})
        throw Error("there is nothing to project");
    if (fold_ == Fold::Max)
        return largest_.withFormat(format_).withOrigin(origin_);
    Image mean(size_, resultFormat(fold_, format_));
    forEachRow(size_, [&](int y) { divide(mean, y); });
    return mean.withOrigin(origin_);
}

} // namespace texel
