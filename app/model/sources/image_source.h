#pragma once

#include "io/image_file.h"

namespace texelview {

/// Where a document's pixels come from. Any thread may call it.
class ImageSource {
public:
    virtual ~ImageSource() = default;

    /// The file that holds a frame, counted from 1; empty if none does.
    virtual Path fileOf(int frame) const = 0;
    /// For one without a file.
    virtual QString name() const { return {}; }
    /// Changes whenever the frame does, and is cheap to ask for.
    virtual FileStamp revision(int frame) const = 0;
    virtual io::ImageFile read(const io::ReadOptions& options) = 0;

    /// A rectangle that holds every change since then, if it knows one.
    virtual std::optional<texel::Rect> changedSince(const FileStamp&) const { return {}; }
    /// One that knows when it changes calls this then, on any thread. Others are polled.
    virtual void setListener(const std::function<void()>&) {}
};

} // namespace texelview
