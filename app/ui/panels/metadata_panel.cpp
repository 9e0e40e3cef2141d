#include "ui/panels/panels.h"

#include "io/recipes/step_text.h"
#include "ui/desktop/translation.h"
#include "ui/widgets/theme.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace texelview {
namespace {

using Fields = QList<std::pair<QString, QString>>;

Fields videoFields(const io::FileInfo& info, const std::optional<io::VideoMoment>& moment) {
    if (!info.video || !moment)
        return {};
    return {{Text::tr("Codec"), info.video->codec + ", " + info.video->pixelFormat},
            {Text::tr("Matrix"), info.video->matrix},
            {Text::tr("Length"), io::timeText(info.video->seconds)},
            {Text::tr("Rate"), Text::tr("%1 fps").arg(info.video->framesPerSecond, 0, 'g', 5)},
            {Text::tr("Decoder"), moment->isFromNvdec ? "NVDEC" : Text::tr("FFmpeg, on the CPU")}};
}

Fields fieldsOf(const Document& document) {
    const auto& [info, metadata, nonFinitePixels, damage, stored, moment] =
        static_cast<const io::Description&>(document.image());
    const std::optional<double>& noData = info.pixelFormat.noData;
    const auto [inode, bytes, seconds, nanoseconds] = document.image().revision.file;
    if (!document.isReadable())
        return {{Text::tr("Name"), document.name()}, {Text::tr("Damage"), document.image().failure}};
    const bool isFile = !document.path().isEmpty();
    const Fields fields{
        {Text::tr("Name"), document.name()},
        {Text::tr("Folder"), isFile ? document.path().folder().shown() : QString()},
        {Text::tr("File size"), isFile ? bytesText(bytes) : QString()},
        {Text::tr("Modified"),
         isFile ? QDateTime::fromSecsSinceEpoch(seconds).toString("yyyy-MM-dd hh:mm:ss") : QString()},
        {Text::tr("Format"), info.format.toUpper()},
        {Text::tr("Pixels"), io::text(info.size)},
        {Text::tr("Window"), windowText(info)},
        {Text::tr("Pixel aspect"),
         metadata.pixelAspect != 1 ? QString::number(metadata.pixelAspect) : QString()},
        {Text::tr("Resolution"),
         metadata.dotsPerInch
             ? Text::tr("%1 × %2 dpi").arg(metadata.dotsPerInch->width()).arg(metadata.dotsPerInch->height())
             : QString()},
        {Text::tr("Type"), typeText(info)},
        {Text::tr("Channels"), channelsText(info)},
        {Text::tr("No data"), noData ? QString::number(*noData) : QString()},
        {Text::tr("Profile"), info.profile},
        {Text::tr("Frames"), info.frameCount > 1 ? QString::number(info.frameCount) : QString()},
        {Text::tr("Layers"), info.layers.join(", ")},
        {Text::tr("NaN or infinite"), nonFinitePixels > 0 ? QString::number(nonFinitePixels) : QString()},
        {Text::tr("Remarks"), info.remarks.join(' ')},
        {Text::tr("Damage"), damage}};
    return fields + videoFields(info, moment) + metadata.fields;
}

} // namespace

QWidget* makeMetadataPanel(ImageSet& images) {
    auto* tree = new QTreeWidget;
    tree->setObjectName("metadataList");
    tree->setAccessibleName(Text::tr("Metadata"));
    tree->setColumnCount(2);
    tree->setHeaderHidden(true);
    tree->setRootIsDecorated(false);
    tree->setTextElideMode(Qt::ElideMiddle);
    tree->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    tree->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    tree->setUniformRowHeights(true);
    const auto refresh = [tree, &images] {
        const Document* document = images.current();
        tree->clear();
        for (const auto& [name, value] : document ? fieldsOf(*document) : Fields()) {
            if (value.isEmpty())
                continue;
            auto* item = new QTreeWidgetItem(tree, {name, value.left(300).simplified()});
            item->setToolTip(0, plainToolTip(name));
            item->setForeground(0, tree->palette().placeholderText());
            item->setToolTip(1, plainToolTip(value.left(2000)));
        }
        tree->setFixedHeight(std::max(tree->sizeHintForRow(0), 0) * tree->topLevelItemCount() + 2);
    };
    // Text must not hold up a live image's frame.
    auto* soon = new Delay(100, refresh);
    soon->setParent(tree);
    QObject::connect(&images, &ImageSet::currentChanged, tree, refresh);
    QObject::connect(&images, &ImageSet::imageChanged, tree, [=, &images] {
        const Frame* image = images.current() ? &images.current()->image() : nullptr;
        image && (image->source->isLive() || image->video) ? soon->start() : refresh();
    });
    auto* panel = new QWidget;
    panel->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    QVBoxLayout* column = makeColumn(panel, 4, {6, 6, 10, 8});
    column->addWidget(makeCameraSection(images));
    column->addWidget(tree);
    return panel;
}

} // namespace texelview
