#include "ui/main_window.h"

#include "io/folder.h"
#include "ui/image_list.h"
#include "ui/measure_panel.h"
#include "ui/notice_bar.h"
#include "ui/status_bar.h"
#include "ui/step_panel.h"
#include "ui/view_input.h"
#include "ui/view_menus.h"
#include "ui/welcome.h"

#include <QDockWidget>
#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QStackedLayout>
#include <QToolBar>

namespace texelview {
namespace {

QStringList localFiles(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            paths << url.toLocalFile();
    return paths;
}

} // namespace

MainWindow::MainWindow(const Options& options)
    : options_(options), workspace_(options.settings.backend, options.cuda),
      view_(new ImageView(workspace_, options.display)), input_(new ViewInput(workspace_, *view_)),
      exporter_(std::make_unique<Exporter>(workspace_, *view_, saver_, options.settings)) {
    opener_.setSalvaging(!options.isUnattended);
    auto* centre = new QWidget;
    auto* welcome = new Welcome;
    pages_ = new QStackedLayout(centre);
    pages_->addWidget(view_);
    pages_->addWidget(welcome);
    notices_ = new NoticeBar(centre);
    setCentralWidget(centre);
    setStatusBar(makeStatusBar(workspace_, opener_, saver_, *view_));
    makeMenus();
    makeToolBar();
    makePanels();
    setAcceptDrops(true);
    resize(QSize(1440, 880).boundedTo(screen()->availableSize()));

    connect(welcome, &Welcome::openWanted, commands_["open"], &QAction::trigger);
    connect(welcome, &Welcome::sampleChosen, this, [this](const QString& path) {
        openPaths({path}, false, {.recipe = {{texel::makeStep(texel::StepKind::Blur, {3})}}});
    });
    connect(&workspace_, &Workspace::notice, notices_, &NoticeBar::post);
    connect(&workspace_, &Workspace::changed, this, &MainWindow::refresh);
    connect(&opener_, &Opener::changed, this, &MainWindow::refresh);
    connect(&saver_, &Saver::finished, this, &MainWindow::announceSave);
    connect(view_, &ImageView::becameIdle, this, &MainWindow::checkSettled);
    refresh();
}

MainWindow::~MainWindow() {
    // The widgets refer to the workspace, so they must go before it does.
    workspace_.disconnect();
    exporter_.reset();
    qDeleteAll(std::array<QWidget*, 5>{stepsDock_, measuresDock_, findChild<QToolBar*>("tools"), statusBar(),
                                       centralWidget()});
}

void MainWindow::makeToolBar() {
    QToolBar* bar = addToolBar(tr("Tools"));
    bar->setObjectName("tools");
    bar->setMovable(false);
    bar->setIconSize({20, 20});
    setContextMenuPolicy(Qt::NoContextMenu);
    bar->addActions({commands_["open"], commands_["saveResult"], commands_["saveScreenshot"]});
    bar->addSeparator();
    bar->addActions({commands_["undo"], commands_["redo"]});
    bar->addSeparator();
    addViewControls(*bar, commands_, workspace_, *input_, *view_);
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
    column->addWidget(new ImageList(workspace_, opener_,
                                    {commands_["swap"], commands_["addImages"], commands_["closeImage"]}));
    column->addWidget(new StepPanel(workspace_, addStepMenu_), 1);
    stepsDock_ = dock("steps", Qt::LeftDockWidgetArea, left);

    auto* right = new QScrollArea;
    right->setWidget(new MeasurePanel(
        workspace_, {commands_["worst"], commands_["previousDifference"], commands_["nextDifference"]}));
    right->setWidgetResizable(true);
    right->setFocusPolicy(Qt::NoFocus);
    right->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    right->setMinimumWidth(right->widget()->minimumWidth() + 8);
    measuresDock_ = dock("measures", Qt::RightDockWidgetArea, right);
}

void MainWindow::refresh() {
    const Document* current = workspace_.images().current();
    const bool showsImages = current || opener_.isBusy() || !hasOpened_;
    if (pages_->currentIndex() != int(!showsImages)) {
        pages_->setCurrentIndex(!showsImages);
        notices_->raise();
        view_->setFocus();
    }
    stepsDock_->setVisible(showsImages && showsSteps_ && !isFullScreen());
    measuresDock_->setVisible(showsImages && showsMeasures_ && !isFullScreen());
    setWindowTitle(current ? QString(current->name()).replace("[*]", "[*][*]") : QString());
    commands_.refresh();
    workspace_.setMeasuring(!measuresDock_->isHidden() && !options_.isUnattended);
    checkSettled();
}

void MainWindow::open(const QStringList& paths) {
    hasOpened_ = true;
    const ProcessSettings& settings = options_.settings;
    if (!paths.isEmpty())
        openPaths(paths, false, {{}, settings.recipe, settings.read.frame, settings.read.layer});
    view_->setFocus();
    refresh();
}

void MainWindow::openPaths(const QStringList& paths, bool keepOthers, const Opener::Request& pattern) {
    std::vector<Opener::Request> requests;
    try {
        for (const QString& path : paths) {
            requests.push_back(pattern);
            requests.back().path = QFileInfo(path).isDir() ? io::expandFolders({path}).first() : path;
        }
    } catch (const std::exception&) {
        return workspace_.handle(std::current_exception());
    }
    notices_->hide();
    opener_.open(requests, keepOthers);
}

void MainWindow::askToOpen(bool keepOthers) {
    const Document* current = workspace_.images().current();
    const QStringList extensions = io::readableExtensions();
    const QStringList paths =
        QFileDialog::getOpenFileNames(this, keepOthers ? tr("Add images") : tr("Open images"),
                                      current ? QFileInfo(current->path()).path() : QString(),
                                      tr("Images (*.%1);;All files (*)").arg(extensions.join(" *.")));
    if (!paths.isEmpty())
        openPaths(paths, keepOthers);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFiles(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // A dropped image joins the others: that is how comparing starts, and it loses no steps.
    openPaths(localFiles(*event->mimeData()), true);
    event->acceptProposedAction();
}

void MainWindow::setImageArea(texel::Size size) {
    if (options_.isUnattended)
        return view_->fixFrameSize(size);
    layout()->activate();
    resize(this->size() + QSize(size.width, size.height) / devicePixelRatio() - centralWidget()->size());
}

void MainWindow::announceSave(const QString& path, const QString& failure) {
    closesAfterSaving_ &= failure.isEmpty();
    if (!failure.isEmpty()) {
        emit workspace_.notice(failure, Severity::Error);
    } else if (path.isEmpty()) {
        emit workspace_.notice(tr("The comparison is on the clipboard."), Severity::Information);
    } else {
        const QFileInfo file(path);
        emit workspace_.notice(
            tr("Saved %1 (%2)")
                .arg(file.fileName(), locale().formattedDataSize(file.size(), 1, QLocale::DataSizeSIFormat)),
            Severity::Information);
        if (io::writableExtensions().contains(file.suffix().toLower())) {
            notices_->offer(tr("Open as B"), [this, path] {
                opener_.read({{path}}, [this](const auto& images) {
                    for (const auto& [index, image] : images)
                        workspace_.images().setSide(1, {&workspace_.images().add(image, {})});
                });
            });
        }
    }
    if (closesAfterSaving_ && !saver_.isBusy())
        close();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    closesAfterSaving_ = saver_.isBusy();
    event->setAccepted(!closesAfterSaving_);
    if (closesAfterSaving_)
        notices_->post(tr("The window will close as soon as the file is saved."), Severity::Information);
}

bool MainWindow::isSettled() const {
    return hasOpened_ && !opener_.isBusy() && !saver_.isBusy() && view_->isSettled();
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
    return workspace_.images().current() ? view_->capture() : centralWidget()->grab().toImage();
}

} // namespace texelview
