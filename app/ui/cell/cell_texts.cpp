#include "ui/cell/cell_texts.h"
#include "base/messages.h"
#include "core/stacks/projection.h"
#include "io/image_file.h"

#include "core/pairs/verdict.h"

namespace texelview {

using namespace texel;

namespace {

void append(QJsonArray& line, const QString& title, const QString& text) {
    line.append(QJsonArray{title, text});
}

QString channelsText(const Format& format, const std::function<QString(int row)>& textOf) {
    QStringList texts;
    for (const int channel : format.ownChannels())
        texts << textOf(rowOf(format, channel));
    return texts.join(' ');
}

QString differenceText(const PixelValue& a, const PixelValue& b, int row) {
    const std::optional<long double> difference = PixelValue::difference(a, b, row);
    return !difference ? "–"
                       : (*difference > 0 && std::isfinite(*difference) ? "+" : "") + valueText(*difference);
}

} // namespace

QJsonArray readoutOf(const Workspace& workspace) {
    const Comparison& comparison = workspace.comparison;
    const std::optional<Probe::Reading>& reading = comparison.probe().reading();
    if (!reading)
        return {};
    QJsonArray line;
    const QString& tile = workspace.stackProbe.tileName();
    append(line, tile.isEmpty() ? tile : tile + ':',
           QString("%1, %2").arg(reading->position.x).arg(reading->position.y));
    const Sides& pair = comparison.probe().pointedAt();
    const ImageVersion third = comparison.thirdUnderCursor();
    const bool hasTwo = comparison.hasPair() || third.document;
    const std::optional<PixelValue>& a = reading->values[0];
    const std::optional<PixelValue>& b = reading->values[1];
    if (a)
        append(line, hasTwo ? "A" : "=",
               channelsText(pair.a.format(), [&](int row) { return valueText(a->channels.at(row)); }));
    if (b && hasTwo)
        append(line, third.document ? third.label() : "B",
               channelsText(pair.b.format(), [&](int row) { return valueText(b->channels.at(row)); }));
    if (a && b && hasTwo)
        append(line, third.document ? Text::tr("less A") : "B − A",
               channelsText(pair.a.format(), [&](int row) { return differenceText(*a, *b, row); }));
    for (const QString& value : workspace.stackProbe.values())
        append(line, {}, value);
    return line;
}

QJsonArray figureLineOf(const Workspace& workspace) {
    const std::optional<PairMeasures>& measures = workspace.comparison.comparer().measures();
    if (!measures)
        return {};
    const Frame& b = workspace.images.side(1).document->image();
    QStringList scope;
    if (workspace.images.pictures().size() > 2)
        scope << workspace.images.side(1).label(false);
    if (b.info.frameCount > 1 && !projects(workspace.images.side(1).request().recipe))
        scope << Text::tr("Only %1").arg(io::placeText(b.info.axes, b.part.frame));
    if (const std::optional<Rect>& region = workspace.viewModel.state().region)
        scope << Text::tr("%1×%2 region").arg(region->width).arg(region->height);
    QJsonArray line;
    append(line, scope.isEmpty() ? QString() : scope.join(", ") + ':', verdictOf(*measures));
    for (const auto& [label, value] : figuresOf(*measures))
        append(line, label, value);
    return line;
}

QString remarksOf(const Workspace& workspace) {
    if (!workspace.comparison.hasPair())
        return {};
    const Frame& a = workspace.images.side(0).document->image();
    const Frame& b = workspace.images.side(1).document->image();
    QString remarks = workspace.comparison.remarks();
    if (a.info.frameCount != b.info.frameCount)
        return Text::tr("A has %1 frames, and B %2.").arg(a.info.frameCount).arg(b.info.frameCount) + ' ' +
               remarks;
    // The line above says which is measured.
    for (const QString& sentence : io::whatIsLeftUnread(b.info, b.part.frame))
        remarks.remove(sentence);
    return remarks.simplified();
}

QJsonArray crosshairsOf(const Scene& scene, const ViewModel& viewModel) {
    QJsonArray places;
    const std::optional<QPointF>& cursor = viewModel.cursor();
    for (int i = 0; cursor && i < std::ssize(scene.panes); ++i) {
        const ScenePane& pane = scene.panes[i];
        if (!pane.content.picture ||
            pane.area ==
                scene.panes.at(std::min<int>(viewModel.paneUnderCursor(), int(scene.panes.size()) - 1)).area)
            continue;
        const Size size = pane.content.picture.size;
        const QPointF place = pane.toFrame({cursor->x() * size.width, cursor->y() * size.height});
        if (pane.clip.contains({int(place.x()), int(place.y())}))
            places.append(QJsonArray{place.x() / scene.size.width, place.y() / scene.size.height});
    }
    return places;
}

} // namespace texelview
