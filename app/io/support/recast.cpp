#include "io/support/recast.h"

#include "io/support/parallel.h"
#include "io/support/samples.h"

#include <half.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <mutex>

#include <tuple>
#include <utility>

namespace texelview::io {
namespace {

/// In the order of texel::Depth.
using SampleTypes = std::tuple<std::uint8_t, std::uint16_t, float, Imath::half, double, std::int8_t,
                               std::int16_t, std::int32_t, std::int64_t, std::uint32_t, std::uint64_t>;

template <typename Visitor>
void withAnyType(texel::Depth depth, Visitor visitor) {
    std::apply(
        [&](auto... sample) {
            int index = 0;
            ((index++ == int(depth) ? visitor(sample) : void()), ...);
        },
        SampleTypes{});
}

/// On all cores.
void forEachRowOfNumbers(const texel::Image& image,
                         const std::function<void(int y, std::span<double>)>& work) {
    const Bands bands(image);
    parallelFor(bands.count(), [&](int band, int) {
        std::vector<double> numbers(std::size_t(image.width()) * image.format().channels);
        for (int y = bands.top(band); y < bands.bottom(band); ++y) {
            withAnyType(image.format().depth, [&]<typename Sample>(Sample) {
                std::transform(image.row<Sample>(y), image.row<Sample>(y) + numbers.size(), numbers.begin(),
                               [](Sample each) { return double(each); });
            });
            work(y, numbers);
        }
    });
}

std::int64_t countPixels(const texel::Image& image, auto isSuch) {
    const std::size_t channels = image.format().channels;
    std::atomic<std::int64_t> total = 0;
    forEachRowOfNumbers(image, [&](int, std::span<double> numbers) {
        // Most rows have none, which a loop without branches shows sooner.
        if (std::ranges::count_if(numbers, isSuch) == 0)
            return;
        std::int64_t count = 0;
        for (std::size_t i = 0; i < numbers.size(); i += channels)
            count += std::ranges::any_of(numbers.subspan(i, channels), isSuch);
        total += count;
    });
    return total;
}

template <typename Sample>
Sample nearest(double number) {
    if constexpr (std::is_integral_v<Sample>) {
        using Limits = std::numeric_limits<Sample>;
        return number >= double(Limits::max())   ? Limits::max()
               : number <= double(Limits::min()) ? Limits::min()
               : std::isnan(number)              ? Sample{}
                                                 : Sample(std::round(number));
    } else if constexpr (std::is_same_v<Sample, double>) {
        return number;
    } else if constexpr (std::is_same_v<Sample, float>) {
        return float(number);
    } else {
        return Sample(float(exceedsHalves(number) ? std::copysign(HALF_MAX, number) : number));
    }
}

} // namespace

bool exceedsHalves(double number) {
    return std::abs(number) > HALF_MAX && std::isfinite(number);
}

texel::Image withChannels(const texel::Image& image, std::span<const int> wanted,
                          const texel::Format& format) {
    texel::Image result(image.size(), format);
    const Bands bands(image);
    parallelFor(bands.count(), [&](int band, int) {
        for (int y = bands.top(band); y < bands.bottom(band); ++y)
            gatherChannels(image.row(y), image.width(), bytesPerSample(format.depth), image.format().channels,
                           wanted, result.row(y));
    });
    return result.withOrigin(image.origin());
}

texel::Image asRgba(const texel::Image& image) {
    const texel::Format& from = image.format();
    texel::Format format = from;
    format.meaning = texel::SampleMeaning::Color;
    format.channels = 4;
    format.hasAlpha = from.isData() ? from.channels == 4 : from.mayBeTransparent();
    format.channelNames = {};
    if (from.channels == 4)
        return image.withFormat(format);
    const bool isPair = from.isData() && from.channels == 2;
    format.isGrey = from.channels < 3 && !isPair;
    texel::Image result = withChannels(
        image, std::array{0, format.isGrey ? 0 : 1, from.channels == 3 ? 2 : 0, from.channels - 1}, format);
    withAnyType(format.depth, [&]<typename Sample>(Sample) {
        for (int y = 0; y < result.height() && !format.hasAlpha; ++y) {
            auto* pixel = result.row<Sample>(y);
            for (int x = 0; x < result.width(); ++x, pixel += 4) {
                pixel[2] = isPair ? nearest<Sample>(0) : pixel[2];
                pixel[3] = nearest<Sample>(texel::traitsOf(format.depth).white);
            }
        }
    });
    return result;
}

Recast recast(const texel::Image& image, texel::Depth depth, double scale, double offset) {
    texel::Format format = image.format();
    format.depth = depth;
    format.storedWhite = 0;
    texel::Image result(image.size(), format);
    std::atomic<bool> isExact = true;
    forEachRowOfNumbers(image, [&](int y, std::span<double> numbers) {
        withAnyType(depth, [&]<typename Sample>(Sample) {
            auto* out = result.row<Sample>(y);
            bool fits = true;
            for (const double stored : numbers) {
                const double number = offset == 0 ? stored * scale : stored * scale + offset;
                *out = nearest<Sample>(number);
                fits &= double(*out) == number || std::isnan(double(*out));
                ++out;
            }
            if (!fits)
                isExact = false;
        });
    });
    return {result.withOrigin(image.origin()), isExact};
}

RecastData recastData(const texel::Image& image, texel::Depth depth, std::optional<double> noData,
                      double scale, double offset) {
    texel::Format format = image.format();
    const double oldMarker = std::exchange(format.noData, noData).value_or(NAN);
    format.depth = depth;
    RecastData result{texel::Image(image.size(), format).withOrigin(image.origin())};
    std::mutex mutex;
    forEachRowOfNumbers(image, [&](int y, std::span<double> numbers) {
        RecastData row;
        withAnyType(depth, [&]<typename Sample>(Sample) {
            constexpr bool isWhole = std::is_integral_v<Sample>;
            const auto marker = nearest<Sample>(noData.value_or(NAN));
            auto* out = result.image.row<Sample>(y);
            for (const double stored : numbers) {
                const double number = stored * scale + offset;
                if (stored == oldMarker || (isWhole && !std::isfinite(stored))) {
                    *out++ = marker;
                    row.lost += isWhole && !noData;
                    continue;
                }
                *out = nearest<Sample>(number);
                row.isExact &= double(*out) == number || std::isnan(number);
                if constexpr (std::is_same_v<Sample, Imath::half>)
                    row.clipped += exceedsHalves(number);
                if constexpr (isWhole) {
                    row.clipped += std::abs(double(*out) - number) > 0.5;
                    if (noData && *out == marker)
                        *out = Sample(marker > 0 ? marker - 1 : marker + 1);
                }
                ++out;
            }
        });
        const std::scoped_lock lock(mutex);
        result.clipped += row.clipped;
        result.lost += row.lost;
        result.isExact &= row.isExact;
    });
    return result;
}

std::int64_t countPixelsWith(const texel::Image& image, bool (*isSuch)(double)) {
    return countPixels(image, isSuch);
}

std::int64_t countNonFinite(const texel::Image& image) {
    const auto isNonFinite = [](double each) { return !std::isfinite(each); };
    return texel::traitsOf(image.format().depth).isFloat ? countPixels(image, isNonFinite) : 0;
}

bool hasBareLight(const texel::Image& image) {
    const std::size_t channels = image.format().channels;
    std::atomic<bool> isFound = false;
    forEachRowOfNumbers(image, [&](int, std::span<double> numbers) {
        for (std::size_t i = 0; i < numbers.size(); i += channels)
            if (numbers[i + channels - 1] == 0 &&
                std::ranges::any_of(numbers.subspan(i, channels), [](double each) { return each != 0; }))
                isFound = true;
    });
    return isFound;
}

} // namespace texelview::io
