#include "ui/widgets/notice_bar.h"

#include "ui/widgets/theme.h"

#include <QAccessible>
#include <QEvent>
#include <QGraphicsOpacityEffect>
#include <QPushButton>
#include <QStyle>

namespace texelview {

NoticeBar::NoticeBar(QWidget* parent)
    : QFrame(parent), text_(paragraph({}, "noticeText")), offers_(new QHBoxLayout) {
    setObjectName("notice");
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QToolButton* dismiss = iconButton("close", tr("Dismiss"));
    QHBoxLayout* row = makeRow(this, -1, {12, 6, 6, 6});
    row->addWidget(text_, 1);
    row->addLayout(offers_);
    row->addWidget(dismiss);

    setGraphicsEffect(new QGraphicsOpacityEffect);
    fade_.setTargetObject(graphicsEffect());
    fade_.setPropertyName("opacity");
    fade_.setStartValue(1.0);
    fade_.setEndValue(0.0);
    fade_.setDuration(400);
    stay_.setSingleShot(true);
    connect(&stay_, &QTimer::timeout, this, [this] {
        if (underMouse())
            return stay_.start(2000);
        graphicsEffect()->setEnabled(true);
        fade_.start();
    });
    connect(&fade_, &QPropertyAnimation::finished, this, &QWidget::hide);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    parent->installEventFilter(this);
    hide();
}

void NoticeBar::post(const QString& message, Severity severity) {
    constexpr int longest = 600;
    text_->setText(message.size() > longest ? message.left(longest) + "…" : message);
    setAccessibleName(message);
    setProperty("severity", int(severity));
    style()->unpolish(this);
    style()->polish(this);
    // Later, as one of them may be what led to this.
    for (QPushButton* offer : findChildren<QPushButton*>()) {
        offer->setParent(nullptr);
        offer->deleteLater();
    }
    fade_.stop();
    graphicsEffect()->setEnabled(false);
    const int readingTime = 50 * int(text_->text().size());
    if (severity == Severity::Error)
        keep();
    else
        stay_.start(readingTime + (severity == Severity::Warning ? 9000 : 4000));
    place();
    show();
    raise();
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void NoticeBar::offer(const QString& label, const std::function<void()>& action) {
    auto* button = new QPushButton(label);
    button->setFocusPolicy(Qt::TabFocus);
    offers_->addWidget(button);
    button->show();
    connect(button, &QPushButton::clicked, this, [this, action] {
        hide();
        action();
    });
    if (stay_.isActive())
        stay_.start(stay_.interval() + 5000);
    place();
}

void NoticeBar::keepOff(const QList<QRect>& handles) {
    if (handles == handles_)
        return;
    handles_ = handles;
    place();
}

void NoticeBar::place() {
    const QSize room = parentWidget()->size();
    const int buttons = 72 + offers_->sizeHint().width();
    const int wide =
        std::min({fontMetrics().horizontalAdvance(text_->text()) + buttons, 760, room.width() - 32});
    const int tall = std::max(layout()->totalHeightForWidth(wide), 36);
    // It starts above the wipe's grip.
    QRect box((room.width() - wide) / 2, room.height() - tall - 56, wide, tall);
    while (box.top() > 8 &&
           std::ranges::any_of(handles_, [&](const QRect& handle) { return handle.intersects(box); }))
        box.translate(0, -8);
    setGeometry(box);
}

bool NoticeBar::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize)
        place();
    return false;
}

} // namespace texelview
