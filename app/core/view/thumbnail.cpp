#include "core/view/thumbnail.h"
#include "core/view/looks.h"

#include "core/sources/reading.h"
#include "core/view/display_range.h"
#include "io/qt_image.h"

namespace texelview {

using namespace texel;

namespace {

/// A frame that comes in bands is shrunk as they come, to about this size.
Frame smallFrameOf(Source& source, const io::ReadOptions& options, Size size) {
    Frame small;
    forEachBand(source, options, [&](const Frame& band) {
        const auto rowAt = [&](int y) { return int(std::int64_t{y} * size.height / band.info.size.height); };
        if (band.onHost.size() == band.info.size) {
            small = band;
            return;
        }
        const int top = rowAt(band.onHost.origin().y);
        const int rows = rowAt(placeOf(band.onHost).bottom()) - top;
        if (rows == 0)
            return;
        Step shrink = makeStep(StepKind::Resize, {double(size.width), double(rows)});
        // Averaging would blend missing values with the others.
        shrink.filter = band.info.pixelFormat.isData() ? Filter::Nearest : Filter::Bilinear;
        const Image part = Engine::cpu().process(band.onHost, {&shrink, 1});
        if (!small.onHost) {
            small = band;
            small.onHost = Image(size, part.format());
        }
        small.onHost.paste(part, {0, top});
    });
    return small;
}

} // namespace

QImage thumbnailOf(const Path& path, QSize room, const std::stop_token& stop) {
    const auto source = std::make_shared<FileSource>(path);
    io::ReadOptions options{.salvage = true, .stop = stop};
    io::FileInfo info = source->describe(options);
    const QSize fitted =
        QSize(info.size.width, info.size.height).scaled(room, Qt::KeepAspectRatio).expandedTo({1, 1});
    const Size size{fitted.width(), fitted.height()};
    if (info.format == "jpeg" && info.size.width >= 16 * size.width) {
        options.shrink = 8;
        info = source->describe(options);
    }
    if (info.tile.height == 0 && info.imageBytes() > 512 << 20)
        return {};
    const Frame frame = smallFrameOf(*source, options, {4 * size.width, 4 * size.height});
    const Engine engine = Engine::cpu();
    const Surface image = frame.on(engine);
    const QSize shown = frame.metadata.pixelAspect == 1
                            ? fitted
                            : QSizeF(size.width * frame.metadata.pixelAspect, size.height)
                                  .scaled(room, Qt::KeepAspectRatio)
                                  .toSize()
                                  .expandedTo({1, 1});
    PaneValues values = paneValuesFor(image.format(), openingOf(frame), usualLookOf(frame));
    findRanges(engine, std::array{RangedPane{image, values}}, {});
    return io::toQImage(
        smallPicture(engine, image, {shown.width(), shown.height()}, values.look, {.checkerSize = 4}));
}

} // namespace texelview
