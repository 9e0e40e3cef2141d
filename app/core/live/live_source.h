#pragma once

#include "core/live/live_history.h"

#include <atomic>
#include <functional>
#include <mutex>

namespace texelview {

/// Pixels that a sender keeps changing. Its history has every whole image that was sent, and what tiles had
/// made of it whenever it was read.
class LiveSource : public Source {
public:
    LiveSource(QString name, LiveContents contents, bool keepsHistory = true);

    /// Moves them to that engine first, if they lie on another.
    void change(const texel::Engine& engine, const std::function<void(LiveContents&)>& edit);
    /// The same, but parts on another engine are left behind: it may have failed.
    void replace(const texel::Engine& engine, const std::function<void(LiveContents&)>& make);
    LiveContents contents() const;
    std::size_t bytes() const { return bytes_; }
    /// The numbers of those that can still be read, rising.
    std::vector<std::int64_t> updates() const;
    /// That of `other`'s which was made nearest in time to this one.
    std::int64_t nearestIn(const LiveSource& other, std::int64_t update) const;

    QString name() const override { return name_; }
    Revision revision() const override { return {.update = changes_}; }
    Frame read(const io::ReadOptions& options) override;
    bool isLive() const override { return true; }

private:
    /// With the mutex held.
    std::shared_ptr<LiveUpdate> latest();

    const QString name_;
    const bool keepsHistory_;
    /// Apart from the mutex, so that asking never waits for a copy.
    std::atomic<std::int64_t> changes_ = 1;
    std::atomic<std::size_t> bytes_;
    mutable std::mutex mutex_;
    LiveContents contents_;
    mutable std::mutex historyMutex_;
    LiveHistory history_;
};

/// The update of another source that goes with that one; 0 unless both are live, and that one is not 0.
std::int64_t updateBeside(const Source& source, std::int64_t update, const Source& other);

} // namespace texelview
