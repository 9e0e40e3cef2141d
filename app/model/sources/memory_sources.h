#pragma once

#include "model/sources/image_source.h"

#include <deque>
#include <mutex>

namespace texelview {

/// Its revision is the time of the paste.
class PastedSource : public ImageSource {
public:
    /// `bytes` is the size of what it was decoded from, where that matters.
    explicit PastedSource(io::ImageFile file, std::int64_t bytes = 0);

    Path fileOf(int) const override { return {}; }
    QString name() const override;
    FileStamp revision(int) const override { return pasted_; }
    io::ImageFile read(const io::ReadOptions& options) override;

private:
    const io::ImageFile file_;
    FileStamp pasted_;
};

/// Pixels that another thread keeps changing, a rectangle at a time.
class LiveSource : public ImageSource {
public:
    LiveSource(QString name, texel::Image pixels)
        : name_(std::move(name)), pixels_(std::move(pixels).frozen()) {}

    void update(const texel::Image& patch, texel::Point at);

    Path fileOf(int) const override { return {}; }
    QString name() const override { return name_; }
    FileStamp revision(int) const override;
    io::ImageFile read(const io::ReadOptions& options) override;
    std::optional<texel::Rect> changedSince(const FileStamp& revision) const override;
    void setListener(const std::function<void()>& listener) override;

private:
    const QString name_;
    mutable std::mutex mutex_;
    texel::Image pixels_;
    std::int64_t updates_ = 0;
    /// The latest last.
    std::deque<texel::Rect> recent_;
    std::function<void()> listener_;
};

} // namespace texelview
