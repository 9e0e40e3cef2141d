#pragma once

#include "io/codecs/decoder.h"

#include <string_view>

namespace texelview::io {

/// A kind of video file, and what its demuxer can be trusted with.
struct Container {
    /// FFmpeg's name. It is never left to guess, as some of its demuxers open other files and addresses.
    const char* demuxer;
    /// Its timestamps give the order in which frames are shown.
    bool hasOrder = true;
    /// It has no header and no index, and any packet's place in the file is a start.
    bool isStream = false;
    /// It tells all about a packet without looking into it.
    bool listsPackets = false;
};

constexpr Container mp4Container{.demuxer = "mov", .listsPackets = true};
constexpr Container matroskaContainer{.demuxer = "matroska"};
constexpr Container aviContainer{.demuxer = "avi", .hasOrder = false};
constexpr Container transportContainer{.demuxer = "mpegts", .isStream = true};
constexpr Container y4mContainer{.demuxer = "yuv4mpegpipe", .listsPackets = true};
constexpr Container ivfContainer{.demuxer = "ivf"};
constexpr Container rawContainer{.demuxer = "rawvideo", .listsPackets = true};
constexpr Container bareContainer(const char* codec) {
    return {.demuxer = codec, .hasOrder = false, .isStream = true};
}

// These take the first bytes of a file.
bool isMp4(std::string_view start);
/// The length of its packets; 0 if it is no MPEG-TS.
int transportPacketBytes(std::string_view start);
/// The demuxer for a stream without a container, or nothing.
std::string_view bareCodecOf(std::string_view start);
/// A playlist or the like.
bool namesOtherFiles(std::string_view start);

std::unique_ptr<ImageDecoder> openVideo(const Container& container, const InputFile& source,
                                        const ReadOptions& options);

} // namespace texelview::io
