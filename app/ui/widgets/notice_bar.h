#pragma once

#include "model/host/notifier.h"

#include <QFrame>
#include <QPropertyAnimation>

class QLabel;

namespace texelview {

/// One message, floating over its parent. An error waits to be read, and the rest fade unless they are
/// pointed at.
class NoticeBar : public QFrame {
    Q_OBJECT

public:
    explicit NoticeBar(QWidget* parent);

    void post(const QString& message, Severity severity);
    /// Adds a button to the message on show.
    void offer(const QString& label, const std::function<void()>& action);
    /// The message on show is an instruction or a question, and does not fade.
    void keep() { stay_.stop(); }
    /// Places in the parent that it must not cover.
    void keepOff(const QList<QRect>& handles);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void place();

    QLabel* text_;
    QLayout* offers_;
    QList<QRect> handles_;
    QTimer stay_;
    QPropertyAnimation fade_;
};

} // namespace texelview
