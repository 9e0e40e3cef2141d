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

Rect windowOf(const Image& image) {
    return {image.origin().x, image.origin().y, image.width(), image.height()};
}

} // namespace

std::optional<Rect> sharedCanvas(const io::ImageFile& a, const io::ImageFile& b) {
    const Rect first = windowOf(a.image);
    const Rect second = windowOf(b.image);
    if (!a.metadata.displayWindow || a.metadata.displayWindow != b.metadata.displayWindow || first == second)
        return {};
    // OpenEXR keeps coordinates within half of an int's range.
    const Point corner{std::min(first.x, second.x), std::min(first.y, second.y)};
    return Rect{corner.x, corner.y, std::max(first.right(), second.right()) - corner.x,
                std::max(first.bottom(), second.bottom()) - corner.y};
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

Surface placedOn(const Engine& engine, const Surface& image, Rect canvas) {
    const Format& format = image.format();
    Image whole(checkedSize(canvas.width, canvas.height), format);
    std::memset(whole.row(0), 0, whole.bytes());
    if (format.isAlpha(format.channels - 1) && !format.hasAlpha) {
        io::withSampleType(format.depth, [&]<typename Sample>(Sample) {
            for (std::int64_t i = 1; i <= canvas.size().pixels(); ++i)
                whole.row<Sample>(0)[i * format.channels - 1] = io::opaque<Sample>;
        });
    }
    whole.paste(engine.download(image), {image.origin().x - canvas.x, image.origin().y - canvas.y});
    return engine.upload(std::move(whole).frozen());
}

Surface resultPlacedOn(const Engine& engine, const Surface& result, const Surface& source,
                       std::optional<Rect> canvas) {
    return canvas && result.size() == source.size() && result.origin() == source.origin()
               ? placedOn(engine, result, *canvas)
               : result;
}

} // namespace texelview
