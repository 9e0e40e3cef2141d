#include "ui/panels/panels.h"
#include "ui/widgets/range_fields.h"

#include "io/recipes/step_text.h"
#include "ui/desktop/translation.h"
#include "ui/panels/panel_parts.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QCheckBox>
#include <QGridLayout>

namespace texelview {

namespace {

template <typename Value>
QComboBox* makeChoice(const char* name, const QString& description, const QStringList& choices, Looks& looks,
                      Value ValueSettings::*field) {
    QComboBox* box = choiceBox(name, description, choices);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QObject::connect(box, &QComboBox::activated, box, [=, &looks](int index) {
        if constexpr (std::is_same_v<Value, RangeMode>)
            looks.setRangeMode(RangeMode(index));
        else
            looks.set(field, Value(index));
        focusImage(box);
    });
    QObject::connect(&looks, &Looks::changed, box,
                     [=, &looks] { box->setCurrentIndex(int(looks.values().*field)); });
    return box;
}

QComboBox* makeImageChoice(Looks& looks) {
    QComboBox* box = choiceBox("lookOf", Text::tr("The image whose look this is"), {});
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QObject::connect(box, &QComboBox::activated, box, [=, &looks](int index) {
        looks.choose(looks.choices().at(index));
        focusImage(box);
    });
    QObject::connect(&looks, &Looks::changed, box, [=, &looks] {
        const std::vector<ImageVersion> choices = looks.choices();
        QStringList labels;
        for (const ImageVersion& each : choices)
            labels << each.label(false);
        setChoices(*box, labels, int(std::ranges::find(choices, looks.target()) - choices.begin()));
    });
    return box;
}

} // namespace

Section* makeDisplaySection(Looks& looks, ViewModel& viewModel) {
    auto* shared = new QCheckBox(Text::tr("One look for like images"));
    shared->setFocusPolicy(Qt::TabFocus);
    shared->setChecked(true);
    QObject::connect(shared, &QCheckBox::clicked, shared, [&](bool isShared) {
        viewModel.set(&ViewState::sharesLooks, isShared);
        looks.choose(looks.target());
        looks.setValues(looks.values());
    });
    QObject::connect(&viewModel, &ViewModel::changed, shared,
                     [=, &viewModel] { shared->setChecked(viewModel.state().sharesLooks); });
    auto* range = new RangeFields("range0");
    QObject::connect(range, &RangeFields::typed, &looks, &Looks::setRange);

    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(1, 1);
    const auto add = [&](const QString& label, QWidget* control) {
        const int row = grid->rowCount();
        QLabel* title = plainLabel(label, "hint");
        grid->addWidget(title, row, 0);
        grid->addWidget(control, row, 1);
        return std::array<QWidget*, 2>{title, control};
    };
    const auto whose = add(Text::tr("Image"), makeImageChoice(looks));
    add(Text::tr("Range"),
        makeChoice("rangeMode",
                   Text::tr("The display range. As needed, only data and depth get one. The automatic one "
                            "passes over outliers. Drag on the histogram to set it."),
                   rangeModeLabels(), looks, &ValueSettings::mode));
    add(Text::tr("Low, high"), range);
    add(Text::tr("Stretch"), makeChoice("stretch", Text::tr("The last two bring out faint values"),
                                        stretchLabels(), looks, &ValueSettings::stretch));
    add(Text::tr("Colour map"),
        makeChoice("colorMap", Text::tr("Colour map"), colorMapLabels(), looks, &ValueSettings::map));
    add(Text::tr("Tone map"),
        makeChoice("toneMap", Text::tr("Tone map, for HDR that is shown without a range"), toneMapLabels(),
                   looks, &ValueSettings::toneMap));
    const auto sharing = add({}, shared);
    QObject::connect(&looks, &Looks::changed, range, [=, &looks] {
        const ImageVersion target = looks.target();
        const auto shown = looks.rangeShown(target);
        range->display(shown.value_or(typeRange(target.document ? target.format() : texel::Format{})),
                       shown.has_value());
        for (QWidget* widget : whose)
            widget->setVisible(looks.hasOthers());
        for (QWidget* widget : sharing)
            widget->setVisible(looks.choices().size() > 1);
    });

    auto* section = new Section("display", Text::tr("Display"));
    section->body().addLayout(grid);
    return section;
}

} // namespace texelview
