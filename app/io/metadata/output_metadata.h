#pragma once

#include "io/image_file.h"

namespace texelview::io {

struct OutputMetadata {
    /// Ready to embed.
    Metadata metadata;
    WriteReport report;
};

/// Writes an input's metadata anew, field by field, for pixels that are stored at this size and with this
/// orientation. Every output's metadata comes from here.
OutputMetadata metadataForOutput(const Metadata& input, KeptMetadata kept, texel::Size size,
                                 int orientation = 1);

} // namespace texelview::io
