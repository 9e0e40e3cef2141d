#include "model/compare/canvas.h"

#include "io/support/samples.h"

#include <QCoreApplication>

#include <cstring>

namespace texelview {

using namespace texel;

namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(Canvas)
};

} // namespace

std::optional<Rect> sharedCanvas(std::span<const ExrWindows> all) {
    std::optional<Rect> canvas;
    for (const ExrWindows& each : all) {
        if (!each.sharesDisplayWith(all[0]) || each.data == all[0].data)
            continue;
        // OpenEXR keeps coordinates within half of an int's range.
        const Rect box = canvas.value_or(all[0].data);
        const Point corner{std::min(box.x, each.data.x), std::min(box.y, each.data.y)};
        canvas = {corner.x, corner.y, std::max(box.right(), each.data.right()) - corner.x,
                  std::max(box.bottom(), each.data.bottom()) - corner.y};
    }
    return canvas;
}

std::optional<Rect> sharedCanvas(const io::ImageFile& a, const io::ImageFile& b) {
    return sharedCanvas(std::array{ExrWindows::of(a), ExrWindows::of(b)});
}

std::optional<Rect> partSpanned(std::optional<Rect> canvas, const ExrWindows& a, const ExrWindows& b,
                                Size shown) {
    const Rect box = sharedCanvas(std::array{a, b}).value_or(a.data);
    if (!canvas || canvas == box || shown != canvas->size() || !a.sharesDisplayWith(b))
        return {};
    return Rect{box.x - canvas->x, box.y - canvas->y, box.width, box.height};
}

QStringList canvasNote(const io::ImageFile& a, const io::ImageFile& b) {
    QStringList notes;
    if (const auto canvas = sharedCanvas(a, b))
        notes << Text::tr("The data windows differ, and are compared in place, over %1x%2 from %3, %4.")
                     .arg(canvas->width)
                     .arg(canvas->height)
                     .arg(canvas->x)
                     .arg(canvas->y);
    else if (a.metadata.displayWindow && b.metadata.displayWindow &&
             a.metadata.displayWindow != b.metadata.displayWindow)
        notes << Text::tr("The display windows differ, so the images are compared corner to corner.");
    if (a.metadata.pixelAspect != b.metadata.pixelAspect)
        notes << Text::tr("The pixel aspects differ: %1 and %2.")
                     .arg(a.metadata.pixelAspect)
                     .arg(b.metadata.pixelAspect);
    return notes;
}

Image blackImage(Size size, const Format& format, bool isOpaque) {
    Image image(size, format);
    std::memset(image.row(0), 0, image.bytes());
    if (format.isAlpha(format.channels - 1) && (isOpaque || !format.hasAlpha)) {
        io::withSampleType(format.depth, [&]<typename Sample>(Sample) {
            for (std::int64_t i = 1; i <= size.pixels(); ++i)
                image.row<Sample>(0)[i * format.channels - 1] = io::opaque<Sample>;
        });
    }
    return image;
}

Surface placedOn(const Engine& engine, const Surface& image, Rect canvas) {
    Image whole = blackImage(checkedSize(canvas.width, canvas.height), image.format(), false);
    whole.paste(engine.download(image), {image.origin().x - canvas.x, image.origin().y - canvas.y});
    return engine.upload(std::move(whole).frozen());
}

Surface resultPlacedOn(const Engine& engine, const Surface& result, Rect source, std::optional<Rect> canvas) {
    return canvas && placeOf(result) == source ? placedOn(engine, result, *canvas) : result;
}

} // namespace texelview
