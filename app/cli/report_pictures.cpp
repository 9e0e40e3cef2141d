#include "cli/report.h"

#include "io/qt_image.h"
#include "io/recipes/step_text.h"

#include <QBuffer>
#include <QRect>
#include <QRectF>

namespace texelview::cli {
namespace {

using namespace texel;

constexpr double longestSide = 1024;
constexpr int mostRings = 3;
/// Of the true pixels that a shrunken picture has around a ring.
constexpr int patchSide = 96;

QString gradientOf(MapKind kind) {
    QStringList stops;
    for (int i = 0; i < 256; i += 15)
        stops << QColor(colorScale(kind)[i][0], colorScale(kind)[i][1], colorScale(kind)[i][2]).name();
    return stops.join(',');
}

QString dataUrl(const Image& picture) {
    QBuffer png;
    io::toQImage(picture).save(&png, "PNG");
    return "data:image/png;base64," + png.data().toBase64();
}

QString styleOf(const QRectF& part, Size whole) {
    const auto percent = [](double length, int of) {
        return QString::number(100 * length / of, 'f', 6) + '%';
    };
    return "left:" + percent(part.x(), whole.width) + ";top:" + percent(part.y(), whole.height) +
           ";width:" + percent(part.width(), whole.width) + ";height:" + percent(part.height(), whole.height);
}

QString layerOf(const PairMeasurer::Shown& pair, int index, const std::vector<Difference>& worst) {
    const Surface& image = pair.images[index];
    const Size whole = image.size();
    const double zoom = std::min(1.0, longestSide / std::max(whole.width, whole.height));
    const Size size{int(std::ceil(whole.width * zoom)), int(std::ceil(whole.height * zoom))};
    QString html = QString(R"(<img alt="%1" src="%2">)")
                       .arg(std::array{"A", "B", "Error map"}[index],
                            dataUrl(smallPicture(pair.engine, image, size, pair.looks[index])));
    for (const auto& [at, error] : worst) {
        const Rect patch =
            intersection({at.x - patchSide / 2, at.y - patchSide / 2, patchSide, patchSide}, Rect::of(whole));
        if (zoom < 1)
            html += QString(R"(<img class="patch" alt="" style="%1" src="%2">)")
                        .arg(styleOf(QRect(patch.x, patch.y, patch.width, patch.height), whole),
                             dataUrl(partPicture(pair.engine, image, patch, pair.looks[index])));
    }
    for (const auto& [at, error] : index == 2 ? worst : std::vector<Difference>())
        html += QString(R"(<u style="%1"></u>)").arg(styleOf(QRect(at.x, at.y, 1, 1), whole));
    return R"(<div class="layer"><div class="plane">)" + html + "</div></div>";
}

} // namespace

QString picturesOf(const PairMeasurer::Shown& pair, MapKind map, double gain) {
    std::vector<Difference> worst = pair.differences;
    worst.resize(std::min<std::size_t>(worst.size(), mostRings));
    for (auto& [at, error] : worst)
        at = {at.x - pair.region.x, at.y - pair.region.y};
    QString buttons;
    for (const auto& [at, error] : worst)
        buttons += QString(R"( <button data-x="%1" data-y="%2">%1, %2</button>)").arg(at.x).arg(at.y);
    const auto [low, high] = rangeOfMap(map, gain);
    const QString legend = QString("Error (%1): %2 <b style=\"background:linear-gradient(90deg,%3)\"></b> %4")
                               .arg(io::text(mapNames()[int(map)]), QString::number(low), gradientOf(map),
                                    QString::number(high));
    const auto [width, height] = pair.images[0].size();
    return QString(R"(<div class="pictures" data-width="%1" data-height="%2">
<figure><div class="view wipe">%3%4<i></i></div>
<figcaption>A <input type="range" min="0" max="100" step="any" value="50" aria-label="Wipe between A and B"> B</figcaption></figure>
<figure><div class="view">%5</div><figcaption>%6</figcaption></figure>
<p class="zoom"><button data-by="2" aria-label="Zoom in">+</button> <button data-by="0.5" aria-label="Zoom out">−</button> <button data-by="0">Fit</button> %7%8</p></div>)")
        .arg(QString::number(width), QString::number(height), layerOf(pair, 0, worst),
             layerOf(pair, 1, worst), layerOf(pair, 2, worst), legend,
             worst.empty() ? "" : "Worst pixels:" + buttons,
             std::max(width, height) > longestSide
                 ? " The pictures are reduced, but for the pixels around these."
                 : "");
}

} // namespace texelview::cli
