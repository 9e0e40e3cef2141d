#pragma once

#include "model/sources/image_source.h"

namespace texelview {

/// Its revision is the time of the paste.
class PastedSource : public ImageSource {
public:
    explicit PastedSource(io::ImageFile file, Encoding encoding = {});

    Path fileOf(int) const override { return {}; }
    QString name() const override;
    FileStamp revision(int) const override { return pasted_; }
    io::ImageFile read(const io::ReadOptions& options) override;
    Encoding encoding() const override { return encoding_; }
    bool isOnlyCopy() const override { return true; }

private:
    const io::ImageFile file_;
    const Encoding encoding_;
    FileStamp pasted_;
};

} // namespace texelview
