#include "model/compare/percentiles.h"
#include "ui/panels/panels.h"

#include "base/messages.h"
#include "ui/panels/panel_parts.h"
#include "ui/widgets/theme.h"

#include <QButtonGroup>
#include <QGridLayout>

namespace texelview {
namespace {

using texel::ChannelStatistics;
using texel::Format;
using texel::Sought;

struct Row {
    const char* name;
    QString title;
    double (*value)(const ChannelStatistics&);
    /// What a click on its title goes to.
    std::optional<Sought> sought;
    /// For a count: whether such a format can have any.
    bool (*isPossible)(const Format&) = nullptr;
};

std::vector<Row> allRows() {
    const auto isFloat = [](const Format& format) { return traitsOf(format.depth).isFloat; };
    return {
        {"least", Text::tr("Minimum"), [](const auto& s) { return s.least; }, Sought::Least},
        {"most", Text::tr("Maximum"), [](const auto& s) { return s.most; }, Sought::Most},
        {"mean", Text::tr("Mean"), [](const auto& s) { return s.mean; }},
        {"deviation", Text::tr("Deviation"), [](const auto& s) { return s.deviation; }},
        {"nan", Text::tr("NaN"), [](const auto& s) { return double(s.nans); }, Sought::NotANumber, isFloat},
        {"infinite", Text::tr("Infinite"), [](const auto& s) { return double(s.infinities); },
         Sought::Infinite, isFloat},
        {"negative", Text::tr("Negative"), [](const auto& s) { return double(s.negatives); },
         Sought::Negative,
         [](const Format& format) {
             return traitsOf(format.depth).isFloat || isSignedInteger(format.depth);
         }},
        {"missing",
         Text::tr("No data"),
         [](const auto& s) { return double(s.missing); },
         {},
         [](const Format& format) { return format.noData.has_value(); }}};
}

/// The one that is shown alone, if the image has it.
std::optional<int> chosenChannel(const Summaries& summaries, const ViewModel& viewModel) {
    const int shown = int(viewModel.state().channel) - int(texel::Channel::Red);
    if (const auto& summary = summaries.summary())
        for (const ChannelStatistics& each : summary->sides[summaries.side()].statistics)
            if (rowOf(summary->sides[summaries.side()].format, each.channel) == shown)
                return each.channel;
    return {};
}

/// A row's title and its four cells, which follow the summary.
void addRow(QGridLayout& grid, const Row& row, Summaries& summaries, const ViewModel& viewModel) {
    const int line = grid.rowCount();
    QWidget* title = nullptr;
    if (row.sought) {
        QToolButton* button =
            textButton(QString("find-") + row.name, row.title,
                       row.isPossible ? Text::tr("%1: go to the next such pixel").arg(row.title)
                                      : Text::tr("%1: go to that pixel").arg(row.title));
        button->setProperty("isLink", true);
        QObject::connect(button, &QToolButton::clicked, button, [&, sought = *row.sought] {
            summaries.find(sought, chosenChannel(summaries, viewModel));
        });
        title = button;
    } else {
        title = plainLabel(row.title, "hint");
        title->setContentsMargins(3, 0, 0, 0);
    }
    grid.addWidget(title, line, 0, Qt::AlignLeft);
    std::array<QLabel*, 4> cells{};
    for (int i = 0; i < 4; ++i) {
        grid.addWidget(cells[i] = figureLabel(), line, i + 1);
        cells[i]->setObjectName(row.name + QString::number(i));
    }
    QObject::connect(&summaries, &Summaries::changed, title, [=, &summaries] {
        for (QLabel* cell : cells)
            cell->setText("…");
        // The layout stays as it is while the next is on its way.
        if (!summaries.summary())
            return;
        const auto& [format, statistics, counts, unit] = summaries.summary()->sides[summaries.side()];
        const bool isShown = !row.isPossible || row.isPossible(format);
        title->setVisible(isShown);
        title->setEnabled(
            !row.sought || !row.isPossible ||
            std::ranges::any_of(statistics, [&](const auto& each) { return row.value(each) > 0; }));
        for (std::size_t i = 0; i < cells.size(); ++i) {
            cells[i]->setVisible(isShown && i < statistics.size());
            if (i >= statistics.size())
                continue;
            const double value = row.value(statistics[i]);

            cells[i]->setText(row.isPossible || statistics[i].count > 0
                                  ? fittingText(value, *title, int(statistics.size()))
                                  : "–");
            cells[i]->setToolTip(valueText(value, 12));
        }
    });
}

/// It asks for them only while it can be seen.
class PercentileTitle : public QLabel {
public:
    PercentileTitle(const QString& title, Percentiles& percentiles)
        : QLabel(title), percentiles_(percentiles) {
        setObjectName("hint");
        setContentsMargins(3, 0, 0, 0);
    }

protected:
    void showEvent(QShowEvent*) override { percentiles_.setWanted(true); }
    void hideEvent(QHideEvent*) override { percentiles_.setWanted(false); }

private:
    Percentiles& percentiles_;
};

void addPercentileRows(QGridLayout& grid, Comparison& comparison, Percentiles& percentiles) {
    for (std::size_t rank = 0; rank < Percentiles::shares.size(); ++rank) {
        const int percent = qRound(100 * Percentiles::shares[rank]);
        const int line = grid.rowCount();
        auto* title = new PercentileTitle(
            percent == 50 ? Text::tr("Median") : Text::tr("%1% below").arg(percent), percentiles);
        grid.addWidget(title, line, 0, Qt::AlignLeft);
        for (std::size_t i = 0; i < 4; ++i) {
            QLabel* cell = figureLabel();
            cell->setObjectName(QString("percentile%1-%2").arg(percent).arg(i));
            grid.addWidget(cell, line, int(i) + 1);
            const auto refresh = [=, &comparison, &percentiles] {
                const Summaries& summaries = comparison.summaries();
                if (summaries.summary())
                    cell->setVisible(i < summaries.summary()->sides[summaries.side()].statistics.size());
                const auto values = percentiles.values();
                cell->setText(i >= values.size() ? "…"
                              : std::isnan(values[i][rank])
                                  ? "–"
                                  : fittingText(values[i][rank], *title, int(values.size())));
                cell->setToolTip(i < values.size() ? valueText(values[i][rank], 12) : QString());
            };
            QObject::connect(&percentiles, &Percentiles::changed, cell, refresh);
            QObject::connect(&comparison.summaries(), &Summaries::changed, cell, refresh);
        }
    }
}

} // namespace

Section* makeStatisticsSection(Comparison& comparison, const ViewModel& viewModel) {
    Summaries& summaries = comparison.summaries();
    auto* section = new Section("statistics", Text::tr("Statistics"));
    QHBoxLayout* header = &section->header();
    header->addStretch();
    QToolButton* brightest =
        textButton("find-brightest", Text::tr("Brightest"), Text::tr("Go to the brightest pixel (J)"));
    brightest->setProperty("isLink", true);
    QObject::connect(brightest, &QToolButton::clicked, section, [&] { summaries.find(Sought::Brightest); });
    header->addWidget(brightest);
    header->addSpacing(6);
    auto* sides = new QButtonGroup(section);
    for (const int side : {0, 1}) {
        const QString letter = side == 0 ? "A" : "B";
        QToolButton* button =
            textButton("statisticsOf" + letter, letter, Text::tr("The statistics of %1").arg(letter));
        button->setCheckable(true);
        button->setChecked(side == summaries.side());
        sides->addButton(button, side);
        QObject::connect(&comparison, &Comparison::figuresChanged, button,
                         [&comparison, button] { button->setVisible(comparison.hasPair()); });
        header->addWidget(button);
    }
    QObject::connect(sides, &QButtonGroup::idClicked, &summaries, &Summaries::setSide);

    auto* grid = new QGridLayout;
    grid->setSpacing(1);
    section->body().addLayout(grid);
    for (std::size_t i = 0; i < 4; ++i) {
        QLabel* name = figureLabel("hint");
        grid->addWidget(name, 0, int(i) + 1);
        QObject::connect(&summaries, &Summaries::changed, name, [=, &summaries] {
            if (!summaries.summary())
                return;
            const auto& [format, statistics, counts, unit] = summaries.summary()->sides[summaries.side()];
            name->setVisible(i < statistics.size());
            name->setText(i < statistics.size() ? QString::fromStdString(format.nameOf(statistics[i].channel))
                                                : QString());
            grid->setColumnStretch(int(i) + 1, i < statistics.size());
        });
    }
    auto* percentiles = new Percentiles(comparison);
    for (const Row& row : allRows()) {
        addRow(*grid, row, summaries, viewModel);
        if (row.name == std::string_view("deviation"))
            addPercentileRows(*grid, comparison, *percentiles);
    }
    // Last, so that it outlives the titles.
    percentiles->setParent(section);
    return section;
}

} // namespace texelview
