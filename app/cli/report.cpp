#include "cli/report.h"

#include "base/messages.h"
#include "io/qt_image.h"
#include "io/recipes/step_text.h"
#include "model/view/display_range.h"

#include <QBuffer>
#include <QFile>

#include <cmath>

namespace texelview::cli {

using namespace texel;

namespace {

QString element(const char* tag, const QString& text, const QString& attributes = {}) {
    return QString("<%1%2>%3</%1>").arg(tag, attributes, text.toHtmlEscaped());
}

QString statusOf(const PairResult& result) {
    return element("span", result.verdict(), QString(" class=\"status %1\"").arg(result.status()));
}

QString tableRow(const PairResult& result, int index, bool hasSection, std::size_t figures) {
    const QString acrossFigures = QString(R"( colspan="%1" class="why")").arg(figures);
    QString row = "<tr><td>" +
                  (hasSection ? element("a", result.title(), QString(" href=\"#pair%1\"").arg(index))
                              : result.title().toHtmlEscaped()) +
                  "</td><td>" + statusOf(result) + "</td>";
    if (!result.measures)
        return row + element("td", result.error, acrossFigures) + "</tr>\n";
    for (const auto& [name, value] : figuresOf(*result.measures))
        row += element("td", value);
    row += "</tr>\n";
    if (const QString remarks = result.remarks().join(' '); !hasSection && !remarks.isEmpty())
        row += "<tr><td></td><td></td>" + element("td", remarks, acrossFigures) + "</tr>\n";
    return row;
}

QString gradientOf(MapKind kind) {
    QStringList stops;
    for (int i = 0; i < 256; i += 15)
        stops << QColor(colorScale(kind)[i][0], colorScale(kind)[i][1], colorScale(kind)[i][2]).name();
    return stops.join(',');
}

QByteArray section(const PairResult& result, const ReportPictures& pictures, int index,
                   const QString& legend) {
    const auto& [a, b, map] = pictures;
    return QString(R"(<section id="pair%1"><h2>%2 %3</h2>%4<div class="pictures">
<figure><div class="wipe"><img alt="A" src="%5"><img alt="B" src="%6"><i></i></div>
<figcaption>A <input type="range" min="0" max="100" step="any" value="50" aria-label="Wipe between A and B"> B</figcaption></figure>
<figure><img alt="Error map" src="%7"><figcaption>%8</figcaption></figure></div></section>
)")
        .arg(QString::number(index), result.title().toHtmlEscaped(), statusOf(result),
             element("p", result.remarks().join(' ')), a, b, map, legend)
        .toUtf8();
}

} // namespace

QByteArray reportPicture(const Engine& engine, const Surface& image, const ValueLook& values) {
    constexpr double longestSide = 1024;
    const auto [width, height] = image.size();
    const double zoom = std::min(1.0, longestSide / std::max(width, height));
    const Size size{int(std::ceil(width * zoom)), int(std::ceil(height * zoom))};

    QBuffer png;
    io::toQImage(smallPicture(engine, image, size, values)).save(&png, "PNG");
    return "data:image/png;base64," + png.data().toBase64();
}

QByteArray toHtml(const Report& report) {
    constexpr qsizetype mostPictureBytes = 30'000'000;
    const auto& [a, b, results, metrics, givenRemarks, map, gain, picturesOf] = report;
    const QString legend =
        QString("Error (%1): %2 <b style=\"background:linear-gradient(90deg,%3)\"></b> %4")
            .arg(io::text(mapNames()[int(map)]), QString::number(rangeOfMap(map, gain).low), gradientOf(map),
                 QString::number(rangeOfMap(map, gain).high));
    QString headings;
    for (const MetricInfo* metric : metrics)
        headings += element("th", labelOf(*metric));
    QString rows;
    QByteArray sections;
    QStringList remarks = givenRemarks;
    int leftOut = 0;
    for (int i = 0; i < std::ssize(results); ++i) {
        const PairResult& result = results[i];
        const bool deservesPictures =
            result.measures ? result.measures->errors.differingPixels > 0 || (!a.isFolder() && !result.part)
                            : result.sizesDiffer;
        const qsizetype before = sections.size();
        try {
            if (deservesPictures && before < mostPictureBytes)
                sections += section(result, picturesOf(result), i, legend);
        } catch (const std::exception&) {
            remarks << messageOf(std::current_exception()) + '.';
        }
        leftOut += deservesPictures && sections.size() == before;
        rows += tableRow(result, i, sections.size() > before, metrics.size());
    }
    if (leftOut > 0)
        remarks.prepend(
            QString("Only the worst have pictures: those of %1 more that differ are left out.").arg(leftOut));

    QFile file(":/report.html");
    [[maybe_unused]] const bool isBuiltIn = file.open(QIODevice::ReadOnly);
    const QString page = QString::fromUtf8(file.readAll());
    // One call fills every place, so that a % in a file's name is never taken for another.
    const QString top = page.section("%7", 0, 0)
                            .arg(a.shown().toHtmlEscaped(), b.shown().toHtmlEscaped(), summaryOf(results),
                                 headings, rows, remarks.join(' ').toHtmlEscaped());
    return top.toUtf8() + sections + page.section("%7", 1).toUtf8();
}

} // namespace texelview::cli
