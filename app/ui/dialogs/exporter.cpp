#include "ui/dialogs/exporter.h"

#include "base/messages.h"
#include "io/qt_image.h"
#include "model/batch/export.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/save_options.h"
#include "ui/viewport/overlay.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPainter>
#include <QPointer>
#include <QPushButton>
#include <QVBoxLayout>

namespace texelview {

using namespace texel;

namespace {

QString captionFor(const Comparer::Pair& pair, const MetricList& metrics, std::optional<Rect> region,
                   const QString& scope, const QStringList& notes) {
    if (!pair.isComparable())
        return {};
    Measures measures = measureAll(*pair.engine, pair.a, pair.b, metrics, {.region = region});
    measures.scope = scope;
    QStringList parts;
    // A line never breaks between a name and its figure.
    for (const auto& [name, value] : figuresOf(measures))
        parts << QString(name + ' ' + value).replace(' ', QChar::Nbsp);
    if (region)
        parts << regionNote(*region);
    return (parts + caveatsOf(measures) + notes).join("    ");
}

QImage withCaptionBelow(const QImage& image, const QString& caption, double scale) {
    QFont font;
    font.setPixelSize(int(12 * scale));
    const int margin = int(8 * scale);
    const int flags = Qt::AlignLeft | Qt::TextWordWrap;
    const QRect text = QFontMetrics(font).boundingRect(
        {margin, image.height() + margin, image.width() - 2 * margin, 0}, flags, caption);
    QImage whole(std::max(image.width(), text.right() + margin), text.bottom() + margin, image.format());
    whole.fill(viewBackground());
    QPainter painter(&whole);
    painter.drawImage(0, 0, image);
    painter.setFont(font);
    painter.setPen(QColor(0xececec));
    painter.drawText(text, flags, caption);
    return whole;
}

} // namespace

void writeScreenshot(const Path& path, const QImage& image, const ColorSpace& space,
                     const ProcessSettings& settings) {
    const RunOptions storable{.depth = outputDepth(path, Depth::U8, settings.depth)};
    io::writeImage(path, Engine::cpu().process(io::fromQImage(image, false, space), {}, storable), {},
                   settings.write);
}

Exporter::Exporter(ImageSet& images, ViewModel& viewModel, Comparison& comparison, Stage& stage,
                   Notifier& notifier, ImageView& view, Saver& saver, ProcessSettings settings)
    : images_(images), viewModel_(viewModel), comparison_(comparison), stage_(stage), notifier_(notifier),
      view_(view), saver_(saver), settings_(std::move(settings)) {
    // The file dialog has asked.
    settings_.write.overwrite = true;
}

Path Exporter::askForPath(const QString& title, const QString& suffix, const QString& extension) {
    const Path image = images_.current()->path();
    const QString kind = suffix + extension;
    const Path last = lastPaths_.value(kind);
    Path suggestion =
        nameBeside(image, '-' + suffix + '.' + (lastPaths_.contains(kind) ? last.extension() : extension));
    if (lastPaths_.contains(kind) && last.folder() != lastImageFolder_)
        suggestion = last.folder() / suggestion.name();
    const Path path = askWhereToSave(view_.window(), title, suggestion,
                                     tr("Images (*.%1)").arg(io::writableExtensions().join(" *.")));
    if (path.isEmpty() || !saver_.checkTarget(path))
        return {};
    lastImageFolder_ = image.folder();
    return lastPaths_[kind] = path;
}

void Exporter::askToSaveResult() {
    const QPointer<Document> document = images_.current();
    const Path path =
        askForPath(tr("Save the result"), "result", losslessExtension(document->image().file.image.format()));
    if (path.isEmpty() || !document)
        return;
    const auto options =
        askForSaveOptions(view_.window(), path, document->image().file.metadata, settings_.write);
    if (!options || !document || !document->isReadable())
        return;
    ProcessSettings settings = settings_;
    settings.write = *options;
    saver_.saveResult(*document, path, settings);
}

void Exporter::askToSaveScreenshot() {
    const QImage image = view_.capture();
    if (const Path path = askForPath(tr("Save a screenshot"), "view", "png"); !path.isEmpty())
        saver_.save(path, [=, space = viewModel_.look().display, settings = settings_] {
            writeScreenshot(path, image, space, settings);
        });
}

void Exporter::copyScreenshot() {
    // The clipboard carries no profile, so the display's values go back to sRGB.
    const Engine cpu = Engine::cpu();
    const Surface shown = cpu.upload(io::fromQImage(view_.capture(), false, viewModel_.look().display));
    const Size size = shown.size();
    const Pane pane{shown, {0, 0, double(size.width), double(size.height)}, Rect::of(size)};
    QApplication::clipboard()->setImage(io::toQImage(cpu.download(renderView(cpu, size, {&pane, 1}))));
    notifier_.post(tr("The view is on the clipboard."), Severity::Information);
}

void Exporter::askToExportComparison() {
    QDialog dialog(view_.window());
    dialog.setWindowTitle(tr("Export at full resolution"));
    auto* labels = new QCheckBox(tr("&Labels"));
    auto* metrics = new QCheckBox(tr("&Metrics"));
    labels->setChecked(true);
    metrics->setEnabled(comparison_.whyNotComparable().isEmpty());
    metrics->setChecked(metrics->isEnabled() && viewModel_.state().mode != ViewMode::Single);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    bool copies = false;
    connect(buttons->addButton(tr("&Copy"), QDialogButtonBox::AcceptRole), &QPushButton::clicked, &dialog,
            [&] { copies = true; });
    connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(&dialog);
    column->addWidget(new QLabel(tr("This view, with every image whole and at 100%.")));
    for (QWidget* widget : std::initializer_list<QWidget*>{labels, metrics, buttons})
        column->addWidget(widget);
    if (dialog.exec() != QDialog::Accepted)
        return;
    const Path path = copies ? Path() : askForPath(dialog.windowTitle(), "comparison", "png");
    if (copies || !path.isEmpty())
        exportComparison(path, {labels->isChecked(), metrics->isChecked()});
}

void Exporter::exportComparison(const Path& path, ComparisonOptions options) {
    // A preview, or a map that is being redone, must not end up in the file.
    saver_.saveWhenSettled(path, [=, this] { return prepareComparison(path, options); });
}

Saver::Work Exporter::prepareComparison(const Path& path, ComparisonOptions options) {
    ViewState view = viewModel_.state();
    view.zoom = 1;
    view.centre = {0.5, 0.5};
    Look look = viewModel_.look();
    look.display = {};
    return [=, saver = &saver_, contents = stage_.contents(), pair = comparison_.comparer().pair(),
            metrics = comparison_.comparer().metrics(), scope = comparison_.scope(),
            notes = comparison_.notes(), settings = settings_] {
        if (contents.empty() || !pair.engine)
            refuse(tr("There is nothing to export: the images have been closed."));
        const RenderedFrame frame =
            renderFrame(*pair.engine, layOut(naturalSize(view, contents), view, contents), look, false);
        QImage image = io::toQImage(frame.image).copy();
        const double scale = std::max(1.0, std::min(image.width() / 1600.0, image.height() / 500.0));
        QPainter painter(&image);
        paintOverlay(painter, frame, {scale, options.labels});
        painter.end();
        if (const QString caption =
                options.metrics ? captionFor(pair, metrics, view.region, scope, notes) : QString();
            !caption.isEmpty())
            image = withCaptionBelow(image, caption, scale);
        if (path.isEmpty())
            QMetaObject::invokeMethod(
                saver, [image] { QApplication::clipboard()->setImage(image); }, Qt::QueuedConnection);
        else
            writeScreenshot(path, image, {}, settings);
    };
}

} // namespace texelview
