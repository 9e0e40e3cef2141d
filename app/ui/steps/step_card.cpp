#include "ui/steps/step_card.h"

#include "core/steps/families.h"
#include "core/steps/step_edits.h"
#include "io/recipes/step_text.h"
#include "ui/desktop/translation.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/value_editor.h"

#include <QCheckBox>
#include <QPushButton>
#include <QStyle>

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

StepCard::StepCard(Document& document, int index, StepTools& tools)
    : document_(document), stack_(document.steps()), index_(index), kind_(step().kind), tools_(tools),
      content_(new QWidget), body_(new QVBoxLayout(content_)),
      fold_(iconButton("down", tr("Fold or unfold this step"))), summary_(plainLabel({}, "hint")),
      time_(plainLabel({}, "hint")), failure_(paragraph({}, "failure")) {
    const StepInfo& info = describe(kind_);
    setObjectName("card");
    body_->setContentsMargins(6, 0, 4, 2);
    body_->setSpacing(4);
    QVBoxLayout* column = makeColumn(this, 4, {4, 4, 6, 4});
    column->addLayout(makeHeader());
    column->addWidget(makeFailure());
    column->addWidget(content_);

    addWays();
    if (info.tool == ImageTool::GreyPoint)
        addBalance();
    else
        for (const ParameterInfo& parameter : info.parameters)
            addParameter(parameter);
    if (info.filter)
        addChoice(
            tr("Filter"), wordsFor(io::filterChoices), [this] { return io::choiceOf(step().filter); },
            [](Step& s, int i) { s.filter = io::filterChosen(i); });
    if (info.edge) {
        const auto edges = info.foldsEdges ? QList{Edge::Clamp, Edge::Mirror, Edge::Wrap, Edge::Transparent}
                                           : QList{Edge::Clamp, Edge::Transparent};
        QStringList names;
        for (const Edge edge : edges)
            names << engineWords(edgeNames[int(edge)]);
        addChoice(
            tr("Edges"), names, [this, edges] { return int(edges.indexOf(step().edge)); },
            [edges](Step& s, int i) { s.edge = edges[i]; });
        // What has been changed is never out of sight.
        showLastRowIf([&] { return showsMore_ || step().edge != info.edge; });
    }
    addToolButtons();
    if (info.has(ParameterType::KernelFile))
        addKernelReport();
    body_->addWidget(time_, 0, Qt::AlignRight);
    time_->setObjectName("stepTime");
    time_->setToolTip(tr("The time that this step took"));
    setFolded(false);
}

void StepCard::addWays() {
    const std::vector<StepKind> family = familyOf(kind_);
    if (family.size() < 2)
        return;
    QStringList ways;
    for (const StepKind kind : family)
        ways << capitalized(wayOf(kind));
    QComboBox* box = choiceBox("way", tr("How the size is given"), ways);
    box->setCurrentIndex(int(std::ranges::find(family, kind_) - family.begin()));
    connect(box, &QComboBox::activated, this, [this, family](int index) {
        if (family[index] != kind_)
            edit([&](Step& s) { s = asKind(s, family[index], inputSize()); });
    });
    body_->addWidget(box);
}

void StepCard::addParameter(const ParameterInfo& parameter) {
    const QString label = engineWords(parameter.label);
    switch (parameter.type) {
    case ParameterType::Number:
        addNumber(parameter);
        if (parameter.isFree)
            showLastRowIf([&] { return document_.readsParameter(step(), parameter); });
        return;
    case ParameterType::Choice:
        return addChoice(
            label, wordsFor(parameter.choiceLabels), [&] { return int(step().number(parameter.name)); },
            [&](Step& s, int i) { s.set(parameter.name, double(i)); });
    case ParameterType::Text: return addFormula();
    case ParameterType::Matrix: return addKernel();
    case ParameterType::Points: return addCurve();
    case ParameterType::ChannelPoints: return;
    case ParameterType::ImageFile:
        addFileButton(parameter);
        return showLastRowIf([this] { return readsSecondImage(step()); });
    case ParameterType::KernelFile: addFileButton(parameter); return addKernelButtons();
    case ParameterType::TableFile:
    case ParameterType::ProfileFile: return addFileButton(parameter);
    }
}

void StepCard::addRow(const QString& label, QWidget* control) {
    QHBoxLayout* row = makeRow(nullptr, 6);
    row->addWidget(rowLabel(label));
    row->addWidget(control, 1);
    body_->addLayout(row);
}

void StepCard::showLastRowIf(const std::function<bool()>& isWanted) {
    QLayoutItem* last = body_->itemAt(body_->count() - 1);
    refreshers_.emplace_back([last, isWanted] {
        if (last->widget())
            last->widget()->setVisible(isWanted());
        for (int i = 0; last->layout() && i < last->layout()->count(); ++i)
            last->layout()->itemAt(i)->widget()->setVisible(isWanted());
    });
}

QWidget* StepCard::makeFailure() {
    auto* mark = new QLabel;
    mark->setPixmap(icon("warning").pixmap(QSize(16, 16), devicePixelRatio()));
    auto* repair = new QPushButton(tr("Make it fit"));
    connect(repair, &QPushButton::clicked, this, [this] { edit([](Step&) {}); });
    refreshers_.emplace_back([this, repair] {
        repair->setVisible(document_.isReadable() && stepFittedTo(step(), inputSize()) != step());
    });
    auto* widget = new QWidget;
    auto* grid = new QGridLayout(widget);
    grid->setContentsMargins(6, 0, 4, 2);
    grid->addWidget(mark, 0, 0, Qt::AlignTop);
    grid->addWidget(failure_, 0, 1);
    grid->addWidget(repair, 1, 1, Qt::AlignLeft);
    grid->setColumnStretch(1, 1);
    return widget;
}

void StepCard::setFolded(bool isFolded) {
    content_->setVisible(!isFolded);
    const bool isPath = describe(kind_).needsFile() || io::usesProfile(step());
    const QString argument =
        isFolded ? io::stepArgument(step()).section('/', isPath ? -1 : 0).simplified() : QString();
    summary_->setText(fontMetrics().elidedText(argument, Qt::ElideRight, 84));
    fold_->setIcon(icon(isFolded ? "right" : "down"));
    for (const char* name : {"up", "down", "reset"})
        findChild<QToolButton*>(name, Qt::FindDirectChildrenOnly)->setVisible(!isFolded);
}

void StepCard::edit(const std::function<void(Step&)>& change) {
    Step next = step();
    change(next);
    stack_.replace(index_, stepFittedTo(next, inputSize()));
}

Size StepCard::inputSize() const {
    const Size source = document_.image().info.size;
    return sizeBefore(source, stack_.steps(), index_).value_or(source);
}

void StepCard::addFileButton(const ParameterInfo& parameter) {
    auto* button = new QPushButton(icon("open"), {});
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(button, &QPushButton::clicked, this, [this] { emit fileWanted(index_); });
    addRow(engineWords(parameter.label), button);
    refreshers_.emplace_back([this, button, &parameter] {
        const Path path = step().file();
        button->setText(
            path.isEmpty()
                ? tr("Choose…")
                : fontMetrics().elidedText(path.name().shown(), Qt::ElideMiddle, 110).replace('&', "&&"));
        button->setToolTip(plainToolTip(path.shown()));
        button->setEnabled(parameter.type != ParameterType::ProfileFile || io::usesProfile(step()));
    });
}

QLayout* StepCard::makeHeader() {
    const StepInfo& info = describe(kind_);
    auto* enabled = new QCheckBox(engineWords(describe(familyOf(kind_)[0]).label));
    enabled->setObjectName("enabled");
    enabled->setToolTip(engineWords(info.help));
    connect(enabled, &QCheckBox::clicked, this, [this](bool on) { edit([&](Step& s) { s.enabled = on; }); });
    refreshers_.emplace_back([this, enabled] { enabled->setChecked(step().enabled); });

    QHBoxLayout* header = makeRow(nullptr, 0);
    fold_->setObjectName("fold");
    connect(fold_, &QToolButton::clicked, this, [this] { setFolded(!isFolded()); });
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    summary_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    header->addWidget(fold_);
    header->addWidget(enabled);
    header->addWidget(summary_, 1);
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
    add("reset", tr("Reset this step"), [this] { stack_.reset(index_, inputSize()); });
    add("close", tr("Remove this step"), [this] { stack_.remove(index_); });
    refreshers_.emplace_back([=, this] {
        up->setEnabled(index_ > 0);
        down->setEnabled(index_ + 1 < std::ssize(stack_.steps()));
    });
    return header;
}

void StepCard::addNumber(const ParameterInfo& info) {
    const std::string_view name = info.name;
    ValueEditor* editor = addEditor(info);
    refreshers_.emplace_back([=, this, sides = info.sliderEndInSides] {
        if (sides != Point{})
            editor->setSliderEnd(sides.x * inputSize().width + sides.y * inputSize().height);
        editor->display(step().number(name));
    });
    connect(editor, &ValueEditor::edited, this, [this, name](double value) {
        const auto* link = findChild<QCheckBox*>("linked");
        edit([&](Step& s) {
            s.set(name, value);
            if (link && link->isChecked())
                s.setNumbers({value});
        });
    });
    if (!info.followsPrevious)
        return;

    auto* link = new QCheckBox(tr("Keep proportions"));
    link->setObjectName("linked");
    link->setChecked(true);
    body_->addWidget(link);
    connect(link, &QCheckBox::clicked, this, [this](bool on) {
        if (on)
            edit([&](Step& s) { s.setNumbers({s.numbers()[0]}); });
    });
    refreshers_.emplace_back([=, this] {
        if (step().number(name) != step().numbers()[0])
            link->setChecked(false);
    });
}

void StepCard::addChoice(const QString& label, const QStringList& choices, const std::function<int()>& get,
                         const std::function<void(Step&, int)>& set) {
    QComboBox* box = choiceBox({}, label, choices);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(box, &QComboBox::activated, this,
            [this, set](int choice) { edit([&](Step& s) { set(s, choice); }); });
    refreshers_.emplace_back([box, get] { box->setCurrentIndex(get()); });
    addRow(label, box);
}

void StepCard::refresh(std::optional<double> milliseconds, const QString& failure, bool showsMore) {
    showsMore_ = showsMore;
    time_->setVisible(showsMore);
    content_->setEnabled(step().enabled);
    setFolded(isFolded());
    failure_->setText(failure);
    failure_->parentWidget()->setVisible(!failure.isEmpty());
    if (property("fails").toBool() == failure.isEmpty()) {
        setProperty("fails", !failure.isEmpty());
        style()->polish(this);
    }
    for (const auto& refresher : refreshers_)
        refresher();
    const QString time = milliseconds && step().enabled ? millisecondsText(*milliseconds) : QString();
    const QString form = io::isUserKernel(step())     ? tr("%1 for the whole step")
                         : document_.reportOn(step()) ? tr("%1, compiled")
                                                      : "%1";
    time_->setText(time.isEmpty() ? time : form.arg(time));
}

void StepCard::beginGesture() {
    stack_.beginGesture();
    if (!endsGesture_)
        endsGesture_ = connect(this, &QObject::destroyed, &stack_, &StepStack::endGesture);
}

void StepCard::endGesture() {
    disconnect(std::exchange(endsGesture_, {}));
    stack_.endGesture();
}

} // namespace texelview
