#include "ui/steps/step_panel.h"

#include "core/steps/step_edits.h"

#include "core/steps/families.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QEvent>
#include <QPushButton>

namespace texelview {

StepPanel::StepPanel(ImageSet& images, const Browser& browser, StepCommands& steps, const Commands& commands)
    : images_(images), browser_(browser), commands_(steps), list_(new QVBoxLayout),
      scope_(elidedLabel("hint")), applyToAll_(new QPushButton(tr("Apply to all"))),
      onlyThis_(new QPushButton(tr("Only this one"))), more_(new QToolButton),
      light_(choiceBox("light", tr("Working light"), {tr("linear light"), tr("encoded values")})),
      lastRun_(plainLabel({}, "lastRun")) {
    QVBoxLayout* column = makeColumn(this, 6, {10, 4, 10, 8});
    column->addLayout(makeScopeRow(commands));
    column->addLayout(list_);
    column->addWidget(starters_ = makeStarters());
    column->addWidget(makeMore());
    connectAll(this, &StepPanel::refresh, images, &ImageSet::currentChanged, &ImageSet::imageChanged,
               &ImageSet::stepsChanged, &ImageSet::resultChanged);
    connectAll(this, &StepPanel::refresh, browser, &Browser::listed, &Browser::carryingChanged);
    refresh();
}

QWidget* StepPanel::makeStarters() {
    auto* starters = new QWidget;
    auto* grid = new QGridLayout(starters);
    grid->setContentsMargins({});
    grid->addWidget(paragraph(tr("Add a step to see what it does. The file itself never changes.")), 0, 0, 1,
                    2);
    for (int place = 2; const texel::StepKind kind : everydaySteps()) {
        QAction* add = commands_.addActions()[int(kind)];
        auto* button = new QPushButton(add->text());
        button->setToolTip(add->toolTip());
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QPushButton::clicked, add, &QAction::trigger);
        grid->addWidget(button, place / 2, place % 2);
        ++place;
    }
    return starters;
}

QLayout* StepPanel::makeScopeRow(const Commands& commands) {
    QHBoxLayout* row = makeRow(nullptr, 6);
    row->addWidget(scope_, 1);
    for (const auto& [button, command] : {std::pair{applyToAll_, "applyToAll"}, {onlyThis_, "keepSteps"}}) {
        button->setObjectName(command);
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QAbstractButton::clicked, commands[command], &QAction::trigger);
        row->addWidget(button);
    }
    applyToAll_->setToolTip(tr("Gives these steps to every image of the folder"));
    onlyThis_->setToolTip(tr("Lets each image have steps of its own (Shift+K)"));
    return row;
}

QWidget* StepPanel::makeMore() {
    more_->setObjectName("more");
    more_->setText(tr("More"));
    more_->setToolTip(tr("Timings, edge rules and the working light"));
    more_->setCheckable(true);
    more_->setIconSize({12, 12});
    more_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    more_->setFocusPolicy(Qt::TabFocus);
    connect(more_, &QToolButton::toggled, this, &StepPanel::refresh);
    light_->setToolTip(tr("Linear light mixes colours as a lens does. Encoded filters the stored values, as "
                          "most libraries do."));
    connect(light_, &QComboBox::activated, this,
            [this](int light) { document_->steps().setLight(texel::Light(light)); });
    auto* lightRow = new QWidget;
    QHBoxLayout* row = makeRow(lightRow);
    row->addWidget(plainLabel(tr("Steps work on"), "hint"));
    row->addWidget(light_, 1);
    auto* all = new QWidget;
    auto* grid = new QGridLayout(all);
    grid->setContentsMargins({});
    grid->addWidget(more_, 0, 0, Qt::AlignLeft);
    grid->addWidget(lastRun_, 0, 1, Qt::AlignRight);
    grid->addWidget(lightRow, 1, 0, 1, 2);
    return all;
}

void StepPanel::refresh() {
    Document* current = images_.current();
    setEnabled(images_.canEdit());
    const std::vector<texel::Step> none;
    const auto& steps = current ? current->steps().steps() : none;
    const bool isAnother = current != document_;
    document_ = current;
    if (isAnother || !std::ranges::equal(cards_, steps, {}, &StepCard::kind, &texel::Step::kind))
        rebuild();
    const bool hasOthers = browser_.paths().size() > 1 && !cards_.empty();
    scope_->setText(browser_.carriesSteps() ? tr("For all %1 images").arg(browser_.paths().size())
                                            : tr("For this image"));
    scope_->setVisible(hasOthers);
    applyToAll_->setVisible(hasOthers && !browser_.carriesSteps());
    onlyThis_->setVisible(hasOthers && browser_.carriesSteps());
    starters_->setVisible(cards_.empty());
    more_->parentWidget()->setVisible(!cards_.empty());
    more_->setIcon(icon(more_->isChecked() ? "down" : "right"));
    if (!current)
        return;

    light_->setCurrentIndex(int(current->steps().recipe().light));
    light_->parentWidget()->setVisible(more_->isChecked() ||
                                       current->steps().recipe().light != texel::Light::Linear);
    lastRun_->setText(tr("Last run %1").arg(millisecondsText(current->lastRun().milliseconds)));
    lastRun_->setVisible(more_->isChecked() && current->hasActiveSteps());
    const StepFailure failure = current->hasFailed() ? blame(current->image().info.size, steps,
                                                             current->failure(), current->failedKernel())
                                                     : StepFailure{};
    const std::vector<double>& times = current->lastRun().stepMilliseconds;
    for (std::size_t i = 0; i < cards_.size(); ++i)
        cards_[i]->refresh(times.size() == cards_.size() ? std::optional(times[i]) : std::nullopt,
                           failure.index == int(i) ? failure.cause : QString(), more_->isChecked());
    // A swap of equal steps changes nothing, so its card may be gone by now.
    if (const auto followed = std::exchange(followed_, {}); followed && followed->first < std::ssize(cards_))
        cards_.at(followed->first)->findChild<QToolButton*>(followed->second)->setFocus();
}

void StepPanel::rebuild() {

    QList<std::pair<texel::StepKind, bool>> folded;
    for (const StepCard* card : cards_)
        folded.emplace_back(card->kind(), card->isFolded());
    // Later, as one of their buttons may be what brought this about; and silent until then.
    for (StepCard* card : std::exchange(cards_, {})) {
        for (QObject* control : card->findChildren<QObject*>())
            control->disconnect(card);
        // Left to Qt, the focus could land in the list of images, and choose another.
        if (card->isAncestorOf(window()->focusWidget()))
            focusImage(this);
        list_->removeWidget(card);
        card->setParent(nullptr);
        card->deleteLater();
    }
    for (int i = 0; document_ && i < std::ssize(document_->steps().steps()); ++i) {
        auto* card = cards_.emplace_back(new StepCard(*document_, i, commands_.tools()));
        connect(card, &StepCard::moving, this, [this](int to, const QString& button) {
            followed_ = {to, button};
        });
        connect(card, &StepCard::fileWanted, &commands_, &StepCommands::askForStepFile, Qt::QueuedConnection);
        connect(card, &StepCard::consentGiven, &images_, &ImageSet::allowKernel);
        card->setFolded(folded.size() > i && folded[i].first == card->kind() && folded[i].second);
        list_->addWidget(card);
    }
    QWidget* previous = onlyThis_;
    for (const StepCard* card : cards_)
        for (QWidget* control : card->findChildren<QWidget*>())
            if ((control->focusPolicy() & Qt::TabFocus) != 0 && !control->focusProxy() &&
                control->window() == window())
                setTabOrder(std::exchange(previous, control), control);
}

QWidget* StepPanel::focusLastStep() {
    if (cards_.empty()) {
        starters_->findChild<QPushButton*>()->setFocus(Qt::TabFocusReason);
        return nullptr;
    }
    StepCard* card = cards_.back();
    card->show();
    const auto controls = card->findChildren<QWidget*>();
    const auto value = std::ranges::find_if(controls, [card](const QWidget* control) {
        return control->isEnabled() && control->isVisibleTo(card) &&
               (control->inherits("QAbstractSpinBox") || control->inherits("texelview::CurveEditor") ||
                control->inherits("QPlainTextEdit"));
    });
    (value != controls.end() ? *value : card->findChild<QWidget*>("enabled"))->setFocus(Qt::TabFocusReason);
    return card;
}

} // namespace texelview
