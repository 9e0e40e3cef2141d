#include "ui/step_card.h"

#include "io/step_text.h"
#include "ui/theme.h"
#include "ui/value_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QVBoxLayout>

namespace texelview {

using namespace texel;

QString millisecondsText(double milliseconds) {
    if (milliseconds >= 1000)
        return QString("%1 s").arg(milliseconds / 1000, 0, 'f', 2);
    return QString("%1 ms").arg(milliseconds, 0, 'f', milliseconds < 10 ? 2 : 0);
}

StepCard::StepCard(StepStack& stack, int index)
    : stack_(stack), index_(index), kind_(step().kind), time_(plainLabel({}, "hint")) {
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

    for (int i = 0; i < std::ssize(info.parameters); ++i)
        addParameter(i, *body);
    auto* footer = new QHBoxLayout;
    if (info.filter)
        footer->addWidget(makeChoice(
            tr("Filter"), filterNames, [this] { return int(step().filter); },
            [](Step& s, int i) { s.filter = Filter(i); }));
    if (info.edge)
        footer->addWidget(makeChoice(
            tr("What lies beyond the edge"), edgeNames, [this] { return int(step().edge); },
            [](Step& s, int i) { s.edge = Edge(i); }));
    footer->addStretch();
    footer->addWidget(time_);
    body->addLayout(footer);
    time_->setToolTip(tr("The time that this step took"));
}

void StepCard::edit(const std::function<void(Step&)>& change) {
    Step next = step();
    change(next);
    stack_.replace(index_, next);
}

QLayout* StepCard::makeHeader() {
    const StepInfo& info = describe(kind_);
    auto* enabled = new QCheckBox(QCoreApplication::translate("Steps", info.label.data()));
    enabled->setObjectName("enabled");
    enabled->setToolTip(QCoreApplication::translate("Steps", info.help.data()));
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
    QToolButton* up = add("up", tr("Run this step earlier"), moveBy(-1, "up"));
    QToolButton* down = add("down", tr("Run this step later"), moveBy(1, "down"));
    add("reset", tr("Reset this step"), [this] { stack_.reset(index_); });
    add("close", tr("Remove this step"), [this] { stack_.remove(index_); });
    refreshers_.emplace_back([=, this] {
        up->setEnabled(index_ > 0);
        down->setEnabled(index_ + 1 < std::ssize(stack_.steps()));
    });
    return header;
}

void StepCard::addParameter(int parameter, QVBoxLayout& body) {
    const auto& parameters = describe(kind_).parameters;
    auto* editor = new ValueEditor(parameters[parameter]);
    body.addWidget(editor);
    connect(editor, &ValueEditor::dragStarted, &stack_, &StepStack::beginGesture);
    connect(editor, &ValueEditor::dragEnded, &stack_, &StepStack::endGesture);
    refreshers_.emplace_back([=, this] { editor->display(step().values[parameter]); });
    connect(editor, &ValueEditor::edited, this, [this, parameter](double value) {
        const auto* link = findChild<QCheckBox*>("linked");
        edit([&](Step& s) {
            s.values[parameter] = value;
            if (link && link->isChecked())
                std::ranges::fill(s.values, value);
        });
    });
    if (!parameters[parameter].followsPrevious)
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

QWidget* StepCard::makeChoice(const QString& name, std::span<const std::string_view> choices,
                              const std::function<int()>& get, const std::function<void(Step&, int)>& set) {
    auto* box = new QComboBox;
    for (const std::string_view choice : choices)
        box->addItem(io::text(choice));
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
