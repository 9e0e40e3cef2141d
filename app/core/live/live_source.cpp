#include "core/live/live_source.h"

namespace texelview {

using namespace texel;

LiveSource::LiveSource(QString name, LiveContents contents, bool keepsHistory)
    : name_(std::move(name)), keepsHistory_(keepsHistory), bytes_(contents.bytes()),
      contents_(std::move(contents)) {
    latest();
}

void LiveSource::change(const Engine& engine, const std::function<void(LiveContents&)>& edit) {
    const std::scoped_lock lock(mutex_);
    if (engine != contents_.engine) {
        LiveContents moved = contents_;
        moved.engine = engine;
        for (Surface& part : moved.parts)
            part = engine.upload(contents_.engine.download(part).frozen());
        contents_ = std::move(moved);
    }
    edit(contents_);
    bytes_ = contents_.bytes();
    ++changes_;
}

void LiveSource::replace(const Engine& engine, const std::function<void(LiveContents&)>& make) {
    const std::scoped_lock lock(mutex_);
    LiveContents next = engine == contents_.engine ? contents_ : LiveContents{engine};
    make(next);
    if (engine != contents_.engine && contents_.engine.isCuda()) {
        const std::scoped_lock forgetting(historyMutex_);
        history_ = {};
    }
    contents_ = std::move(next);
    bytes_ = contents_.bytes();
    ++changes_;
    latest();
}

LiveContents LiveSource::contents() const {
    const std::scoped_lock lock(mutex_);
    return contents_;
}

std::vector<std::int64_t> LiveSource::updates() const {
    const std::scoped_lock lock(historyMutex_);
    return history_.numbers();
}

std::shared_ptr<LiveUpdate> LiveSource::latest() {
    const std::scoped_lock lock(historyMutex_);
    std::shared_ptr<LiveUpdate> update = history_.near(changes_);
    if (!update || update->revision() != revision()) {
        update = std::make_shared<LiveUpdate>(name_, changes_, contents_);
        if (!keepsHistory_)
            history_ = {};
        history_.add(update);
    }
    return update;
}

Frame LiveSource::read(const io::ReadOptions& options) {
    std::shared_ptr<LiveUpdate> update;
    if (const std::scoped_lock lock(historyMutex_); options.update != 0)
        update = history_.near(options.update);
    if (!update) {
        const std::scoped_lock lock(mutex_);
        update = latest();
    }
    Frame frame = update->read(options);
    frame.snapshot = std::exchange(frame.source, shared_from_this());
    frame.part.update = options.update != 0 ? frame.revision.update : 0;
    return frame;
}

std::int64_t LiveSource::nearestIn(const LiveSource& other, std::int64_t update) const {
    std::unique_lock own(historyMutex_);
    const std::shared_ptr<LiveUpdate> past = history_.near(update);
    own.unlock();
    const std::scoped_lock lock(other.historyMutex_);
    return past ? other.history_.numberAt(past->made) : 0;
}

std::int64_t updateBeside(const Source& source, std::int64_t update, const Source& other) {
    const auto* first = dynamic_cast<const LiveSource*>(&source);
    const auto* second = dynamic_cast<const LiveSource*>(&other);
    if (!first || !second || update == 0)
        return 0;
    // A loop that sends both each time keeps them in step, however fast it is.
    const bool areInStep = std::abs(first->revision().update - second->revision().update) <= 1;
    return areInStep ? update : first->nearestIn(*second, update);
}

} // namespace texelview
