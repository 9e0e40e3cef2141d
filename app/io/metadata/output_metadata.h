#pragma once

#include "io/image/description.h"
#include "io/image/options.h"

namespace texelview::io {

struct OutputMetadata {
    /// Ready to embed.
    Metadata metadata;
    WriteReport report;
};

/// Writes an input's metadata anew, field by field, for pixels that are stored at this size and with this
/// orientation. Every output's metadata comes from here.
OutputMetadata metadataForOutput(const Metadata& input, const WriteOptions& options, texel::Size size,
                                 int orientation = 1);

/// Gives Exif the author and the copyright that only these records and texts hold, for a format that has no
/// place for them.
QByteArray exifWithCredits(const QByteArray& exif, const QByteArray& iptc,
                           const QList<std::pair<QString, QString>>& texts);

} // namespace texelview::io
