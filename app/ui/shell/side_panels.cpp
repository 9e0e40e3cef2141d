#include "ui/shell/side_panels.h"

#include "ui/steps/step_panel.h"
#include "ui/widgets/theme.h"

#include <QDockWidget>
#include <QEvent>
#include <QMainWindow>
#include <QScrollArea>

namespace texelview {

SidePanels::SidePanels(QMainWindow& window, QWidget* imageList, StepPanel* steps, QWidget* measures,
                       QWidget* metadata)
    : window_(window), stepPanel_(steps) {
    auto* editing = new QWidget;
    QVBoxLayout* column = makeColumn(editing, 0);
    column->addWidget(imageList);
    column->addWidget(steps, 1);
    steps_ = makeDock("steps", editing);

    auto* scroll = new QScrollArea;
    scroll->setWidget(measures);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setMinimumWidth(measures->minimumWidth() + 8);
    measures_ = makeDock("measures", scroll);
    metadata_ = makeDock("metadata", metadata);

    connect(steps, &StepPanel::contentsChanged, &soon_, &Delay::start);
    for (QWidget* watched : std::initializer_list<QWidget*>{&window, imageList})
        watched->installEventFilter(this);
}

SidePanels::~SidePanels() {
    qDeleteAll(std::array{steps_, measures_, metadata_});
}

QDockWidget* SidePanels::makeDock(const char* name, QWidget* content) {
    auto* dock = new QDockWidget;
    dock->setObjectName(name);
    dock->setFeatures(QDockWidget::NoDockWidgetFeatures);
    dock->setTitleBarWidget(new QWidget);
    dock->setWidget(content);
    window_.addDockWidget(Qt::RightDockWidgetArea, dock);
    return dock;
}

void SidePanels::display(bool showsSteps, bool showsMeasures, bool showsMetadata) {
    for (const auto& [dock, isShown] :
         {std::pair{steps_, showsSteps}, {measures_, showsMeasures}, {metadata_, showsMetadata}}) {
        if (dock->isHidden() == isShown)
            soon_.start();
        dock->setVisible(isShown);
    }
}

bool SidePanels::showsMeasures() const {
    return !measures_->isHidden();
}

bool SidePanels::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Show)
        arrange();
    else if (event->type() == QEvent::Resize)
        soon_.start();
    return false;
}

void SidePanels::arrange() {
    const int columnWidth = std::max(stepPanel_->minimumWidth(), measures_->widget()->minimumWidth());
    const Qt::DockWidgetArea area =
        6 * (columnWidth + 1) <= window_.width() ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea;
    if (window_.dockWidgetArea(steps_) != area) {
        window_.addDockWidget(area, steps_);
        for (QDockWidget* dock : {measures_, metadata_})
            window_.addDockWidget(Qt::RightDockWidgetArea, dock);
        window_.resizeDocks({steps_, measures_}, {columnWidth, columnWidth}, Qt::Horizontal);
    }

    QList<QDockWidget*> docks{steps_, measures_, metadata_};
    docks.removeIf([&](QDockWidget* dock) {
        return dock->isHidden() || window_.dockWidgetArea(dock) != Qt::RightDockWidgetArea;
    });
    if (docks.size() < 2)
        return;
    const int room = window_.centralWidget()->height();
    const int count = int(docks.size());
    QList<int> heights(count, room / count);
    if (docks[0] == steps_) {
        const int wanted = std::min(stepPanel_->y() + stepPanel_->wantedHeight(), room * 4 / (2 * count + 2));
        heights.fill((room - wanted) / (count - 1) - 1)[0] = wanted;
    }
    if (heights != heights_)
        window_.resizeDocks(docks, heights, Qt::Vertical);
    heights_ = heights;
}

} // namespace texelview
