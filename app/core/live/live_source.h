#pragma once

#include "core/sources/source.h"
#include <atomic>

namespace texelview {

/// Pixels that a sender keeps changing. They lie on an engine, and only there.
class LiveSource : public Source {
public:
    /// Several are the frames of a stack, or if their formats name layers, the layers of one picture.
    struct Contents {
        texel::Engine engine;
        std::vector<texel::Surface> parts;
        bool isBoolean = false;
    };

    LiveSource(QString name, Contents contents);

    /// Moves them to that engine first, if they lie on another.
    void change(const texel::Engine& engine, const std::function<void(Contents&)>& edit);
    /// The same, but parts on another engine are left behind: it may have failed.
    void replace(const texel::Engine& engine, const std::function<void(Contents&)>& make);
    Contents contents() const;
    std::size_t bytes() const;

    QString name() const override { return name_; }
    Revision revision() const override { return {.update = changes_}; }
    Frame read(const io::ReadOptions& options) override;
    bool isLive() const override { return true; }

private:
    const QString name_;
    /// Apart from the mutex, so that asking never waits for a copy.
    std::atomic<std::int64_t> changes_ = 1;
    std::atomic<std::size_t> bytes_;
    mutable std::mutex mutex_;
    Contents contents_;
};

} // namespace texelview
