#include "model/sources/loaded_image.h"

#include "io/files/atomic_file.h"
#include "io/support/recast.h"
#include "model/batch/export.h"
#include "model/sources/file_sources.h"
#include "model/sources/memory_sources.h"

#include <QDateTime>

#include <cmath>
#include <texel/statistics.h>

namespace texelview {

using namespace texel;

namespace {

LoadedImage loadHeld(const std::shared_ptr<ImageSource>& source, const io::ReadOptions& options,
                     HeldImage held) {
    if (traitsOf(held.surface.format().depth).isFloat)
        for (const ChannelStatistics& each : statistics(held.engine, held.surface))
            held.file.nonFinitePixels = std::max(held.file.nonFinitePixels, each.nans + each.infinities);
    return {.source = source,
            .frame = std::min(options.frame, held.file.info.frameCount),
            .layer = held.file.info.layer == options.layer ? options.layer : QString(),
            .file = held.file,
            .opening = openingOf(held.file, [&] { return std::pair(held.engine, held.surface); }),
            .stamp = held.stamp,
            .uploaded = {{held.engine, held.surface}}};
}

} // namespace

io::ImageFile LoadedImage::fileOnHost() const {
    io::ImageFile whole = file;
    if (isHeld()) {
        whole.image = uploaded->first.download(uploaded->second).frozen();
        whole.nonFinitePixels = file.nonFinitePixels > 0 ? io::countNonFinite(whole.image) : 0;
    }
    return whole;
}

LoadedImage loadImage(const std::shared_ptr<ImageSource>& source, const io::ReadOptions& options) {
    if (const std::optional<HeldImage> held = source->held(options))
        return loadHeld(source, options, *held);
    const FileStamp stamp = source->revision(options.frame);
    io::ImageFile file = source->read(options);
    const Opening opening = openingOf(file);
    return {.source = source,
            .path = source->fileOf(options.frame),
            .frame = options.frame,
            .layer = options.layer,
            .file = std::move(file),
            .opening = opening,
            .stamp = stamp,
            .asData = options.asData};
}

LoadedImage loadImage(const Path& path, const io::ReadOptions& options) {
    return loadImage(std::make_shared<FileSource>(path), options);
}

LoadedImage unreadableImage(const Path& path, const io::ReadOptions& part, const QString& message) {
    return {.source = std::make_shared<FileSource>(path),
            .path = path.absolute(),
            .frame = part.frame,
            .layer = part.layer,
            .stamp = stampOf(path),
            .failure =
                message.startsWith(path.shown() + ": ") ? message.mid(path.shown().size() + 2) : message,
            .asData = part.asData};
}

LoadedImage pastedImage(Image pixels) {
    return pastedImage(io::fileHolding(std::move(pixels).frozen()));
}

LoadedImage pastedImage(io::ImageFile file) {
    // Only its first frame and layer were taken.
    file.info.remarks = io::whatIsLeftUnread(file.info, 1);
    file.info.frameCount = 1;
    file.info.layers.clear();
    return loadImage(std::make_shared<PastedSource>(std::move(file)), {});
}

LoadedImage encodedImage(const QByteArray& contents, const QString& extension,
                         const io::ReadOptions& options) {
    return loadImage(
        std::make_shared<PastedSource>(io::readImageFrom(contents, options), Encoding{contents, extension}),
        options);
}

Path pastedFileName(const LoadedImage& image) {
    const Encoding encoding = image.source->encoding();
    return "pasted-" +
           QDateTime::fromMSecsSinceEpoch(image.stamp.seconds * 1000 + image.stamp.nanoseconds / 1'000'000)
               .toString("yyyyMMdd-hhmmss-zzz") +
           '.' +
           (encoding.bytes.isEmpty() ? losslessExtension(image.file.image.format()) : encoding.extension);
}

void writePasted(const Path& path, const LoadedImage& image) {
    if (const QByteArray bytes = image.source->encoding().bytes; !bytes.isEmpty())
        return io::writeFile(path, bytes, true);
    io::writeImage(path, image.fileOnHost().image, image.file.metadata,
                   {.metadata = io::KeptMetadata::All, .overwrite = true, .keepsChannels = true});
}

} // namespace texelview
