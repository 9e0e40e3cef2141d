#include "ui/widgets/notice_bar.h"

#include "ui/widgets/theme.h"

#include <QAccessible>
#include <QEvent>
#include <QHBoxLayout>
#include <QPushButton>
#include <QStyle>

namespace texelview {

NoticeBar::NoticeBar(QWidget* parent)
    : QFrame(parent), text_(paragraph({}, "noticeText")), button_(new QPushButton) {
    setObjectName("notice");
    button_->setFocusPolicy(Qt::TabFocus);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QToolButton* dismiss = iconButton("close", tr("Dismiss"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 6, 6, 6);
    row->addWidget(text_, 1);
    row->addWidget(button_);
    row->addWidget(dismiss);

    fade_.setSingleShot(true);
    connect(&fade_, &QTimer::timeout, this, &QWidget::hide);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(button_, &QPushButton::clicked, this, [this] {
        hide();
        std::exchange(action_, {})();
    });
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
    button_->hide();
    isLow_ = false;
    if (severity == Severity::Information)
        fade_.start(6000);
    else
        fade_.stop();
    place();
    show();
    raise();
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void NoticeBar::offer(const QString& label, std::function<void()> action) {
    action_ = std::move(action);
    button_->setText(label);
    button_->show();
    fade_.stop();
    place();
}

void NoticeBar::keepLow() {
    isLow_ = true;
    place();
}

void NoticeBar::place() {
    const int buttons = 64 + (button_->isHidden() ? 0 : button_->sizeHint().width() + 8);
    const int wanted = std::min(
        {fontMetrics().horizontalAdvance(text_->text()) + buttons, 760, parentWidget()->width() - 32});
    const int tall = std::max(layout()->totalHeightForWidth(wanted), 36);
    setGeometry((parentWidget()->width() - wanted) / 2, parentWidget()->height() - tall - (isLow_ ? 2 : 56),
                wanted, tall);
}

bool NoticeBar::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize)
        place();
    return false;
}

} // namespace texelview
