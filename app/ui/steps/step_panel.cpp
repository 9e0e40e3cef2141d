#include "ui/steps/step_panel.h"

#include "core/steps/step_edits.h"
#include "ui/steps/step_picker.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QEvent>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>

namespace texelview {

StepPanel::StepPanel(ImageSet& images, StepCommands& commands)
    : images_(images), commands_(commands), scroll_(new QScrollArea), list_(new QVBoxLayout),
      hint_(paragraph(tr("Add a step to see what it does. The file itself never changes."))),
      light_(new QComboBox), lightRow_(new QWidget) {
    ignoreWheelUnlessFocused(light_);
    auto* add = new QPushButton(icon("add"), tr("Add step"));
    add->setObjectName("addStep");
    add->setFocusPolicy(Qt::TabFocus);
    connect(add, &QPushButton::clicked, this,
            [add, &commands] { showStepPicker(*add, commands.addActions()); });
    light_->addItems({tr("linear light"), tr("encoded values")});
    light_->setAccessibleName(tr("Working light"));
    light_->setToolTip(tr("Linear light mixes colours as a lens does. Encoded filters the stored values, as "
                          "most libraries do."));
    connect(light_, &QComboBox::activated, this,
            [this](int light) { document_->steps().setLight(texel::Light(light)); });

    QHBoxLayout* header = makeRow(nullptr, -1, {10, 8, 10, 2});
    header->addWidget(plainLabel(tr("Steps"), "heading"), 1);

    header->addWidget(add);

    auto* content = new QWidget;
    QVBoxLayout* inner = makeColumn(content, -1, {10, 0, 10, 10});
    inner->addLayout(list_);
    inner->addWidget(hint_);
    QHBoxLayout* lightRow = makeRow(lightRow_);
    lightRow->addWidget(plainLabel(tr("Steps work on"), "hint"));
    lightRow->addWidget(light_, 1);
    inner->addWidget(lightRow_);
    inner->addStretch();
    scroll_->setWidget(content);
    content->installEventFilter(this);
    scroll_->setMinimumHeight(1);
    scroll_->setWidgetResizable(true);
    scroll_->setFocusPolicy(Qt::NoFocus);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    QVBoxLayout* column = makeColumn(this);
    column->addLayout(header);
    column->addWidget(scroll_);
    setMinimumWidth(fontMetrics().horizontalAdvance("bilinear transparent 0.00 ms") + 125);
    // A new card only has its height once the layout has settled.
    connect(scroll_->verticalScrollBar(), &QScrollBar::rangeChanged, this, &StepPanel::revealLast);
    connectAll(this, &StepPanel::refresh, images, &ImageSet::currentChanged, &ImageSet::imageChanged,
               &ImageSet::stepsChanged, &ImageSet::resultChanged);
    refresh();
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
    hint_->setVisible(cards_.empty());
    lightRow_->setVisible(!cards_.empty());
    if (!current)
        return;

    light_->setCurrentIndex(int(current->steps().recipe().light));
    const StepFailure failure =
        current->hasFailed() ? blame(current->image().info.size, steps, current->failure()) : StepFailure{};
    const std::vector<double>& times = current->lastRun().stepMilliseconds;
    for (std::size_t i = 0; i < cards_.size(); ++i)
        cards_[i]->refresh(times.size() == cards_.size() ? std::optional(times[i]) : std::nullopt,
                           failure.index == int(i) ? failure.cause : QString());
    // A swap of equal steps changes nothing, so its card may be gone by now.
    if (const auto followed = std::exchange(followed_, {}); followed && followed->first < std::ssize(cards_))
        cards_.at(followed->first)->findChild<QToolButton*>(followed->second)->setFocus();
}

void StepPanel::rebuild() {
    const std::size_t before = cards_.size();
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
        card->setFolded(folded.size() > i && folded[i].first == card->kind() && folded[i].second);
        list_->addWidget(card);
    }
    QWidget* previous = findChild<QWidget*>("addStep");
    for (const StepCard* card : cards_)
        for (QWidget* control : card->findChildren<QWidget*>())
            if ((control->focusPolicy() & Qt::TabFocus) != 0 && !control->focusProxy() &&
                control->window() == window())
                setTabOrder(std::exchange(previous, control), control);
    revealsLast_ = cards_.size() == before + 1;
    revealLast();
}

int StepPanel::wantedHeight() const {
    const QLayout* content = scroll_->widget()->layout();
    return scroll_->y() + std::max(content->totalHeightForWidth(width()),
                                   content->hasHeightForWidth() ? 0 : content->totalSizeHint().height());
}

bool StepPanel::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::LayoutRequest)
        emit contentsChanged();
    return false;
}

void StepPanel::revealLast() {
    if (revealsLast_)
        scroll_->verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
}

void StepPanel::focusLastStep() {
    QWidget* target = findChild<QWidget*>("addStep");
    if (!cards_.empty()) {
        const auto controls = cards_.back()->findChildren<QWidget*>();
        const auto value = std::ranges::find_if(controls, [](const QWidget* control) {
            return control->inherits("QAbstractSpinBox") || control->inherits("texelview::CurveEditor") ||
                   control->inherits("QPlainTextEdit");
        });
        target = value != controls.end() && (*value)->isEnabled()
                     ? *value
                     : cards_.back()->findChild<QWidget*>("enabled");
        scroll_->ensureWidgetVisible(target);
    }
    target->setFocus(Qt::TabFocusReason);
}

} // namespace texelview
