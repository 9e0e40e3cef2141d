#include "ui/export/exporter.h"

#include "base/messages.h"
#include "core/batch/export.h"
#include "io/files/atomic_file.h"
#include "io/qt_image.h"
#include "ui/dialogs/figure_dialog.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/export/export_dialog.h"
#include "ui/viewport/annotations.h"

#include <QApplication>
#include <QClipboard>
#include <QPainter>

namespace texelview {

using namespace texel;

namespace {

QString captionFor(const FramePair& pair, const MetricList& metrics, std::optional<Rect> region,
                   const Path& mask) {
    const PairMeasures measures = pair.measure(metrics, {region});
    QStringList parts;
    // A line never breaks between a name and its figure.
    for (const auto& [name, value] : figuresOf(measures))
        parts << QString(name + ' ' + value).replace(' ', QChar::Nbsp);
    if (region)
        parts << regionNote(*region);
    return (parts + rangeNote(measures) + caveatsOf(measures) + measures.notes + maskNote(mask)).join("    ");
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
    whole.setText("Description", caption);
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
                   Notifier& notifier, ImageView& view, Saver& saver, Browser& browser,
                   const Keepers& keepers, ProcessSettings settings)
    : images_(images), viewModel_(viewModel), comparison_(comparison), stage_(stage), notifier_(notifier),
      view_(view), saver_(saver), browser_(browser), keepers_(keepers), settings_(std::move(settings)) {
    // The file dialog has asked.
    settings_.write.overwrite = true;
}

Path Exporter::currentPath() const {
    // A sender may have closed its image behind a dialog.
    return images_.current() ? images_.current()->path() : Path();
}

Path Exporter::askForPath(const QString& title, const QString& suffix, const QString& extension,
                          const Path& image) {
    const Frame* shown = images_.current() ? &images_.current()->image() : nullptr;
    const QString frame =
        shown && shown->info.video ? QString("-%1").arg(shown->part.frame, 4, 10, QChar('0')) : "";
    Path suggestion = nameBeside(image, frame + '-' + suffix + '.' + extension);
    if (!lastFolder_.isEmpty() && lastFolder_ != lastImageFolder_)
        suggestion = lastFolder_ / suggestion.name();
    QWidget* parent = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : view_.window();
    Path path =
        askWhereToSave(parent, title, suggestion,
                       extension == "pdf" ? tr("PDF (*.pdf)")
                                          : tr("Images (*.%1)").arg(io::writableExtensions().join(" *.")),
                       [this](const Path& target) { return saver_.checkTarget(target); });
    if (path.isEmpty())
        return {};
    lastImageFolder_ = image.folder();
    lastFolder_ = path.folder();
    return path;
}

BatchSources Exporter::batchSources() const {
    const Document& document = *images_.current();
    return {document.path(),         browser_.sharedStepsOf(document), images_.stepsByFile(),
            browser_.carriesSteps(), keepers_.among(browser_.paths()), images_.filesRead()};
}

void Exporter::keepEncoding(const QPointer<Document>& of, const Frame& image, const QString& label) {
    Document& kept = images_.add(image, {});
    kept.setLabel(label);
    if (!of)
        return;
    if (!of->path().isEmpty())
        browser_.tieToFile(kept, of->path());
    // It is judged against the result that it encodes, at that one's size.
    if (images_.side(0).document == of)
        images_.setSide(0, {of});
    if (of->result() && of->result().size != image.info.size)
        viewModel_.setMatching(&Matching::resizesB, true);
}

bool Exporter::askToSaveBytes(const Encoding& encoding, const Path& madeFrom) {
    const Path path = askForPath(tr("Save this"), "result", encoding.extension, madeFrom);
    if (path.isEmpty())
        return false;
    // Another ending would misname the bytes.
    if (io::outputFormatFor(path.extension()) != io::outputFormatFor(encoding.extension))
        notifier_.post(
            tr("%1: this encoding's name must end in .%2").arg(path.name().shown(), encoding.extension),
            Severity::Error);
    else
        saver_.save(path, [path, bytes = encoding.bytes] { io::writeFile(path, bytes, true); });
    return true;
}

void Exporter::askToExport(ExportScope scope) {
    const QPointer<Document> document = images_.current();
    // Encoding a kept encoding again would only make it larger, or worse.
    if (const Encoding kept = document->image().source->encoding();
        scope == ExportScope::Image && !kept.bytes.isEmpty() && !document->hasActiveSteps()) {
        askToSaveBytes(kept, images_.at(0).path());
        return;
    }
    ExportChoices choices;
    QString extension;
    {
        ExportDialog dialog(view_.window(), *document, batchSources(), viewModel_.look().display, settings_,
                            scope);
        connect(&dialog, &ExportDialog::encodingKept, this,
                std::bind_front(&Exporter::keepEncoding, this, document));
        connect(&dialog, &ExportDialog::saveWanted, this, [&](const ExportPreview::Outcome& outcome) {
            if (askToSaveBytes(outcome.decoded.source->encoding(), currentPath()))
                dialog.reject();
        });
        if (dialog.exec() != QDialog::Accepted)
            return;
        choices = dialog.choices();
        extension = dialog.extension();
    }
    const auto isOpen = [&] { return document && document->isReadable(); };
    const Path path = isOpen() ? askForPath(tr("Export"), "result", extension, currentPath()) : Path();
    if (!isOpen())
        return notifier_.post(tr("Nothing was exported, as the image is no longer open."), Severity::Warning);
    if (path.isEmpty())
        return;
    ProcessSettings settings = settings_;
    // A name of another format outranks the panel's, and is lossless where that format can be.
    if (io::outputFormatFor(path.extension()) != io::outputFormatFor(extension))
        choices.isLossless |= !io::outputFormatFor(extension)->canBeLossy;
    settings.write = choices.optionsFor(path.extension(), settings.write);
    saver_.saveResult(*document, path, settings,
                      choices.lastSteps(document->image().info.pixelFormat.isData()));
}

void Exporter::askForScreenshot(bool isWhole) {
    const bool hasMetrics = comparison_.hasPair() && comparison_.whyNotComparable().isEmpty() &&
                            viewModel_.state().mode != ViewMode::Single;
    ScreenshotDialog dialog(
        view_.window(), view_.capture(), view_.contentBox(),
        [this](ComparisonOptions options) { return wholeView(options); }, isWhole, hasMetrics);
    if (dialog.exec() != QDialog::Accepted)
        return;
    const Path path = dialog.copies()
                          ? Path()
                          : askForPath(tr("Save the screenshot"), dialog.isWhole() ? "comparison" : "view",
                                       "png", currentPath());
    if (path.isEmpty() && !dialog.copies())
        return;
    if (dialog.isWhole())
        return exportComparison(path, dialog.options());
    if (dialog.copies())
        return copy(dialog.onScreen());
    saver_.save(path, [path, image = dialog.onScreen(), space = viewModel_.look().display,
                       settings = settings_] { writeScreenshot(path, image, space, settings); });
}

void Exporter::askForFigure() {
    FigureDialog dialog(view_.window(), images_, viewModel_, comparison_, stage_);
    if (dialog.exec() != QDialog::Accepted || images_.count() == 0)
        return;
    const Path path = askForPath(tr("Save the figure"), "figure", dialog.extension(), currentPath());
    if (!path.isEmpty() && images_.count() > 0)
        saver_.save(path, [path, make = dialog.figure(), options = settings_.write] {
            writeFigure(path, make(), options);
        });
}

void Exporter::copy(const QImage& screen) {
    // The clipboard carries no profile, so the display's values go back to sRGB.
    const Engine cpu = Engine::cpu();
    const Surface shown = cpu.upload(io::fromQImage(screen, false, viewModel_.look().display));
    const Size size = shown.size();
    const Pane pane{shown, {0, 0, double(size.width), double(size.height)}, Rect::of(size)};
    QApplication::clipboard()->setImage(io::toQImage(cpu.download(renderView(cpu, size, {&pane, 1}))));
    notifier_.post(tr("The view is on the clipboard."), Severity::Information);
}

void Exporter::exportComparison(const Path& path, ComparisonOptions options) {
    // A preview, or a map that is being redone, must not end up in the file.
    saver_.saveWhenSettled(path, [=, this] {
        return [path, draw = wholeView(options), saver = &saver_, settings = settings_] {
            if (!path.isEmpty())
                return writeScreenshot(path, draw(), {}, settings);
            QMetaObject::invokeMethod(
                saver, [image = draw()] { QApplication::clipboard()->setImage(image); },
                Qt::QueuedConnection);
        };
    });
}

std::function<QImage()> Exporter::wholeView(ComparisonOptions options) const {
    ViewState view = viewModel_.state();
    view.zoom = 1;
    view.centre = {0.5, 0.5};
    Look look = viewModel_.look();
    look.display = {};
    view.region = comparison_.comparer().region();
    std::vector<PaneContent> contents = stage_.contents();
    for (PaneContent& content : contents)
        content.footer = {};
    return [=, pair = comparison_.comparer().pair(), engine = stage_.engine(),
            metrics = comparison_.comparer().metrics()] {
        if (contents.empty() || !engine)
            refuse(tr("There is nothing to export: the images have been closed."));
        const RenderedFrame frame =
            renderFrame(*engine, layOut(naturalSize(view, contents), view, contents), look, false);
        QImage image = io::toQImage(frame.image).copy();
        const double scale = std::max(1.0, std::min(image.width() / 1600.0, image.height() / 500.0));
        QPainter painter(&image);
        paintAnnotations(painter, frame, {scale, options.labels});
        painter.end();
        if (options.metrics && pair && pair->mismatch().isEmpty())
            image =
                withCaptionBelow(image, captionFor(*pair, metrics, view.region, view.matching.mask), scale);
        return image;
    };
}

} // namespace texelview
