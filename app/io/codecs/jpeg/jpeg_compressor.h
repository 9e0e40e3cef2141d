#pragma once

#include "io/codecs/jpeg/jpeg_support.h"
#include "io/image/description.h"
#include "io/image/options.h"

namespace texelview::io {

/// Makes one file in memory.
class Compressor : jpeg_destination_mgr {
public:
    Compressor();
    Compressor(const Compressor&) = delete;
    Compressor& operator=(const Compressor&) = delete;
    ~Compressor() { jpeg_destroy_compress(&info); }

    /// Before compression starts.
    void setResolution(const Metadata& metadata);
    /// After it has started.
    void writeMetadata(const Metadata& metadata, QStringList& remarks);
    QByteArray finish();

    JpegErrors errors;
    jpeg_compress_struct info{};

private:
    void flush(std::size_t unused);

    std::vector<JOCTET> buffer_ = std::vector<JOCTET>(1 << 16);
    QByteArray output_;
};

} // namespace texelview::io
