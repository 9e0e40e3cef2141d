#include "model/sources/loaded_image.h"

#include "model/sources/file_sources.h"
#include "model/sources/memory_sources.h"

#include <QDateTime>

#include <cmath>

namespace texelview {

using namespace texel;

namespace {

Image withNonFiniteMarked(const Image& image) {
    Image marked = Engine::cpu().process(image, {}, {.asRgba = true});
    constexpr std::array<float, 4> magenta{1, 0, 1, 1};
    const int channels = image.format().channels;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            if (const float* p = image.row<float>(y) + channels * x;
                !std::all_of(p, p + channels, [](float value) { return std::isfinite(value); }))
                std::ranges::copy(magenta, marked.row<float>(y) + 4 * x);
    return std::move(marked).frozen();
}

} // namespace

LoadedImage loadImage(const std::shared_ptr<ImageSource>& source, const io::ReadOptions& options) {
    const FileStamp stamp = source->revision(options.frame);
    io::ImageFile file = source->read(options);
    const Image marked = file.nonFinitePixels > 0 ? withNonFiniteMarked(file.image) : Image{};
    return {source, source->fileOf(options.frame), options.frame, options.layer, std::move(file), marked,
            stamp};
}

LoadedImage loadImage(const Path& path, const io::ReadOptions& options) {
    return loadImage(std::make_shared<FileSource>(path), options);
}

LoadedImage unreadableImage(const Path& path, const QString& layer, const QString& message) {
    return {.source = std::make_shared<FileSource>(path),
            .path = path.absolute(),
            .layer = layer,
            .stamp = stampOf(path),
            .failure =
                message.startsWith(path.shown() + ": ") ? message.mid(path.shown().size() + 2) : message};
}

LoadedImage pastedImage(Image pixels) {
    return loadImage(std::make_shared<PastedSource>(std::move(pixels)), {});
}

Path pastedFileName(const LoadedImage& image) {
    return "pasted-" +
           QDateTime::fromMSecsSinceEpoch(image.stamp.seconds * 1000 + image.stamp.nanoseconds / 1'000'000)
               .toString("yyyyMMdd-hhmmss-zzz") +
           ".png";
}

} // namespace texelview
