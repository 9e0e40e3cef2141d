#include "base/activity.h"

namespace texelview {

Activity::~Activity() {
    // Later, as a whole may be on its way out too.
    for (Activity* whole : std::as_const(wholes_))
        if (whole && isRunning())
            QMetaObject::invokeMethod(whole, &Activity::end, Qt::QueuedConnection);
}

void Activity::include(std::initializer_list<const Activity*> parts) {
    for (const Activity* part : parts) {
        part->wholes_ << this;
        if (part->isRunning())
            begin();
    }
}

void Activity::after(const Activity& other, const std::function<void()>& next) {
    if (!other.isRunning())
        return next();
    const auto resume = [this, &other, next] {
        after(other, next);
        end();
    };
    begin();
    // Queued, as `next` may destroy the part that has just ended.
    connect(&other, &Activity::ended, this, resume,
            Qt::ConnectionType(Qt::QueuedConnection | Qt::SingleShotConnection));
}

void Activity::setWaiting(bool isWaiting) {
    if (isWaiting == isWaiting_)
        return;
    isWaiting_ = isWaiting;
    isWaiting ? begin() : end();
}

void Activity::begin() {
    if (++open_ > 1)
        return;
    for (Activity* whole : std::as_const(wholes_))
        if (whole)
            whole->begin();
    emit began();
}

void Activity::end() {
    if (--open_ > 0)
        return;
    const QList<QPointer<Activity>> wholes = wholes_;
    emit ended();
    for (Activity* whole : wholes)
        if (whole)
            whole->end();
}

Delay::Delay(int milliseconds, const std::function<void()>& action) {
    timer_.setSingleShot(true);
    timer_.setInterval(milliseconds);
    connect(&timer_, &QTimer::timeout, this, [this, action] {
        action();
        setWaiting(timer_.isActive());
    });
}

void Delay::start() {
    if (!timer_.isActive())
        restart();
}

void Delay::stop() {
    timer_.stop();
    setWaiting(false);
}

void Delay::restart() {
    timer_.start();
    setWaiting(true);
}

} // namespace texelview
