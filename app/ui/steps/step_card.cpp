#include "ui/steps/step_card.h"

#include "io/recipes/step_text.h"
#include "model/document/preview.h"
#include "model/document/step_edits.h"
#include "ui/shell/application.h"
#include "ui/shell/translation.h"
#include "ui/steps/curve_editor.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/value_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QVBoxLayout>

namespace texelview {

using namespace texel;

namespace {

QStringList wordsFor(std::span<const std::string_view> names) {
    QStringList words;
    for (const std::string_view name : names)
        words << engineWords(name);
    return words;
}

} // namespace

QString millisecondsText(double milliseconds) {
    if (milliseconds >= 1000)
        return QString("%1 s").arg(milliseconds / 1000, 0, 'f', 2);
    return QString("%1 ms").arg(milliseconds, 0, 'f', milliseconds < 10 ? 2 : 0);
}

StepCard::StepCard(Document& document, int index)
    : document_(document), stack_(document.steps()), index_(index), kind_(step().kind),
      time_(plainLabel({}, "hint")) {
    const StepInfo& info = describe(kind_);
    setObjectName("card");
    auto* content = new QWidget;
    auto* body = new QVBoxLayout(content);
    body->setContentsMargins(0, 0, 4, 0);
    refreshers_.emplace_back([this, content] { content->setEnabled(step().enabled); });
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 5, 6, 9);
    column->setSpacing(4);
    column->addLayout(makeHeader());
    column->addWidget(content);

    auto* footer = new QHBoxLayout;
    for (const ParameterInfo& parameter : info.allParameters) {
        switch (parameter.type) {
        case ParameterType::Number: addNumber(parameter, *body); break;
        case ParameterType::Choice:
            footer->addWidget(makeChoice(
                engineWords(parameter.label), wordsFor(parameter.choiceLabels),
                [&] { return int(step().number(parameter.name)); },
                [&](Step& s, int i) { s.set(parameter.name, double(i)); }));
            break;
        case ParameterType::Text:
        case ParameterType::Matrix: body->addWidget(makeTextField(parameter)); break;
        case ParameterType::Points: body->addWidget(makeCurve()); break;
        case ParameterType::ImageFile:
        case ParameterType::TableFile: body->addWidget(makeFileButton()); break;
        }
    }
    if (info.tool == ImageTool::Rectangle)
        footer->addWidget(makeToolButton());
    if (info.filter)
        footer->addWidget(makeChoice(
            tr("Filter"), wordsFor(filterNames), [this] { return int(step().filter); },
            [](Step& s, int i) { s.filter = Filter(i); }));
    if (info.edge)
        footer->addWidget(makeChoice(
            tr("What lies beyond the edge"), wordsFor(edgeNames), [this] { return int(step().edge); },
            [](Step& s, int i) { s.edge = Edge(i); }));
    footer->addStretch();
    footer->addWidget(time_);
    body->addLayout(footer);
    time_->setToolTip(tr("The time that this step took"));
}

void StepCard::edit(const std::function<void(Step&)>& change) {
    Step next = step();
    change(next);
    stack_.replace(index_, stepFittedTo(next, inputSize()));
}

Size StepCard::inputSize() const {
    const Size source = document_.image().file.info.size;
    return sizeBefore(source, stack_.steps(), index_).value_or(source);
}

QWidget* StepCard::makeToolButton() {
    auto* button = new QPushButton(tr("Drag on the image"));
    connect(button, &QPushButton::clicked, this, [this] { emit handlesWanted(index_); });
    return button;
}

QWidget* StepCard::makeFileButton() {
    auto* button = new QPushButton(icon("open"), {});
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(button, &QPushButton::clicked, this, [this] { emit fileWanted(index_); });
    refreshers_.emplace_back([this, button] {
        const Path path = step().file;
        button->setText(
            fontMetrics().elidedText(path.name().shown(), Qt::ElideMiddle, 190).replace('&', "&&"));
        button->setToolTip(plainToolTip(path.shown()));
    });
    return button;
}

QWidget* StepCard::makeCurve() {
    auto* editor = new CurveEditor;
    connect(editor, &CurveEditor::dragStarted, &stack_, &StepStack::beginGesture);
    connect(editor, &CurveEditor::dragEnded, &stack_, &StepStack::endGesture);
    connect(editor, &CurveEditor::edited, this,
            [this](const std::vector<double>& points) { edit([&](Step& s) { s.values = points; }); });
    refreshers_.emplace_back([this, editor, counted = std::pair<Surface, io::Recipe>()]() mutable {
        editor->display(step().values);
        const std::pair input{
            document_.original().surface,
            io::Recipe{{stack_.steps().begin(), stack_.steps().begin() + index_}, stack_.recipe().light}};
        if (!input.first || std::exchange(counted, input) == input)
            return;
        // Of what reaches this step; a preview of it has the same shape.
        histogram_.start([editor, input, engine = *document_.engine()](const JobContext& context) {
            Pipeline pipeline(engine, 0);
            const Surface small =
                makePreview(engine, pipeline, input.first, input.second, {0, 0, 1, 1}).surface;
            context.deliver([editor, bins = histogram(engine, small)] { editor->setHistogram(bins); });
        });
    });
    return editor;
}

QLayout* StepCard::makeHeader() {
    const StepInfo& info = describe(kind_);
    auto* enabled = new QCheckBox(engineWords(info.label));
    enabled->setObjectName("enabled");
    enabled->setToolTip(engineWords(info.help));
    connect(enabled, &QCheckBox::clicked, this, [this](bool on) { edit([&](Step& s) { s.enabled = on; }); });
    refreshers_.emplace_back([this, enabled] { enabled->setChecked(step().enabled); });

    auto* header = new QHBoxLayout;
    header->setSpacing(0);
    header->addWidget(enabled, 1);
    const auto add = [&](const char* iconName, const QString& description, const auto& action) {
        QToolButton* button = iconButton(iconName, description);
        connect(button, &QToolButton::clicked, this, action);
        header->addWidget(button);
        return button;
    };
    const auto moveBy = [this](int distance, const char* name) {
        return [=, this] {
            emit moving(index_ + distance, name);
            stack_.move(index_, index_ + distance);
        };
    };
    if (info.tool == ImageTool::Horizon)
        add("level", tr("Straighten: drag along a horizon (H)"), [this] { emit horizonWanted(); });
    QToolButton* up = add("up", tr("Run this step earlier"), moveBy(-1, "up"));
    QToolButton* down = add("down", tr("Run this step later"), moveBy(1, "down"));
    add("reset", tr("Reset this step"), [this] { stack_.reset(index_, inputSize()); });
    add("close", tr("Remove this step"), [this] { stack_.remove(index_); });
    refreshers_.emplace_back([=, this] {
        up->setEnabled(index_ > 0);
        down->setEnabled(index_ + 1 < std::ssize(stack_.steps()));
    });
    return header;
}

QWidget* StepCard::makeTextField(const ParameterInfo& parameter) {
    auto* field = new QLineEdit;
    field->setAccessibleName(engineWords(parameter.label));
    connect(field, &QLineEdit::editingFinished, this, [this, field, &parameter] {
        Application::guard(
            [&] { edit([&](Step& s) { s.set(parameter.name, io::parseTyped(parameter, field->text())); }); });
    });
    refreshers_.emplace_back([this, field, &parameter] {
        if (!field->hasFocus())
            field->setText(io::typedText(step().get(parameter.name)));
    });
    return field;
}

void StepCard::addNumber(const ParameterInfo& info, QVBoxLayout& body) {
    const auto& numbers = describe(kind_).parameters;
    const auto parameter = std::ranges::find(numbers, info.name, &ParameterInfo::name) - numbers.begin();
    auto* editor = new ValueEditor(info);
    body.addWidget(editor);
    connect(editor, &ValueEditor::dragStarted, &stack_, &StepStack::beginGesture);
    connect(editor, &ValueEditor::dragEnded, &stack_, &StepStack::endGesture);
    refreshers_.emplace_back([=, this, sides = info.sliderEndInSides] {
        if (sides != Point{})
            editor->setSliderEnd(sides.x * inputSize().width + sides.y * inputSize().height);
        editor->display(step().values[parameter]);
    });
    connect(editor, &ValueEditor::edited, this, [this, parameter](double value) {
        const auto* link = findChild<QCheckBox*>("linked");
        edit([&](Step& s) {
            s.values[parameter] = value;
            if (link && link->isChecked())
                std::ranges::fill(s.values, value);
        });
    });
    if (!info.followsPrevious)
        return;

    auto* link = new QCheckBox(tr("Keep proportions"));
    link->setObjectName("linked");
    link->setChecked(true);
    body.addWidget(link);
    connect(link, &QCheckBox::clicked, this, [this, parameter](bool on) {
        if (on)
            edit([&](Step& s) { s.values[parameter] = s.values[parameter - 1]; });
    });
    refreshers_.emplace_back([=, this] {
        if (step().values[parameter] != step().values[parameter - 1])
            link->setChecked(false);
    });
}

QWidget* StepCard::makeChoice(const QString& name, const QStringList& choices,
                              const std::function<int()>& get, const std::function<void(Step&, int)>& set) {
    auto* box = new QComboBox;
    box->addItems(choices);
    box->setToolTip(name);
    box->setAccessibleName(name);
    ignoreWheelUnlessFocused(box);
    connect(box, &QComboBox::activated, this,
            [this, set](int choice) { edit([&](Step& s) { set(s, choice); }); });
    refreshers_.emplace_back([box, get] { box->setCurrentIndex(get()); });
    return box;
}

void StepCard::refresh(std::optional<double> milliseconds) {
    for (const auto& refresher : refreshers_)
        refresher();
    time_->setText(milliseconds && step().enabled ? millisecondsText(*milliseconds) : QString());
}

} // namespace texelview
