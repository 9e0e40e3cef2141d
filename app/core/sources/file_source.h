#pragma once

#include "core/sources/source.h"

namespace texelview {

/// A file stays open from its description to its pixels, and while its frames or layers are gone through, so
/// that the next costs one frame.
class FileSource : public Source {
public:
    explicit FileSource(Path path) : path_(std::move(path)), absolute_(path_.absolute()) {}

    Revision revision() const override { return {stampOf(path_)}; }
    io::FileInfo describe(const io::ReadOptions& options) override;
    Frame read(const io::ReadOptions& options) override;

    /// Until it is next asked for something.
    void close();

    /// For what only a file can give, such as a JPEG's coefficients.
    auto withReader(const std::stop_token& stop, const auto& work) {
        const std::scoped_lock lock(mutex_);
        return work(reader(stop));
    }

private:
    io::ImageReader& reader(const std::stop_token& stop);

    /// As the user gave it, for messages.
    const Path path_;
    const Path absolute_;
    std::mutex mutex_;
    std::optional<io::ImageReader> reader_;
    Revision opened_;
};

} // namespace texelview
