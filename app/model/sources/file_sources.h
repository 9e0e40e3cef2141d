#pragma once

#include "model/sources/image_source.h"

#include <mutex>

namespace texelview {

/// A file with several frames stays open, so that a step to the next costs one frame.
class FileSource : public ImageSource {
public:
    explicit FileSource(Path path) : path_(std::move(path)), absolute_(path_.absolute()) {}

    Path fileOf(int) const override { return absolute_; }
    FileStamp revision(int) const override { return stampOf(path_); }
    io::ImageFile read(const io::ReadOptions& options) override;

private:
    /// As the user gave it, for messages.
    const Path path_;
    const Path absolute_;
    std::mutex mutex_;
    std::optional<io::ImageReader> reader_;
    FileStamp opened_;
};

} // namespace texelview
