#include "ui/shell/main_window.h"

#include "ui/desktop/application.h"
#include "ui/panels/filmstrip.h"
#include "ui/panels/image_list.h"
#include "ui/panels/panels.h"
#include "ui/shell/welcome.h"
#include "ui/shell/window_parts.h"
#include "ui/steps/crop_bar.h"
#include "ui/steps/step_panel.h"
#include "ui/viewport/glimpse.h"
#include "ui/widgets/theme.h"

#include <QDropEvent>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedLayout>
#include <QToolBar>

namespace texelview {

MainWindow::MainWindow(const Options& options)
    : options_(options), workspace_(options.settings.backend, options.cuda), centre_(new QWidget),
      view_(new ImageView(workspace_.stage, workspace_.viewModel, workspace_.engines, workspace_.notifier,
                          options.display)),
      input_(new ViewInput(workspace_.viewModel, *view_)), notices_(new NoticeBar(centre_)),
      exporter_(workspace_.images, workspace_.viewModel, workspace_.comparison, workspace_.stage,
                workspace_.notifier, *view_, saver_, options.settings),
      files_(workspace_.images, workspace_.viewModel, workspace_.notifier, opener_, *notices_,
             options.isUnattended),
      steps_(workspace_.images, workspace_.viewModel, workspace_.notifier, opener_, *view_, *notices_) {
    setStatusBar(makeStatusBar(workspace_.images, workspace_.engines, opener_, saver_, *view_));
    makeMenus();
    makeCentre();
    makeToolBar();
    makePanels();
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
    work_.include({&opener_, &saver_, &browser_, &live_.documents(), &view_->work()});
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
        restoreState(settings.value("layout").toByteArray());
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
             &workspace_.scoreboard, &steps_.tools().cropTool()})
        model->disconnect();
    panels_.reset();
    qDeleteAll(std::array<QWidget*, 3>{tools_, statusBar(), centralWidget()});
}

void MainWindow::connectLive() {
    QWidget* status = makeLiveStatus(live_);
    statusBar()->insertPermanentWidget(1, status);
    status->hide();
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

void MainWindow::makeCentre() {
    auto* welcome = new Welcome;
    connect(welcome, &Welcome::openWanted, commands_["open"], &QAction::trigger);
    connect(welcome, &Welcome::sampleChosen, this, [this](const Path& path) {
        files_.open({path}, false, {.recipe = {{texel::makeStep(texel::StepKind::Blur, {3})}}});
    });
    pages_ = new QStackedLayout(centre_);
    pages_->addWidget(view_);
    pages_->addWidget(welcome);
    addGlimpse(*view_, opener_);
    view_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(view_, &QWidget::customContextMenuRequested, this, &MainWindow::showViewMenu);
    auto* filmstrip = new Filmstrip(browser_, series_.sequence(), series_.ranking());
    filmstrip_ = filmstrip;
    connect(filmstrip, &Filmstrip::menuWanted, this, [this](const Path& path, QPoint at) {
        QMenu menu(this);
        imageMenus_.fill(menu, path);
        menu.exec(at);
    });

    setCentralWidget(new QWidget);
    QVBoxLayout* column = makeColumn(centralWidget(), 0);
    column->addWidget(makeCropBar(steps_.tools().cropTool(), commands_["straighten"]));
    auto* split = new QSplitter(Qt::Vertical);
    split->setChildrenCollapsible(false);
    split->addWidget(centre_);
    split->addWidget(series_.makeTable(commands_));
    split->setStretchFactor(0, 1);
    column->addWidget(split, 1);
    column->addWidget(series_.makeTimeline(commands_));
    column->addWidget(filmstrip_);
}

void MainWindow::makeToolBar() {
    QToolBar* bar = tools_ = addToolBar(tr("Tools"));
    bar->setObjectName("tools");
    bar->setMovable(false);
    bar->setIconSize({20, 20});
    setContextMenuPolicy(Qt::NoContextMenu);
    bar->addActions({commands_["open"], commands_["saveResult"], commands_["saveScreenshot"]});
    bar->addSeparator();
    bar->addActions({commands_["undo"], commands_["redo"], commands_["cropTool"]});
    bar->addSeparator();
    addViewControls(*bar, commands_, workspace_.images, workspace_.viewModel, *input_, *view_);
    auto* spring = new QWidget;
    spring->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(spring);
    bar->addActions({commands_["ranking"], commands_["measures"]});
}

void MainWindow::makePanels() {
    auto* list = new ImageList(workspace_.images, opener_,
                               {commands_["swap"], commands_["addImages"], commands_["closeImage"]});
    connect(list, &ImageList::menuWanted, this, [this](const ImageVersion& image, QPoint at) {
        QMenu menu(this);
        imageMenus_.fill(menu, image);
        menu.exec(at);
    });
    stepPanel_ = new StepPanel(workspace_.images, steps_);
    panels_.emplace(
        *this, list, stepPanel_,
        makeMeasurePanel(workspace_.images, workspace_.comparison, workspace_.viewModel,
                         {commands_["worst"], commands_["previousDifference"], commands_["nextDifference"]}),
        makeMetadataPanel(workspace_.images));
}

void MainWindow::refresh() {
    const Document* current = workspace_.images.current();
    const bool showsImages = current || opener_.isRunning() || !hasOpened_;
    if (pages_->currentIndex() != int(!showsImages)) {
        pages_->setCurrentIndex(!showsImages);
        notices_->raise();
        view_->setFocus();
    }
    const bool showsPanels = showsImages && !isFullScreen();
    for (QWidget* bar : std::initializer_list<QWidget*>{menuBar(), tools_, statusBar()})
        bar->setVisible(!isFullScreen());
    panels_->display(showsPanels && showsSteps_,
                     showsPanels && showsMeasures_ && !steps_.tools().cropTool().framing(),
                     showsPanels && showsMetadata_);
    series_.display(showsPanels, !options_.isUnattended);
    // Its thumbnails would take the cores from a sequence that plays.
    filmstrip_->setVisible(showsPanels && showsFilmstrip_ && !series_.player().isPlaying() &&
                           !options_.isUnattended && browser_.paths().size() > 1);

    QString title = current ? QString(current->name()).replace("[*]", "[*][*]") : QString();
    if (browser_.position() >= 0 && browser_.paths().size() > 1)
        title += tr(" (%1 of %2)").arg(browser_.position() + 1).arg(browser_.paths().size());
    setWindowTitle(title);
    commands_.refresh();
    workspace_.comparison.setMeasuring(panels_->showsMeasures() && !options_.isUnattended &&
                                       !series_.player().isPlaying());
}

void MainWindow::open(const Paths& paths) {
    const ProcessSettings& settings = options_.settings;
    if (!paths.isEmpty())
        files_.open(paths, false, {{}, settings.recipe, io::Part::of(settings.read)});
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
    showsFilmstrip_ = false;
    layout()->activate();
    resize(this->size() + QSize(size.width, size.height) / devicePixelRatio() - centre_->size());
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
            notices_->offer(tr("Open as B"), [this, path] { imageMenus_.compareAsB(path); });
        notices_->offer(tr("Show in its folder"), [path] { ImageMenus::showInFolder(path); });
    }
    if (closesAfterSaving_ && !saver_.isRunning())
        close();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!options_.isUnattended && !isFullScreen()) {
        QSettings settings;
        settings.setValue("geometry", saveGeometry());
        settings.setValue("layout", saveState());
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
        return centralWidget()->grab().toImage();
    return trims ? view_->capture().copy(view_->contentBox()) : view_->capture();
}

} // namespace texelview
