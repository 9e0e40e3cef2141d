#include "ui/widgets/notice_bar.h"

#include "ui/widgets/theme.h"

#include <QAccessible>
#include <QEvent>
#include <QPushButton>
#include <QStyle>

namespace texelview {

NoticeBar::NoticeBar() : text_(paragraph({}, "noticeText")), offers_(new QHBoxLayout) {
    setObjectName("notice");
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QToolButton* dismiss = iconButton("close", tr("Dismiss"));
    QHBoxLayout* row = makeRow(this, -1, {12, 1, 6, 1});
    row->addWidget(text_, 1);
    row->addLayout(offers_);
    row->addWidget(dismiss);

    stay_.setSingleShot(true);
    connect(&stay_, &QTimer::timeout, this, [this] {
        if (underMouse())
            return stay_.start(2000);
        hide();
    });

    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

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

    const int readingTime = 50 * int(text_->text().size());
    if (severity == Severity::Error)
        keep();
    else
        stay_.start(readingTime + (severity == Severity::Warning ? 9000 : 4000));
    show();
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
}

void NoticeBar::setVisible(bool isVisible) {
    QFrame::setVisible(isVisible);
    emit toggled(isVisible);
}

} // namespace texelview
