#include "ui/shell/main_window.h"

#include "ui/panels/filmstrip.h"
#include "ui/panels/image_list.h"
#include "ui/panels/measure_panel.h"
#include "ui/panels/metadata_panel.h"
#include "ui/shell/application.h"
#include "ui/shell/status_bar.h"
#include "ui/shell/view_controls.h"
#include "ui/shell/welcome.h"
#include "ui/steps/step_panel.h"
#include "ui/viewport/view_input.h"

#include <QDockWidget>
#include <QDropEvent>
#include <QMenuBar>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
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
      steps_(workspace_.images, workspace_.viewModel, workspace_.notifier, opener_, *view_, *notices_,
             options.settings) {
    setStatusBar(makeStatusBar(workspace_.images, workspace_.engines, opener_, saver_, *view_));
    makeMenus();
    makeCentre();
    makeToolBar();
    makePanels();
    setAcceptDrops(true);

    connect(&workspace_.notifier, &Notifier::posted, notices_, &NoticeBar::post);
    connect(&workspace_.notifier, &Notifier::withdrawn, notices_, &QWidget::hide);
    connect(&workspace_.stage, &Stage::changed, this, &MainWindow::refresh);
    connect(&opener_, &Opener::changed, this, &MainWindow::refresh);
    connect(&browser_, &Browser::moved, this, &MainWindow::refresh);
    connect(&saver_, &Saver::finished, this, &MainWindow::announceSave);
    if (const auto* application = qobject_cast<Application*>(qApp))
        connect(application, &Application::failed, &workspace_.notifier, &Notifier::handle);
    connect(&steps_, &StepCommands::recipeSaved, &files_, &FileCommands::markStepsSaved);
    connect(view_, &ImageView::becameIdle, this, &MainWindow::checkSettled);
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
    // The widgets refer to the models, so they must go first.
    for (QObject* model :
         std::initializer_list<QObject*>{&workspace_.images, &workspace_.viewModel, &workspace_.comparison,
                                         &workspace_.stage, &workspace_.notifier, &opener_, &browser_})
        model->disconnect();
    qDeleteAll(std::array<QWidget*, 6>{stepsDock_, measuresDock_, metadataDock_, tools_, statusBar(),
                                       centralWidget()});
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
    filmstrip_ = new Filmstrip(browser_);

    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(centre_, 1);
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
    bar->addActions({commands_["undo"], commands_["redo"]});
    bar->addSeparator();
    addViewControls(*bar, commands_, workspace_.images, workspace_.viewModel, *input_, *view_);
    auto* spring = new QWidget;
    spring->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(spring);
    bar->addAction(commands_["measures"]);
}

void MainWindow::makePanels() {
    const auto dock = [this](const char* name, Qt::DockWidgetArea area, QWidget* content) {
        auto* panel = new QDockWidget;
        panel->setObjectName(name);
        panel->setFeatures(QDockWidget::NoDockWidgetFeatures);
        panel->setTitleBarWidget(new QWidget);
        panel->setWidget(content);
        addDockWidget(area, panel);
        return panel;
    };
    auto* left = new QWidget;
    auto* column = new QVBoxLayout(left);
    column->setContentsMargins({});
    column->addWidget(new ImageList(workspace_.images, opener_,
                                    {commands_["swap"], commands_["addImages"], commands_["closeImage"]}));
    column->addWidget(stepPanel_ = new StepPanel(workspace_.images, steps_), 1);
    stepsDock_ = dock("steps", Qt::LeftDockWidgetArea, left);

    auto* right = new QScrollArea;
    right->setWidget(
        makeMeasurePanel(workspace_.comparison, workspace_.viewModel,
                         {commands_["worst"], commands_["previousDifference"], commands_["nextDifference"]}));
    right->setWidgetResizable(true);
    right->setFocusPolicy(Qt::NoFocus);
    right->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    right->setMinimumWidth(right->widget()->minimumWidth() + 8);
    measuresDock_ = dock("measures", Qt::RightDockWidgetArea, right);
    metadataDock_ = dock("metadata", Qt::RightDockWidgetArea, makeMetadataPanel(workspace_.images));
}

void MainWindow::refresh() {
    const Document* current = workspace_.images.current();
    const bool showsImages = current || opener_.isBusy() || !hasOpened_;
    if (pages_->currentIndex() != int(!showsImages)) {
        pages_->setCurrentIndex(!showsImages);
        notices_->raise();
        view_->setFocus();
    }
    const bool showsPanels = showsImages && !isFullScreen();
    for (QWidget* bar : std::initializer_list<QWidget*>{menuBar(), tools_, statusBar()})
        bar->setVisible(!isFullScreen());
    stepsDock_->setVisible(showsPanels && showsSteps_);
    measuresDock_->setVisible(showsPanels && showsMeasures_);
    const bool metadataAppears = showsPanels && showsMetadata_ && metadataDock_->isHidden();
    metadataDock_->setVisible(showsPanels && showsMetadata_);
    if (metadataAppears)
        resizeDocks({measuresDock_, metadataDock_}, {height() / 2, height() / 2}, Qt::Vertical);
    filmstrip_->setVisible(showsPanels && showsFilmstrip_ && !options_.isUnattended &&
                           browser_.paths().size() > 1);

    QString title = current ? QString(current->name()).replace("[*]", "[*][*]") : QString();
    if (browser_.position() >= 0 && browser_.paths().size() > 1)
        title += tr(" (%1 of %2)").arg(browser_.position() + 1).arg(browser_.paths().size());
    setWindowTitle(title);
    commands_.refresh();
    workspace_.comparison.setMeasuring(!measuresDock_->isHidden() && !options_.isUnattended);
    checkSettled();
}

void MainWindow::open(const Paths& paths) {
    const ProcessSettings& settings = options_.settings;
    if (!paths.isEmpty())
        files_.open(
            paths, false,
            {{}, settings.recipe, settings.read.frame, settings.read.layer, {}, settings.read.asData});
    if (!std::exchange(hasOpened_, true))
        files_.offerUnsavedSteps();
    view_->setFocus();
    refresh();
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
            tr("Saved %1 (%2)")
                    .arg(path.name().shown(),
                         locale().formattedDataSize(stampOf(path).bytes, 1, QLocale::DataSizeSIFormat)) +
                (remarks.isEmpty() ? "" : ". " + remarks.join(' ')),
            remarks.isEmpty() ? Severity::Information : Severity::Warning);
        if (io::writableExtensions().contains(path.extension()) && !workspace_.images.find(path)) {
            notices_->offer(tr("Open as B"), [this, path] {
                opener_.read({{path}}, [this](const auto& images) {
                    for (const Opener::Opened& each : images)
                        workspace_.images.setSide(1, {&workspace_.images.add(each.image, {})});
                });
            });
        }
    }
    if (closesAfterSaving_ && !saver_.isBusy())
        close();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!options_.isUnattended && !isFullScreen()) {
        QSettings settings;
        settings.setValue("geometry", saveGeometry());
        settings.setValue("layout", saveState());
    }
    closesAfterSaving_ = saver_.isBusy();
    event->setAccepted(!closesAfterSaving_);
    if (closesAfterSaving_)
        notices_->post(tr("The window will close as soon as the file is saved."), Severity::Information);
}

bool MainWindow::isSettled() const {
    return hasOpened_ && !opener_.isBusy() && !saver_.isBusy() && !browser_.isBusy() && view_->isSettled();
}

void MainWindow::checkSettled() {
    if (!isSettled())
        return;
    // Painting is when a display path may turn out not to work, which calls for another frame.
    if (options_.isUnattended)
        view_->capture();
    if (isSettled())
        emit settled();
}

QImage MainWindow::screenshot() {
    return workspace_.images.current() ? view_->capture() : centralWidget()->grab().toImage();
}

} // namespace texelview
