#include "ui/panels/panels.h"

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

QWidget* makeMetricChooser(const Comparer& comparer, ViewModel& viewModel) {
    QToolButton* button = iconButton("add", Text::tr("Choose the measures"));
    auto* menu = new QMenu(button);
    menu->setToolTipsVisible(true);
    for (const texel::MetricInfo& metric : texel::metricCatalog()) {

        QAction* action = menu->addAction(labelOf(metric), [&](bool isWanted) {
            MetricChoices choices = viewModel.state().metrics;
            choices[&metric] = isWanted;
            viewModel.set(&ViewState::metrics, choices);
        });
        action->setObjectName("measure-" + io::text(metric.key));
        action->setCheckable(true);
        action->setToolTip(explanationOf(metric));
        QObject::connect(menu, &QMenu::aboutToShow, action, [&, action] {
            action->setChecked(std::ranges::count(comparer.metrics(), &metric) > 0);
        });
    }
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);

    button->setEnabled(!menu->isEmpty());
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

void showFigures(const std::vector<FigureRow>& rows, const Comparison& comparison, bool isComing) {
    const Comparer& comparer = comparison.comparer();
    const std::optional<PairMeasures>& measures = comparer.measures();
    const Figures figures = measures ? figuresOf(*measures) : Figures();
    for (const auto& [metric, name, value] : rows) {
        const auto place = std::ranges::find(comparer.metrics(), metric) - comparer.metrics().begin();
        name->setVisible(place < std::ssize(comparer.metrics()));
        value->setVisible(place < std::ssize(comparer.metrics()));
        value->setText(place < figures.size() ? figures[place].second : isComing ? "…" : "–");
        value->setToolTip(plainToolTip(value->text()));
    }
}

} // namespace

QWidget* makeFiguresSection(Comparison& comparison, ViewModel& viewModel, const QList<QAction*>& jumps) {
    auto* section = new Section("figures", Text::tr("A against B"));
    QLabel* scope = figureLabel("hint");
    scope->setToolTip(
        Text::tr("Shift+drag on the image to measure a region; Esc goes back to the whole image"));
    section->header().addWidget(scope, 1);
    section->header().addWidget(makeMetricChooser(comparison.comparer(), viewModel));

    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(1, 1);
    std::vector<FigureRow> rows;
    for (const texel::MetricInfo& metric : texel::metricCatalog()) {
        const FigureRow row{&metric, plainLabel(labelOf(metric), "hint"), figureLabel()};
        row.name->setToolTip(explanationOf(metric));
        row.value->setObjectName(labelOf(metric));
        grid->addWidget(row.name, int(rows.size()), 0);
        grid->addWidget(row.value, int(rows.size()), 1);
        rows.push_back(row);
    }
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
    grid->setContentsMargins({});
    figures->setLayout(grid);
    QLabel* verdict = paragraph({}, "verdict");
    column->addWidget(verdict);
    column->addWidget(figures);
    column->addWidget(remarks);
    column->addWidget(resize);
    grid->addLayout(makeJumpRow(jumps), int(rows.size()), 0, 1, 2);

    const auto refresh = [=, &comparison, &viewModel] {
        const std::optional<PairMeasures>& measures = comparison.comparer().measures();
        const QString obstacle = comparison.comparer().whyNotMeasured();
        const bool isComing = obstacle.isEmpty() && comparison.isRunning();
        section->setVisible(comparison.hasPair());
        resize->setChecked(viewModel.state().matching.resizesB);
        // Those of a live image stay until the next, or they could never be read.
        if (measures || !isComing || !comparison.isLive()) {
            showFigures(rows, comparison, isComing);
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
            remarks->setText(measures ? (rangeNote(*measures) + caveatsOf(*measures) + measures->notes +
                                         maskNote(viewModel.state().matching.mask))
                                            .join(' ')
                                      : obstacle);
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
