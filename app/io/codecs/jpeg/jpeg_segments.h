#pragma once

#include "io/codecs/decoder.h"

// What a JPEG file holds besides its picture, in the segments before its first scan.
namespace texelview::io {

/// Where each frame starts. Only a multi-picture (MPO) file has more than the one at 0. What else its index
/// lists gets a remark.
std::vector<std::int64_t> findJpegFrames(const InputFile& source, QStringList& remarks);

/// Gain maps, depth maps, videos and the like, in words. It reads the whole file.
QStringList partsBehindJpeg(const InputFile& source);

/// Of the frame that starts there; all but the profile.
void readJpegMetadata(const InputFile& source, std::int64_t start, Header& header);

} // namespace texelview::io
