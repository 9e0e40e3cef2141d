#include "base/messages.h"
#include "core/figure/figure.h"
#include "core/panes/pane_marks.h"
#include "core/view/pixel_value.h"
#include "io/files/atomic_file.h"
#include "io/qt_image.h"

#include <QBuffer>
#include <QFont>
#include <QIODevice>
#include <QPageSize>
#include <QPaintDevice>
#include <QPainter>
#include <QPdfWriter>
#include <QPen>
#include <QPoint>
#include <QRectF>
#include <QRgb>
#include <QTransform>

namespace texelview {
namespace {

using namespace texel;

/// Okabe and Ito's, which stay apart for colour-blind readers.
constexpr std::array<QRgb, mostInsets> insetColors{0xe69f00, 0x56b4e9, 0x009e73,
                                                   0xcc79a7, 0xf0e442, 0xd55e00};

class FigurePainter {
public:
    FigurePainter(const Figure& figure, const FigureLayout& layout, QPaintDevice& device)
        : figure_(figure), layout_(layout), choices_(figure.view.figure), painter_(&device) {}

    void paint() {
        painter_.setRenderHint(QPainter::LosslessImageRendering);
        painter_.fillRect(QRect({}, layout_.size()), choices_.background);
        for (int i = 0; i < std::ssize(figure_.panes); ++i) {
            const Figure::Pane& pane = figure_.panes[i];
            write(layout_.line(i, 0), pane.label);
            for (int line = 1; const Score& score : pane.scores)
                write(layout_.line(i, line++), labelOf(*score.metric) + ' ' + score.text(), 0.85,
                      score.isBest);
            if (pane.map.picture)
                paintMap(i);
            if (pane.content.picture)
                paintPictures(i);
            else
                paintProblem(layout_.picture(i), pane.problem);
            if (pane.content.picture && !pane.problem.isEmpty())
                write(layout_.line(i, 1), pane.problem, 0.85);
        }
    }

private:
    QColor ink() const {
        return qGray(choices_.background.rgb()) > 127 ? QColor(0x111111) : QColor(0xf0f0f0);
    }

    void setFont(double size, bool isBold) {
        QFont font;
        font.setPixelSize(std::max(qRound(size), 1));
        font.setBold(isBold);
        font.setHintingPreference(QFont::PreferNoHinting);
        font.setStyleStrategy(QFont::NoSubpixelAntialias);
        painter_.setFont(font);
        painter_.setPen(ink());
    }

    /// A long text is set smaller, and only cut once that would make it unreadable.
    void write(const QRect& box, const QString& given, double scale = 1, bool isBold = false) {
        const QString text = given.simplified();
        setFont(layout_.fontSize() * scale, isBold);
        const double fits = double(box.width()) / std::max(painter_.fontMetrics().horizontalAdvance(text), 1);
        if (fits < 1)
            setFont(std::floor(layout_.fontSize() * scale * std::max(fits, 0.55)), isBold);
        painter_.drawText(box, Qt::AlignCenter | Qt::TextSingleLine,
                          painter_.fontMetrics().elidedText(text, Qt::ElideMiddle, box.width() + 1));
    }

    void paintProblem(const QRect& box, const QString& problem) {
        painter_.fillRect(box, QColor(128, 128, 128, 50));
        setFont(layout_.fontSize() * 0.7, false);
        painter_.drawText(box.adjusted(4, 4, -4, -4), Qt::AlignCenter | Qt::TextWordWrap, problem);
    }

    int stroke() const { return std::max(layout_.size().width() / 600, 1); }

    void frame(const QRect& inside, QRgb color) {
        const double half = stroke() / 2.0;
        painter_.setPen(QPen(QColor(color), stroke(), Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter_.drawRect(QRectF(inside).adjusted(half, half, -half, -half));
    }

    /// Its image lies at `placement`, of which a frame of that size shows a part.
    QImage render(const PaneContent& content, Placement placement, Size size, Look look) const {
        const ScenePane pane{content, Rect::of(size), Rect::of(size), placement};
        // The cells of a mosaic that have no tile show the ground.
        if (const QColor& ground = choices_.background; content.mosaic)
            look.background = {std::uint8_t(ground.red()), std::uint8_t(ground.green()),
                               std::uint8_t(ground.blue())};
        return io::toQImage(
            figure_.engine.download(renderView(figure_.engine, size, pane.enginePanes(), look)));
    }

    void paintWhole(PaneContent content, const QRect& place, const Look& look) {
        const Size size{place.width(), place.height()};
        painter_.drawImage(place,
                           render(content, {0, 0, double(size.width), double(size.height)}, size, look));
        content.aspect = double(size.width) * content.picture.size.height /
                         (double(size.height) * content.picture.size.width);
        const Rect box{place.x(), place.y(), size.width, size.height};
        const ScenePane pane{
            content, box, box, {double(box.x), double(box.y), double(box.width), double(box.height)}};
        const double unit = layout_.fontSize() / 18.0;
        setFont(layout_.fontSize(), false);
        painter_.save();
        painter_.setClipRect(place);
        paintTiles(painter_, pane, unit);
        paintArrows(painter_, pane, unit);
        paintKey(painter_, pane, unit);
        if (figure_.view.showsScaleBar)
            paintScaleBar(painter_, pane, unit);
        painter_.restore();
    }

    void paintBar(const QRect& box, const ColorScale& colors, Interval ends, const QString& title) {
        const QRect strip(box.topLeft(), QSize(box.width(), std::max(box.height() / 3, 1)));
        painter_.drawImage(strip,
                           QImage(colors[0].data(), 256, 1, QImage::Format_RGBX8888).scaled(strip.size()));
        setFont(layout_.fontSize() * 0.7, false);
        const QString low = valueText(ends.low, 4);
        const QString high = valueText(ends.high, 4);
        painter_.drawText(box, Qt::AlignLeft | Qt::AlignBottom, low);
        painter_.drawText(box, Qt::AlignRight | Qt::AlignBottom, high);
        const int room = box.width() - 2 * painter_.fontMetrics().horizontalAdvance(
                                               (low.size() > high.size() ? low : high) + "  ");
        painter_.drawText(box, Qt::AlignHCenter | Qt::AlignBottom,
                          painter_.fontMetrics().elidedText(title, Qt::ElideRight, room));
    }

    void paintMap(int index) {
        const ViewState& view = figure_.view;
        paintWhole(figure_.panes[index].map, layout_.map(index), {});
        paintBar(layout_.bar(index, true), colorScale(view.map), rangeOfMap(view.map, view.gain),
                 engineWords(mapCatalog()[int(view.map)].legend));
    }

    void paintPictures(int index) {
        const PaneContent& content = figure_.panes[index].content;
        const Look look{.exposure = figure_.view.exposure, .channel = figure_.view.channel};
        const Size own = content.picture.size;
        const Size reference = figure_.panes[0].content.picture.size;
        QRect place = layout_.picture(index);
        if (own != reference) {
            const QSize fitted =
                QSize(own.width, own.height).scaled(place.size(), Qt::KeepAspectRatio).expandedTo({1, 1});
            place = {place.topLeft() +
                         QPoint(place.width() - fitted.width(), place.height() - fitted.height()) / 2,
                     fitted};
        }
        paintWhole(content, place, look);
        if (const ValueLook& values = content.values.look; hasColorBar(values)) {
            const Format& format = content.picture.surface.format();
            const auto [low, high] = values.range.value_or(typeRange(format));
            const double gain = std::exp2(look.exposure);
            paintBar(layout_.bar(index, false), colorsOf(values, format), {low / gain, high / gain}, {});
        }
        for (int i = 0; i < std::ssize(choices_.insets); ++i) {
            const Rect inset = choices_.insets[i];
            // An image of another size shows the same subject.
            const auto scaledTo = [&](double width, double height) {
                return QTransform::fromScale(width / reference.width, height / reference.height)
                    .mapRect(QRectF(inset.x, inset.y, inset.width, inset.height))
                    .toAlignedRect();
            };
            const QRect part = scaledTo(own.width, own.height) & QRect(0, 0, own.width, own.height);
            const QRect target = layout_.inset(index, i);
            // Enlarged here, as a PDF viewer would smooth it.
            const QImage pixels =
                render(content, {-double(part.x()), -double(part.y()), double(own.width), double(own.height)},
                       {part.width(), part.height()}, look);
            painter_.drawImage(target,
                               pixels.scaled(target.size(), Qt::IgnoreAspectRatio,
                                             target.width() >= part.width() ? Qt::FastTransformation
                                                                            : Qt::SmoothTransformation));
            frame(target, insetColors[i]);
            frame(scaledTo(place.width(), place.height())
                          .translated(place.topLeft())
                          .adjusted(-stroke(), -stroke(), stroke(), stroke()) &
                      place,
                  insetColors[i]);
        }
    }

    const Figure& figure_;
    const FigureLayout& layout_;
    const FigureChoices& choices_;
    QPainter painter_;
};

/// A character that no font has is drawn as nothing, or as a box.
void checkFontsHave(const QString& label) {
    const QFontMetrics fonts{QFont()};
    for (const char32_t character : label.simplified().toUcs4()) {
        // Joiners and variation selectors only change their neighbours.
        const bool isDrawn = QChar::category(character) != QChar::Other_Format &&
                             !(character >= 0xfe00 && character <= 0xfe0f);
        if (isDrawn && !fonts.inFontUcs4(character))
            refuse(QString("no font here has U+%1, in the label \"%2\"; install one, such as Noto, or change "
                           "the label")
                       .arg(QString::number(character, 16).toUpper().rightJustified(4, '0'), label));
    }
}

QByteArray pdfOf(const Figure& figure) {
    constexpr int dotsPerInch = 300;
    const FigureLayout layout(figure);
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&file);
    pdf.setCreator("Texelview " TEXELVIEW_VERSION);
    pdf.setResolution(dotsPerInch);
    // A page is whole points wide and high.
    const QSizeF points = QSizeF(layout.size()) * 72 / dotsPerInch;
    pdf.setPageSize(
        QPageSize(QSize(int(std::ceil(points.width())), int(points.height())), {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    FigurePainter(figure, layout, pdf).paint();
    return file.data();
}

} // namespace

QImage drawFigure(const Figure& figure) {
    const FigureLayout layout(figure);
    QImage image(layout.size(), QImage::Format_ARGB32_Premultiplied);
    if (image.isNull())
        throw OutOfMemory("not enough memory for the figure");
    image.fill(Qt::transparent);
    FigurePainter(figure, layout, image).paint();
    return image;
}

void writeFigure(const Path& path, const Figure& figure, const io::WriteOptions& options) {
    for (const Figure::Pane& pane : figure.panes)
        checkFontsHave(pane.label);
    if (path.extension() == "pdf")
        return io::writeFile(path, pdfOf(figure), options.overwrite);
    const Image pixels = io::fromQImage(drawFigure(figure), figure.view.figure.background.alpha() < 255);
    io::writeImage(path, Engine::cpu().process(pixels, {}, {.depth = io::storableDepth(path, Depth::U8)}), {},
                   options);
}

} // namespace texelview
