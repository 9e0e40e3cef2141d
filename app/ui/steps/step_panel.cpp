#include "ui/steps/step_panel.h"

#include "base/connections.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QComboBox>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QVBoxLayout>

namespace texelview {

StepPanel::StepPanel(ImageSet& images, StepCommands& commands)
    : images_(images), commands_(commands), scroll_(new QScrollArea), list_(new QVBoxLayout),
      hint_(paragraph(
          tr("Add a step to see what it does, beside the original. The file itself is never changed."))),
      light_(new QComboBox) {
    auto* add = new QPushButton(icon("add"), tr("Add step"));
    add->setObjectName("addStep");
    add->setFocusPolicy(Qt::TabFocus);
    add->setMenu(commands.addMenu());
    light_->addItems({tr("Linear light"), tr("Encoded")});
    light_->setAccessibleName(tr("Working light"));
    light_->setToolTip(tr("Linear light mixes colours as a lens does. Encoded filters the stored values, as "
                          "most libraries do."));
    connect(light_, &QComboBox::activated, this,
            [this](int light) { document_->steps().setLight(texel::Light(light)); });

    auto* header = new QHBoxLayout;
    header->setContentsMargins(10, 8, 10, 2);
    header->addWidget(plainLabel(tr("Steps"), "heading"), 1);
    header->addWidget(light_);
    header->addWidget(add);

    auto* content = new QWidget;
    auto* inner = new QVBoxLayout(content);
    inner->setContentsMargins(10, 0, 10, 10);
    inner->addLayout(list_);
    inner->addWidget(hint_);
    inner->addStretch();
    scroll_->setWidget(content);
    scroll_->setWidgetResizable(true);
    scroll_->setFocusPolicy(Qt::NoFocus);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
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
    if (std::exchange(document_, current) != current ||
        !std::ranges::equal(cards_, steps, {}, &StepCard::kind, &texel::Step::kind))
        rebuild();
    hint_->setVisible(cards_.empty());
    if (!current)
        return;

    light_->setCurrentIndex(int(current->steps().recipe().light));
    const std::vector<double>& times = current->lastRun().stepMilliseconds;
    for (std::size_t i = 0; i < cards_.size(); ++i)
        cards_[i]->refresh(times.size() == cards_.size() ? std::optional(times[i]) : std::nullopt);
    if (const auto followed = std::exchange(followed_, {}))
        cards_.at(followed->first)->findChild<QToolButton*>(followed->second)->setFocus();
}

void StepPanel::rebuild() {
    const std::size_t before = cards_.size();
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
        auto* card = cards_.emplace_back(new StepCard(*document_, i));
        connect(card, &StepCard::moving, this, [this](int to, const QString& button) {
            followed_ = {to, button};
        });
        connect(card, &StepCard::fileWanted, &commands_, &StepCommands::askForStepFile, Qt::QueuedConnection);
        connect(card, &StepCard::handlesWanted, &commands_, &StepCommands::cropOnImage);
        connect(card, &StepCard::horizonWanted, &commands_, &StepCommands::straighten);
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

void StepPanel::revealLast() {
    if (revealsLast_)
        scroll_->verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
}

void StepPanel::focusLastStep() {
    QWidget* target = findChild<QWidget*>("addStep");
    if (!cards_.empty()) {
        const auto controls = cards_.back()->findChildren<QWidget*>();
        const auto value = std::ranges::find_if(controls, [](const QWidget* control) {
            return control->inherits("QAbstractSpinBox") || control->inherits("texelview::CurveEditor");
        });
        target = value != controls.end() && (*value)->isEnabled()
                     ? *value
                     : cards_.back()->findChild<QWidget*>("enabled");
        scroll_->ensureWidgetVisible(target);
    }
    target->setFocus(Qt::TabFocusReason);
}

} // namespace texelview
