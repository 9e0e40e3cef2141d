#include "ui/panels/panels.h"

#include "io/recipes/step_text.h"
#include "ui/desktop/translation.h"
#include "ui/panels/panel_parts.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLineEdit>

namespace texelview {
namespace {

template <typename Value>
QComboBox* makeChoice(const char* name, const QString& description, const QStringList& choices,
                      ViewModel& viewModel, Value ValueSettings::*field) {
    QComboBox* box = choiceBox(name, description, choices);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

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
    QHBoxLayout* row = makeRow(widget, 4);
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

} // namespace

Section* makeDisplaySection(const Summaries& summaries, ViewModel& viewModel) {
    auto* shared = new QCheckBox(Text::tr("One range for all panes"));
    shared->setObjectName("sharedRange");
    shared->setFocusPolicy(Qt::TabFocus);
    shared->setChecked(true);
    QObject::connect(shared, &QCheckBox::clicked, shared,
                     [&](bool isShared) { viewModel.setValues(&ValueSettings::isShared, isShared); });
    QObject::connect(&viewModel, &ViewModel::changed, shared,
                     [=, &viewModel] { shared->setChecked(viewModel.state().values.isShared); });

    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(1, 1);
    const auto add = [&](const QString& label, QWidget* control) {
        const int row = grid->rowCount();
        if (!label.isEmpty())
            grid->addWidget(plainLabel(label, "hint"), row, 0);
        grid->addWidget(control, row, 1);
    };
    add(Text::tr("Range"),
        makeChoice("rangeMode",
                   Text::tr("The display range. As needed, only data and depth get one. Drag on the "
                            "histogram to set it."),
                   {Text::tr("As needed"), Text::tr("Automatic"), Text::tr("By hand"), Text::tr("Off")},
                   viewModel, &ValueSettings::mode));
    add(Text::tr("Low, high"), makeRangeFields(0, summaries, viewModel));
    add({}, makeRangeFields(1, summaries, viewModel));
    add({}, shared);
    add(Text::tr("Colour map"),
        makeChoice("colorMap", Text::tr("Colour map"), colorMapLabels(), viewModel, &ValueSettings::map));
    add(Text::tr("Tone map"),
        makeChoice("toneMap", Text::tr("Tone map, for HDR that is shown without a range"), toneMapLabels(),
                   viewModel, &ValueSettings::toneMap));
    auto* section = new Section("display", Text::tr("Display"));
    section->body().addLayout(grid);
    return section;
}

} // namespace texelview
