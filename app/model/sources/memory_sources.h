#pragma once

#include "model/sources/image_source.h"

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

} // namespace texelview
