#include "ui/panels/measure_panel.h"

#include "base/messages.h"
#include "io/recipes/step_text.h"
#include "model/compare/pixel_value.h"
#include "ui/panels/panel_parts.h"
#include "ui/shell/translation.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QGridLayout>
#include <QLineEdit>

namespace texelview {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(MeasurePanel)
};

PlotData plotOf(const Summaries::Summary& summary) {
    PlotData data{.xName = Text::tr("Value"), .x = summary.axis, .areCounts = true};
    const std::size_t bins = summary.sides[0].counts[0].size();
    for (std::size_t i = 0; i < bins; ++i)
        data.places.push_back(summary.axis.valueAt((double(i) + 0.5) / double(bins)));
    // Whole levels would come out a hair beside themselves.
    for (double& place : data.places)
        place = QString::number(place, 'g', 12).toDouble();
    for (const int side : {0, 1}) {
        const auto& [format, statistics, counts, unit] = summary.sides[side];
        for (std::size_t i = 0; i < counts.size(); ++i)
            if (const int channel = statistics[i].channel; !format.isAlpha(channel))
                data.series.push_back(
                    {(side == 0 ? "A " : "B ") + QString::fromStdString(format.nameOf(channel)), side,
                     colorOf(format, channel), counts[i]});
    }
    return data;
}

template <typename Value>
QComboBox* makeChoice(const char* name, const QString& description, const QStringList& choices,
                      ViewModel& viewModel, Value ValueSettings::*field) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(choices);
    box->setToolTip(description);
    box->setAccessibleName(description);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    ignoreWheelUnlessFocused(box);
    QObject::connect(box, &QComboBox::activated, box, [=, &viewModel](int index) {
        // By hand starts from what is shown.
        if (std::is_same_v<Value, RangeMode> && RangeMode(index) == RangeMode::Manual)
            viewModel.setRange(0, viewModel.rangesShown()[0].value_or(viewModel.state().values.ranges[0]));
        viewModel.setValues(field, Value(index));
        focusImage(box);
    });
    const auto refresh = [=, &viewModel] { box->setCurrentIndex(int(viewModel.state().values.*field)); };
    QObject::connect(&viewModel, &ViewModel::changed, box, refresh);
    refresh();
    return box;
}

/// The two ends of a side's range, which may be typed.
QWidget* makeRangeFields(int side, const Summaries& summaries, ViewModel& viewModel) {
    auto* widget = new QWidget;
    auto* row = new QHBoxLayout(widget);
    row->setContentsMargins({});
    row->setSpacing(4);
    QLabel* letter = plainLabel(side == 0 ? "A" : "B", "hint");
    row->addWidget(letter);
    const std::array fields{new QLineEdit, new QLineEdit};
    const auto shown = [=, &summaries, &viewModel] {
        const auto& summary = summaries.summary();
        const auto& ranges = viewModel.rangesShown();
        const auto range = ranges[side] || !viewModel.state().values.isShared ? ranges[side] : ranges[1];
        return std::pair(range,
                         range.value_or(typeRange(summary ? summary->sides[side].format : texel::Format{})));
    };
    const auto refresh = [=, &viewModel] {
        const auto [inForce, range] = shown();
        for (const int end : {0, 1}) {
            const QString text = valueText(end == 0 ? range.low : range.high);
            fields[end]->setPlaceholderText(text);
            if (!fields[end]->isModified())
                fields[end]->setText(inForce ? text : QString());
        }
        letter->setVisible(!viewModel.state().values.isShared);
        widget->setHidden(side == 1 && viewModel.state().values.isShared);
    };
    for (const int end : {0, 1}) {
        QLineEdit* field = fields[end];
        field->setObjectName(QString("range%1%2").arg(side).arg(end));
        field->setAccessibleName(end == 0 ? Text::tr("The value that is shown as black")
                                          : Text::tr("The value that is shown as white"));
        field->setToolTip(field->accessibleName());
        field->setAlignment(end == 0 ? Qt::AlignLeft : Qt::AlignRight);
        field->setMinimumWidth(1);
        row->addWidget(field, 1);
        QObject::connect(field, &QLineEdit::editingFinished, widget, [=, &viewModel] {
            texel::Interval range = shown().second;
            bool isNumber = false;
            (end == 0 ? range.low : range.high) = field->text().replace(',', '.').toDouble(&isNumber);
            if (field->isModified() && isNumber && range.low != range.high &&
                std::isfinite(range.high - range.low))
                viewModel.setRange(side, range);
            field->setModified(false);
            refresh();
            if (field->hasFocus())
                focusImage(field);
        });
    }
    QObject::connect(&viewModel, &ViewModel::rangesShownChanged, widget, refresh);
    QObject::connect(&viewModel, &ViewModel::changed, widget, refresh);
    QObject::connect(&summaries, &Summaries::changed, widget, [=, &summaries] {
        if (summaries.summary())
            refresh();
    });
    widget->setHidden(side == 1);
    letter->hide();
    return widget;
}

QLayout* makeDisplayControls(const Summaries& summaries, ViewModel& viewModel) {
    auto* shared = new QCheckBox(Text::tr("One for all panes"));
    shared->setObjectName("sharedRange");
    shared->setFocusPolicy(Qt::TabFocus);
    shared->setChecked(true);
    QObject::connect(shared, &QCheckBox::clicked, shared,
                     [&](bool isShared) { viewModel.setValues(&ValueSettings::isShared, isShared); });
    QObject::connect(&viewModel, &ViewModel::changed, shared,
                     [=, &viewModel] { shared->setChecked(viewModel.state().values.isShared); });
    const QStringList modes{Text::tr("Range: as needed"), Text::tr("Range: automatic"),
                            Text::tr("Range: by hand"), Text::tr("Range: off")};
    auto* grid = new QGridLayout;
    grid->setSpacing(4);
    grid->addWidget(makeChoice("rangeMode",
                               Text::tr("The display range. As needed, only data and depth get one. Drag on "
                                        "the histogram to set it."),
                               modes, viewModel, &ValueSettings::mode),
                    2, 0);
    grid->addWidget(shared, 2, 1);
    grid->addWidget(
        makeChoice("colorMap", Text::tr("Colour map"), colorMapLabels(), viewModel, &ValueSettings::map), 3,
        0);
    grid->addWidget(makeChoice("toneMap", Text::tr("Tone map, for HDR that is shown without a range"),
                               toneMapLabels(), viewModel, &ValueSettings::toneMap),
                    3, 1);
    for (const int side : {0, 1}) {
        grid->addWidget(makeRangeFields(side, summaries, viewModel), side, 0, 1, 2);
        grid->setColumnStretch(side, 1);
    }
    return grid;
}

} // namespace

QWidget* makeHistogramSection(Summaries& summaries, ViewModel& viewModel) {
    auto* section = new QWidget;
    auto* plot = new Plot(Text::tr("Histogram"), "…");
    plot->setObjectName("histogram");
    plot->setToolTip(Text::tr(
        "A is filled, and B is lines. Drag to set the display range; double-click for the automatic one."));
    plot->setMinimumHeight(100);
    plot->setMaximumHeight(150);
    QToolButton* logarithm = textButton("histogramLogValues", Text::tr("log x"),
                                        Text::tr("A logarithmic scale of values, for HDR"));
    logarithm->setCheckable(true);
    QHBoxLayout* header = beginSection(section, plot->accessibleName(), figureLabel("hint"));
    header->addWidget(logarithm);
    addPlotButtons(*header, *plot);
    auto* column = static_cast<QVBoxLayout*>(section->layout());
    column->addWidget(plot);
    column->addLayout(makeDisplayControls(summaries, viewModel));

    // The plot is in A's numbers, and its handles are those of the side that the statistics show.
    const auto side = [&] {
        return viewModel.state().values.isShared
                   ? int(!viewModel.rangesShown()[0] && viewModel.rangesShown()[1])
                   : summaries.side();
    };
    const auto unit = [=, &summaries] {
        return summaries.summary() ? summaries.summary()->sides[side()].unit : 1;
    };
    const auto showRange = [=, &viewModel] {
        const auto& range = viewModel.rangesShown()[side()];
        plot->allowRange(range ? std::optional(texel::Interval{range->low / unit(), range->high / unit()})
                               : std::nullopt);
    };
    QObject::connect(logarithm, &QToolButton::toggled, &summaries, &Summaries::setLogarithmic);
    QObject::connect(&summaries, &Summaries::changed, plot, [=, &summaries] {
        plot->display(summaries.summary() ? plotOf(*summaries.summary()) : PlotData());
        showRange();
    });
    QObject::connect(&viewModel, &ViewModel::rangesShownChanged, plot, showRange);
    QObject::connect(plot, &Plot::rangeDragged, plot, [=, &viewModel](texel::Interval range) {
        viewModel.setRange(side(), {range.low * unit(), range.high * unit()});
    });
    QObject::connect(plot, &Plot::doubleClicked, plot,
                     [&] { viewModel.setValues(&ValueSettings::mode, RangeMode::Auto); });
    return section;
}

} // namespace texelview
