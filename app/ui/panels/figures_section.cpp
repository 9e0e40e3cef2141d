#include "ui/panels/panels.h"
#include <texel/python_metrics.h>

#include "base/messages.h"
#include "core/pairs/verdict.h"
#include "io/recipes/step_text.h"
#include "ui/panels/panel_parts.h"
#include "ui/widgets/theme.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QMenu>

namespace texelview {
namespace {

struct FigureRow {
    const texel::MetricInfo* metric;
    QLabel* name;
    QLabel* value;
};

void chooseMetric(ViewModel& viewModel, const texel::MetricInfo* metric, bool isWanted) {
    // To tick a function is to name it.
    if (isWanted)
        texel::allowMetric(*metric);
    MetricChoices choices = viewModel.state().metrics;
    choices[metric] = isWanted;
    viewModel.set(&ViewState::metrics, choices);
}

/// It has a row and a menu entry for each metric, and gains them for a function that is named later.
class FigureRows : public QWidget {
public:
    FigureRows(const Comparer& comparer, ViewModel& viewModel) : comparer_(comparer), viewModel_(viewModel) {
        grid_->setContentsMargins({});
        grid_->setVerticalSpacing(3);
        grid_->setColumnStretch(1, 1);
        menu_->setToolTipsVisible(true);
        addNewMetrics();
    }

    QMenu* menu() const { return menu_; }

    void showFigures(bool isComing) {
        addNewMetrics();
        const std::optional<PairMeasures>& measures = comparer_.measures();
        const Figures figures = measures ? figuresOf(*measures) : Figures();
        const MetricList& shown = comparer_.metrics();
        for (const auto& [metric, name, value] : rows_) {
            const auto place = std::ranges::find(shown, metric) - shown.begin();
            name->setVisible(place < std::ssize(shown));
            value->setVisible(place < std::ssize(shown));
            name->setToolTip(explanationOf(*metric));
            value->setText(place < figures.size() ? figures[place].second : isComing ? "…" : "–");
            value->setToolTip(plainToolTip(value->text()));
        }
    }

private:
    void addNewMetrics() {
        for (const MetricList all = texel::knownMetrics();
             const texel::MetricInfo* metric : std::span(all).subspan(rows_.size())) {
            const FigureRow row{metric, plainLabel(labelOf(*metric), "hint"), figureLabel()};
            row.value->setObjectName(labelOf(*metric));
            grid_->addWidget(row.name, int(rows_.size()), 0);
            grid_->addWidget(row.value, int(rows_.size()), 1);
            if (metric->isInPython && !rows_.back().metric->isInPython)
                menu_->addSeparator();
            rows_.push_back(row);

            QAction* action = menu_->addAction(labelOf(*metric), [this, metric](bool isWanted) {
                chooseMetric(viewModel_, metric, isWanted);
            });
            action->setObjectName("measure-" + io::text(metric->key));
            action->setCheckable(true);
            action->setToolTip(explanationOf(*metric));
            connect(menu_, &QMenu::aboutToShow, action, [this, action, metric] {
                action->setChecked(std::ranges::count(comparer_.metrics(), metric) > 0);
            });
        }
    }

    const Comparer& comparer_;
    ViewModel& viewModel_;
    QGridLayout* grid_ = new QGridLayout(this);
    QMenu* menu_ = new QMenu(this);
    std::vector<FigureRow> rows_;
};

QWidget* makeMetricChooser(QMenu* menu) {
    QToolButton* button = iconButton("add", Text::tr("Choose the measures"));
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

QLayout* makeJumpRow(const QList<QAction*>& jumps) {
    QHBoxLayout* row = makeRow(nullptr, 0);
    for (QAction* action : jumps) {
        QToolButton* button = buttonFor(action);
        button->setToolButtonStyle(action == jumps.first() ? Qt::ToolButtonTextBesideIcon
                                                           : Qt::ToolButtonIconOnly);
        row->addWidget(button, action == jumps.first(), Qt::AlignLeft);
    }
    return row;
}

} // namespace

QWidget* makeFiguresSection(Comparison& comparison, ViewModel& viewModel, const QList<QAction*>& jumps) {
    auto* section = new Section("figures", Text::tr("A against B"));
    QLabel* scope = figureLabel("hint");
    scope->setToolTip(
        Text::tr("Shift+drag on the image to measure a region; Esc goes back to the whole image"));
    section->header().addWidget(scope, 1);
    auto* rows = new FigureRows(comparison.comparer(), viewModel);
    section->header().addWidget(makeMetricChooser(rows->menu()));

    QLabel* remarks = paragraph();
    remarks->setAccessibleName(Text::tr("Remarks"));
    auto* resize = new QCheckBox(Text::tr("Resize B to match A"));
    resize->setToolTip(Text::tr("Only to measure it. What is exported stays as it is."));
    resize->setObjectName("resizeB");
    resize->setFocusPolicy(Qt::TabFocus);
    QObject::connect(resize, &QCheckBox::clicked, &viewModel,
                     [&](bool isOn) { viewModel.setMatching(&Matching::resizesB, isOn); });
    QVBoxLayout* column = &section->body();
    auto* figures = new QWidget;
    QVBoxLayout* figureColumn = makeColumn(figures, 0);
    figureColumn->setSpacing(3);
    figureColumn->addWidget(rows);
    figureColumn->addLayout(makeJumpRow(jumps));
    QLabel* verdict = paragraph({}, "verdict");
    column->addWidget(verdict);
    column->addWidget(figures);
    column->addWidget(remarks);
    column->addWidget(resize);

    const auto refresh = [=, &comparison, &viewModel] {
        const std::optional<PairMeasures>& measures = comparison.comparer().measures();
        const QString obstacle = comparison.comparer().whyNotMeasured();
        const bool isComing = obstacle.isEmpty() && comparison.isRunning();
        section->setVisible(comparison.hasPair());
        resize->setChecked(viewModel.state().matching.resizesB);
        // Those of a live image stay until the next, or they could never be read.
        if (measures || !isComing || !comparison.keepsChanging()) {
            rows->showFigures(isComing);
            verdict->setText(measures ? verdictOf(*measures) : isComing ? "…" : Text::tr("Not measured"));
            verdict->setVisible(obstacle.isEmpty());
        }
        const auto& region = viewModel.state().region;
        scope->setText(region ? Text::tr("%1×%2 region").arg(region->width).arg(region->height)
                       : viewModel.state().matching.border > 0
                           ? Text::tr("less a border of %1").arg(viewModel.state().matching.border)
                           : Text::tr("whole image"));
        // While figures are on their way the remarks stay, so that the panel does not jump under a slider.
        if (measures || !isComing) {
            remarks->setText(comparison.remarks());
            remarks->setVisible(!remarks->text().isEmpty());
            resize->setVisible(comparison.sizesDiffer() && (!measures || resize->isChecked()));
            figures->setVisible(obstacle.isEmpty());
        }
    };
    QObject::connect(&comparison, &Comparison::figuresChanged, section, refresh);
    refresh();
    return section;
}

} // namespace texelview
