#pragma once

#include "model/host/notifier.h"

#include <QFrame>
#include <QTimer>

class QLabel;

namespace texelview {

/// One message, in the status bar's place. An error waits to be read, and the rest go unless they are pointed
/// at.
class NoticeBar : public QFrame {
    Q_OBJECT

public:
    NoticeBar();

    void post(const QString& message, Severity severity);
    /// Adds a button to the message on show.
    void offer(const QString& label, const std::function<void()>& action);
    /// The message on show is an instruction or a question, and stays.
    void keep() { stay_.stop(); }
    void setVisible(bool isVisible) override;

signals:
    void toggled(bool isShown);

private:
    QLabel* text_;
    QLayout* offers_;
    QTimer stay_;
};

} // namespace texelview
