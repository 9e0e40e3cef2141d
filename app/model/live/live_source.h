#pragma once

#include "model/sources/image_source.h"
#include <atomic>
#include <mutex>

namespace texelview {

/// Pixels that a sender keeps changing. They lie on an engine, and only there.
class LiveSource : public ImageSource {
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

    Path fileOf(int) const override { return {}; }
    QString name() const override { return name_; }
    /// Its time is that of the first show, and its inode counts the changes.
    FileStamp revision(int) const override;
    io::ImageFile read(const io::ReadOptions& options) override;
    bool isLive() const override { return true; }
    std::optional<HeldImage> held(const io::ReadOptions& options) override;

private:
    const QString name_;
    const qint64 started_;
    /// Apart from the mutex, so that asking never waits for a copy.
    std::atomic<std::int64_t> changes_ = 1;
    std::atomic<std::size_t> bytes_;
    mutable std::mutex mutex_;
    Contents contents_;
};

} // namespace texelview
