#include "ui/shell/main_window.h"
#include "ui/stacks/stack_controls.h"

#include "ui/panels/panels.h"
#include "ui/shell/welcome.h"
#include "ui/shell/window_parts.h"
#include "ui/steps/crop_bar.h"
#include "ui/steps/step_panel.h"
#include "ui/steps/step_picker.h"
#include "ui/viewport/glimpse.h"
#include "ui/widgets/theme.h"

#include <QEvent>
#include <QPushButton>
#include <QSplitter>
#include <QStackedLayout>
#include <QToolBar>

namespace texelview {

// The part of MainWindow that says where things lie.

void MainWindow::makeLayout() {
    auto* split = new QSplitter;
    split->setChildrenCollapsible(false);
    split->setHandleWidth(1);
    split->addWidget(makePictureColumn());
    split->addWidget(side_ = makeSidePanel());
    split->setStretchFactor(0, 1);
    status_ = makeStatusBar(workspace_.images, workspace_.engines, opener_, saver_, *view_, *notices_,
                            makeLiveStatus(live_));
    setCentralWidget(new QWidget);
    QVBoxLayout* column = makeColumn(centralWidget(), 0);
    column->addWidget(makeCropBar(steps_.tools().cropTool(), commands_["straighten"]));
    column->addWidget(split, 1);
    column->addWidget(status_);
}

QWidget* MainWindow::makePictureColumn() {
    auto* welcome = new Welcome;
    connect(welcome, &Welcome::openWanted, commands_["open"], &QAction::trigger);
    connect(welcome, &Welcome::sampleChosen, this, [this](const Path& path) {
        files_.open({path}, false, {.recipe = {{texel::makeStep(texel::StepKind::Blur, {3})}}});
    });
    pages_ = new QStackedLayout(centre_);
    pages_->addWidget(view_);
    pages_->addWidget(welcome);
    centre_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    centre_->setMinimumSize(view_->minimumSize());
    addGlimpse(*view_, opener_);
    view_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(view_, &QWidget::customContextMenuRequested, this, &MainWindow::showViewMenu);
    connect(view_, &ImageView::frameShown, this,
            [this] { workspace_.looks.setRangesShown(view_->rangesShown()); });
    connect(input_, &ViewInput::clicked, this, [this](const Scene& scene, int pane, QPointF pixel) {
        takeClick(workspace_, opener_, scene, pane, pixel);
    });

    auto* filmstrip = new Filmstrip(
        browser_, {workspace_.images, series_.sequence(), series_.ranking(), keepers_.keepers()});
    connect(filmstrip, &Filmstrip::menuWanted, this, [this](const Path& path, QPoint at) {
        QMenu menu(this);
        imageMenus_.fill(menu, path);
        menu.exec(at);
    });
    auto* pictures = new QWidget;
    QVBoxLayout* column = makeColumn(pictures, 0);
    column->addWidget(centre_, 1);
    column->addWidget(readout_ =
                          makePixelReadout(workspace_.images, workspace_.comparison, workspace_.stackProbe));
    column->addWidget(strip_ = series_.makeStrip(commands_, filmstrip, keepers_.makeControls(commands_)));
    pictures->installEventFilter(this);
    return pictures;
}

SidePanel* MainWindow::makeSidePanel() {
    auto* add = new QPushButton(icon("add"), tr("Add step"));
    add->setObjectName("addStep");
    add->setFocusPolicy(Qt::TabFocus);
    connect(add, &QPushButton::clicked, this, [this, add] { showStepPicker(*add, steps_.addActions()); });
    connect(commands_["add-copy"], &QAction::enabledChanged, add, &QWidget::setEnabled);
    auto* list = new ImageList(
        workspace_.images, opener_, {commands_["swap"], commands_["addImages"], commands_["closeImage"]},
        {makeAxisControls(workspace_.images, workspace_.viewModel, opener_, commands_),
         makeChannelControls(workspace_.images, workspace_.viewModel, workspace_.looks),
         makeOverlayControls(workspace_.images, workspace_.stage),
         makeHistoryControls(workspace_.images, opener_, live_.documents())});
    connect(list, &ImageList::menuWanted, this, [this](const ImageVersion& image, QPoint at) {
        QMenu menu(this);
        imageMenus_.fill(menu, image);
        menu.exec(at);
    });
    stepPanel_ = new StepPanel(workspace_.images, browser_, steps_, commands_);
    QWidget* measures = makeMeasurePanel(
        workspace_, {commands_["worst"], commands_["previousDifference"], commands_["nextDifference"]});
    return new SidePanel(workspace_.images, workspace_.viewModel,
                         {add,
                          list,
                          {stepPanel_, measures, makeMetadataPanel(workspace_.images)},
                          makeFoldedMeasures(workspace_.images, workspace_.comparison)},
                         !options_.isUnattended);
}

void MainWindow::makeToolBar() {
    QToolBar* bar = tools_ = addToolBar(tr("Tools"));
    bar->setMovable(false);
    bar->setIconSize({20, 20});
    setContextMenuPolicy(Qt::NoContextMenu);
    bar->addActions({commands_["open"], commands_["saveResult"], commands_["saveScreenshot"]});
    bar->addSeparator();
    bar->addActions({commands_["undo"], commands_["redo"], commands_["cropTool"], commands_["ranking"]});
    bar->addSeparator();
    addViewControls(*bar, commands_, workspace_.images, workspace_.viewModel, *input_, *view_);
    auto* spring = new QWidget;
    spring->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(spring);
    bar->addAction(commands_["sidePanel"]);
    for (const char* name : {"saveResult", "cropTool", "ranking"})
        static_cast<QToolButton*>(bar->widgetForAction(commands_[name]))
            ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

void MainWindow::showLastStep() {
    side_->turnTo(SidePanel::Page::Steps);
    side_->reveal(stepPanel_->focusLastStep());
}

bool MainWindow::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize)
        limitPanels();
    return false;
}

void MainWindow::limitPanels() {
    // Half of a screen that also holds the title bar.
    constexpr int titleBar = 40;
    const int forPictures = (height() + titleBar + 1) / 2;
    const int least = fontMetrics().height() * 7;
    strip_->setMaximumHeight(
        std::max(strip_->parentWidget()->height() - readout_->height() - forPictures, least));
    side_->setMaximumWidth(std::max(width() / 3 - 2, side_->minimumWidth()));
}

} // namespace texelview
