#pragma once

#include "model/session/notifier.h"

#include <QFrame>
#include <QTimer>

class QLabel;
class QPushButton;

namespace texelview {

/// One message, floating at the foot of its parent. Information fades; the rest waits to be read.
class NoticeBar : public QFrame {
    Q_OBJECT

public:
    explicit NoticeBar(QWidget* parent);

    void post(const QString& message, Severity severity);
    /// Adds a button to the message on show, which then stays.
    void offer(const QString& label, std::function<void()> action);
    /// Moves the message on show to the very foot, out of a tool's way.
    void keepLow();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void place();

    QLabel* text_;
    QPushButton* button_;
    std::function<void()> action_;
    bool isLow_ = false;
    QTimer fade_;
};

} // namespace texelview
