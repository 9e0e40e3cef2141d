#include "ui/shell/window_parts.h"

#include "ui/desktop/translation.h"

#include "ui/widgets/theme.h"

#include <QProgressBar>

namespace texelview {
namespace {

QString dimensions(texel::Size size) {
    return QString("%1 × %2").arg(size.width).arg(size.height);
}

QString describeImage(const Document& document) {
    if (!document.isReadable())
        return document.image().failure;
    const io::FileInfo& info = document.image().info;
    QString size = dimensions(info.size);
    if (document.result() && document.result().size != info.size)
        size += " → " + dimensions(document.result().size);
    const Frame& file = document.image();
    QStringList parts{QString(size + ' ' + windowText(info)).trimmed(),
                      (info.video && !info.video->codec.isEmpty()
                           ? QStringList{info.video->codec, info.video->pixelFormat}
                           : QStringList{typeText(info), channelsText(info), info.format.toUpper()})
                          .join(' ')
                          .trimmed()};
    if (info.pixelFormat.isData())
        parts << Text::tr("data");
    if (file.metadata.pixelAspect != 1)
        parts << Text::tr("pixel aspect %1").arg(file.metadata.pixelAspect);
    if (!info.profile.isEmpty())
        parts << info.profile;
    if (!document.image().damage.isEmpty())
        parts << Text::tr("damaged");
    return parts.join("  ·  ");
}

} // namespace

QWidget* makeStatusBar(ImageSet& images, EngineHost& engines, Opener& opener, Saver& saver, ImageView& view,
                       NoticeBar& notices, QWidget* live) {
    auto* bar = new QFrame;
    bar->setObjectName("statusBar");
    QLabel* image = elidedLabel("statusImage");
    auto* progress = new QProgressBar;
    progress->setFixedSize(140, 8);
    progress->setTextVisible(false);
    QToolButton* cancel = iconButton("close", Text::tr("Stop opening (Esc)"));
    QLabel* path = plainLabel({}, "statusPath");
    QLabel* device = plainLabel({}, "statusDevice");
    auto* facts = new QWidget;
    QHBoxLayout* factsRow = makeRow(facts, 18, {10, 0, 10, 0});
    factsRow->addWidget(image, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{live, path, device})
        factsRow->addWidget(widget);
    QHBoxLayout* row = makeRow(bar, 4);
    row->addWidget(&notices, 1);
    row->addWidget(facts, 1);
    row->addWidget(progress);
    row->addWidget(cancel);
    // As tall as a notice with its buttons, so that one never moves the pictures.
    row->addStrut(bar->fontMetrics().height() + 13);
    QObject::connect(&notices, &NoticeBar::toggled, facts, &QWidget::setHidden);

    const auto refresh = [=, &images, &engines, &opener, &saver, &view] {
        const Document* document = images.current();
        image->setText(opener.isRunning()  ? Text::tr("Opening…")
                       : saver.isRunning() ? Text::tr("Saving…")
                       : document          ? describeImage(*document)
                                           : QString());
        progress->setVisible(opener.isRunning());
        cancel->setVisible(opener.isRunning());
        if (document && document->isRunning() && !document->result().isExact && !opener.isRunning())
            image->setText(image->text() + "  ·  " + Text::tr("Refining…"));
        path->setText(document ? view.pathName() : QString());
        path->setToolTip(view.pathRemark().isEmpty() ? Text::tr("How frames reach the screen")
                                                     : plainToolTip(view.pathRemark()));
        const bool isStarting = !engines.engine() || (engines.isStarting() && engines.mayUseCuda());
        const bool isTiled = !isStarting && std::ranges::any_of(images.all(), &Document::isTiled);
        device->setText(isStarting ? Text::tr("Starting CUDA…")
                                   : (isTiled ? Text::tr("%1, in tiles") : "%1")
                                         .arg(QString::fromStdString(engines.engine()->deviceName())));
        device->setToolTip(isTiled
                               ? Text::tr("An image is larger than the GPU's arrays, which makes it slower")
                           : engines.whyNotCuda().isEmpty()
                               ? QString()
                               : plainToolTip(Text::tr("CUDA is not used: %1").arg(engines.whyNotCuda())));
    };
    connectAll(bar, refresh, images, &ImageSet::currentChanged, &ImageSet::imageChanged,
               &ImageSet::resultChanged);
    QObject::connect(&engines, &EngineHost::changed, bar, refresh);
    QObject::connect(&opener, &Opener::changed, bar, refresh);
    QObject::connect(&saver, &Activity::began, bar, refresh);
    QObject::connect(&saver, &Saver::finished, bar, refresh);
    QObject::connect(&view, &ImageView::frameShown, bar, refresh);
    QObject::connect(&opener, &Opener::progressed, progress,
                     [progress](double fraction) { progress->setValue(int(fraction * 100)); });
    QObject::connect(cancel, &QToolButton::clicked, &opener, &Opener::cancel);
    refresh();
    return bar;
}

} // namespace texelview
