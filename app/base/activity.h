#pragma once

#include <QList>
#include <QPointer>
#include <QTimer>

#include <functional>

namespace texelview {

/// Connects several signals of one sender to one slot.
template <typename Receiver, typename Slot, typename Sender, typename... Signals>
void connectAll(const Receiver* receiver, Slot slot, const Sender& sender, Signals... each) {
    (QObject::connect(&sender, each, receiver, slot), ...);
}

/// Work that takes a while, and announces its end. It runs for as long as any of its parts does. A part ends
/// before its whole, so what is started in answer leaves no gap. For the UI thread.
class Activity : public QObject {
    Q_OBJECT

public:
    ~Activity() override;

    bool isRunning() const { return open_ > 0; }
    void include(std::initializer_list<const Activity*> parts);
    /// Calls `next` once `other` has ended, which may be now, and counts as running until then.
    void after(const Activity& other, const std::function<void()>& next);
    /// For work that is no activity of its own.
    void setWaiting(bool isWaiting);

signals:
    void began();
    void ended();

private:
    void begin();
    void end();

    int open_ = 0;
    bool isWaiting_ = false;
    mutable QList<QPointer<Activity>> wholes_;
};

/// Does once, a little later, what may be asked for many times meanwhile.
class Delay : public Activity {
public:
    Delay(int milliseconds, const std::function<void()>& action);

    /// Unless it has been started already.
    void start();
    /// Counts the time from now.
    void restart();
    void stop();

private:
    QTimer timer_;
};

} // namespace texelview
