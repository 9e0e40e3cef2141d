#include "ui/shell/main_window.h"
#include "base/messages.h"

#include "ui/desktop/application.h"
#include "ui/shell/window_parts.h"
#include "ui/widgets/theme.h"

#include <QDropEvent>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QStackedLayout>
#include <QToolBar>

namespace texelview {

MainWindow::MainWindow(const Options& options)
    : options_(options), workspace_(options.settings.backend, options.cuda), centre_(new QWidget),
      view_(new ImageView(workspace_.stage, workspace_.viewModel, workspace_.engines, workspace_.notifier,
                          options.display)),
      input_(new ViewInput(workspace_.viewModel, *view_)), notices_(new NoticeBar),
      exporter_(workspace_.images, workspace_.viewModel, workspace_.comparison, workspace_.stage,
                workspace_.notifier, *view_, saver_, browser_, keepers_.keepers(), options.settings),
      files_(workspace_.images, workspace_.viewModel, workspace_.notifier, opener_, browser_, *notices_,
             options.isUnattended),
      steps_(workspace_.images, workspace_.viewModel, workspace_.notifier, opener_, *view_, *notices_) {
    makeMenus();
    makeLayout();
    makeToolBar();
    setAcceptDrops(true);
    connectLive();

    connect(&workspace_.notifier, &Notifier::posted, notices_, &NoticeBar::post);
    connect(&workspace_.notifier, &Notifier::offered, notices_, &NoticeBar::offer);
    connect(&opener_, &Opener::nonFiniteWanted, this,
            [this](const Source& source) { workspace_.comparison.findNonFinite(source); });
    connect(&workspace_.notifier, &Notifier::withdrawn, notices_, &QWidget::hide);
    connect(&workspace_.stage, &Stage::changed, this, &MainWindow::refresh);
    connect(&opener_, &Opener::changed, this, &MainWindow::refresh);
    connect(&series_, &Series::changed, this, &MainWindow::refresh);
    series_.player().waitFor(view_->work());
    connect(&browser_, &Browser::moved, this, &MainWindow::refresh);
    connect(&steps_.tools().cropTool(), &CropTool::changed, this, &MainWindow::refresh);
    connect(&saver_, &Saver::finished, this, &MainWindow::announceSave);
    if (const auto* application = qobject_cast<Application*>(qApp))
        connect(application, &Application::failed, &workspace_.notifier, &Notifier::handle);
    connect(&steps_, &StepCommands::recipeSaved, &files_, &FileCommands::markRecipeSaved);
    connect(&steps_, &StepCommands::stepAdded, this, &MainWindow::showLastStep);
    connect(&keepers_, &KeeperCommands::exportWanted, this, &MainWindow::exportKeepers);
    connect(&keepers_.keepers(), &Keepers::changed, this, &MainWindow::refresh);
    connect(&browser_, &Browser::listed, this, &MainWindow::refresh);
    connect(side_, &SidePanel::changed, this, &MainWindow::refresh);
    connect(notices_, &NoticeBar::toggled, this,
            [this](bool isShown) { status_->setVisible(isShown || !isFullScreen()); });
    work_.include({&sharer_, &keepers_, &opener_, &saver_, &browser_, &live_.documents(), &view_->work(),
                   &workspace_.stackProbe, &workspace_.axisProfile, &series_.aligning()});
    work_.setWaiting(true);
    connect(&work_, &Activity::ended, this, &MainWindow::checkSettled);
    connect(&browser_, &Browser::arrived, view_, &ImageView::requestFrame);

    resize(1440, 880);
    if (!options.isUnattended) {
        reloader_.emplace(workspace_.images, workspace_.notifier);
        connect(view_, &ImageView::frameShown, this,
                [this] { browser_.frameWasShown(view_->framePixels(), view_->look()); });
        const QSettings settings;
        restoreGeometry(settings.value("geometry").toByteArray());

        useDisplayProfile(settings.value("displayProfile").toString());
    }
    // The title bar is not there to be measured yet, and settings may come from a larger screen.
    constexpr QSize decoration(8, 40);
    if (const QSize room = screen()->availableSize() - decoration;
        !isMaximized() && size().boundedTo(room) != size()) {
        resize(size().boundedTo(room));
        move(screen()->availableGeometry().topLeft());
    }
    refresh();
}

MainWindow::~MainWindow() {
    live_.stopListening();
    // The widgets refer to the models, so they must go first.
    for (QObject* model : std::initializer_list<QObject*>{
             &workspace_.images, &workspace_.viewModel, &workspace_.comparison, &workspace_.stage,
             &workspace_.notifier, &opener_, &browser_, &series_, &live_, &live_.documents(), &work_,
             &workspace_.scoreboard, &workspace_.looks, &workspace_.stackProbe, &workspace_.axisProfile,
             &steps_.tools().cropTool(), notices_})
        model->disconnect();
    strip_->parentWidget()->removeEventFilter(this);
    qDeleteAll(std::array<QWidget*, 2>{tools_, centralWidget()});
}

void MainWindow::connectLive() {

    live_.documents().firstRecipe = options_.settings.recipe;
    live_.screen = &view_->work();
    live_.capture = [this] {
        return [settings = options_.settings, image = screenshot(),
                space = workspace_.viewModel.look().display](const Path& path, bool mayReplace) mutable {
            settings.write.overwrite = mayReplace;
            writeScreenshot(path, image, space, settings);
        };
    };
    connect(&live_, &LiveImages::changed, this, &MainWindow::refresh);
    connect(&live_.documents(), &LiveDocuments::pausedChanged, this, &MainWindow::refresh);
    connect(&live_.documents(), &LiveDocuments::arrived, view_, &ImageView::drawAtOnce);
}

void MainWindow::refresh() {
    const Document* current = workspace_.images.current();
    const bool showsImages = current || opener_.isRunning() || !hasOpened_;
    if (pages_->currentIndex() != int(!showsImages)) {
        pages_->setCurrentIndex(!showsImages);

        view_->setFocus();
    }
    const bool showsPanels = showsImages && !isFullScreen();
    menuBar()->setVisible(!isFullScreen());
    tools_->setVisible(!isFullScreen());
    status_->setVisible(!isFullScreen() || !notices_->isHidden());
    readout_->setVisible(showsImages);
    side_->setVisible(showsPanels && side_->isWanted());
    series_.display(showsPanels && !steps_.tools().cropTool().framing(), !options_.isUnattended);

    QString title = current ? QString(current->name()).replace("[*]", "[*][*]") : QString();
    if (browser_.position() >= 0 && browser_.paths().size() > 1)
        title += tr(" (%1 of %2)").arg(browser_.position() + 1).arg(browser_.paths().size());
    setWindowTitle(title);
    commands_.refresh();
    const bool isPlaying = series_.player().isPlaying();
    const auto& engine = workspace_.engines.engine();
    // Two cores have no time to spare between frames.
    const bool hasTime = !isPlaying || (engine && engine->capabilities().speed >= 8);
    workspace_.comparison.setMeasuring(!side_->isHidden() && !options_.isUnattended && hasTime, isPlaying);
}

void MainWindow::open(const Paths& paths, const std::vector<ImageRequest>& overlays) {
    const ProcessSettings& settings = options_.settings;
    if (!paths.isEmpty())
        files_.open(paths, false, {{}, settings.recipe, io::Part::of(settings.read)});
    if (!overlays.empty())
        files_.openOverlays(overlays);
    if (!hasOpened_)
        files_.offerUnsavedSteps();
    hasOpened_ = true;
    view_->setFocus();
    refresh();
    work_.setWaiting(false);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (FileCommands::canTake(*event->mimeData()))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    Application::guard([&] { files_.take(*event->mimeData()); });
    event->acceptProposedAction();
}

void MainWindow::setImageArea(texel::Size size) {
    if (options_.isUnattended)
        return view_->fixFrameSize(size);
    // The filmstrip would take its height from the image area once the folder is listed.
    series_.hideFilmstrip();
    layout()->activate();
    resize(this->size() + QSize(size.width, size.height) / devicePixelRatio() - centre_->size());
}

void MainWindow::exportKeepers() {
    // The panel previews the image being edited, which should be one of them.
    if (const Paths all = keepers_.inFolder(); !all.contains(workspace_.images.current()->path()))
        browser_.goTo(int(browser_.paths().indexOf(all.at(0))));
    keepers_.after(opener_, [this] {
        if (workspace_.images.canEdit())
            exporter_.askToExport(ExportScope::Keepers);
    });
}

void MainWindow::announceSave(const Path& path, const QString& failure, const QStringList& remarks) {
    closesAfterSaving_ &= failure.isEmpty();
    if (!failure.isEmpty()) {
        workspace_.notifier.post(failure, Severity::Error);
    } else if (path.isEmpty()) {
        workspace_.notifier.post(tr("The comparison is on the clipboard."), Severity::Information);
    } else {
        workspace_.notifier.post(
            tr("Saved %1 (%2)").arg(path.name().shown(), bytesText(stampOf(path).bytes)) +
                (remarks.isEmpty() ? "" : ". " + remarks.join(' ')),
            remarks.isEmpty() ? Severity::Information : Severity::Warning);
        if (io::outputFormatFor(path.extension()) && !workspace_.images.find(path))
            notices_->offer(tr("Open as B"), [this, path] { imageMenus_.compareAs(1, path); });
        notices_->offer(tr("Show in its folder"), [path] { ImageMenus::showInFolder(path); });
    }
    if (closesAfterSaving_ && !saver_.isRunning())
        close();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!options_.isUnattended && !isFullScreen()) {
        QSettings().setValue("geometry", saveGeometry());
    }
    closesAfterSaving_ = saver_.isRunning();
    event->setAccepted(!closesAfterSaving_);
    if (closesAfterSaving_)
        notices_->post(tr("The window will close as soon as the file is saved."), Severity::Information);
}

void MainWindow::checkSettled() {
    // Painting is when a display path may turn out not to work, which calls for another frame.
    if (options_.isUnattended)
        view_->capture();
    if (!work_.isRunning())
        emit settled();
}

QImage MainWindow::screenshot(bool trims) {
    if (!workspace_.images.current())
        return centre_->grab().toImage();
    return trims ? view_->capture().copy(view_->contentBox()) : view_->capture();
}

} // namespace texelview
