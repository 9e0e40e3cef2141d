#include "model/sources/memory_sources.h"

#include <QCoreApplication>
#include <QDateTime>
#include <QRect>

namespace texelview {

using namespace texel;

PastedSource::PastedSource(io::ImageFile file, std::int64_t bytes) : file_(std::move(file)) {
    const qint64 now = QDateTime::currentMSecsSinceEpoch();
    pasted_ = {.bytes = bytes, .seconds = now / 1000, .nanoseconds = now % 1000 * 1'000'000};
}

QString PastedSource::name() const {
    return QCoreApplication::translate("PastedSource", "Pasted image");
}

io::ImageFile PastedSource::read(const io::ReadOptions&) {
    return file_;
}

void LiveSource::update(const Image& patch, Point at) {
    constexpr std::size_t mostRemembered = 1024;
    const std::scoped_lock lock(mutex_);
    // Those who have read the pixels keep theirs: a frozen image is copied before it is written to.
    pixels_.paste(patch, at);
    ++updates_;
    recent_.push_back({at.x, at.y, patch.width(), patch.height()});
    if (recent_.size() > mostRemembered)
        recent_.pop_front();
    if (listener_)
        listener_();
}

FileStamp LiveSource::revision(int) const {
    const std::scoped_lock lock(mutex_);
    return {.inode = 1, .bytes = updates_};
}

io::ImageFile LiveSource::read(const io::ReadOptions&) {
    const std::scoped_lock lock(mutex_);
    pixels_ = std::move(pixels_).frozen();
    return io::fileHolding(pixels_);
}

std::optional<Rect> LiveSource::changedSince(const FileStamp& revision) const {
    const std::scoped_lock lock(mutex_);
    const std::int64_t missed = updates_ - revision.bytes;
    if (missed < 1 || missed > std::ssize(recent_))
        return {};
    QRect all;
    for (auto rect = recent_.end() - missed; rect != recent_.end(); ++rect)
        all |= QRect(rect->x, rect->y, rect->width, rect->height);
    return Rect{all.x(), all.y(), all.width(), all.height()};
}

void LiveSource::setListener(const std::function<void()>& listener) {
    const std::scoped_lock lock(mutex_);
    listener_ = listener;
}

} // namespace texelview
