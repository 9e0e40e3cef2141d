#pragma once

#include "io/codecs/video/coding.h"
#include "io/codecs/video/frame_index.h"

#include <mutex>
#include <set>

namespace texelview::io {

class KeptFrames;

/// What is known of one state of a video file. All its readers share it, on any threads.
class VideoFile {
public:
    /// It is found once, as long as the memory budget keeps it.
    static std::shared_ptr<const VideoFile> of(const Container& container, const InputFile& source,
                                               const ReadOptions& options);
    VideoFile(const Container& kind, const InputFile& source, const ReadOptions& options);

    const Container container;
    const std::optional<RawVideo> raw;

    const FrameIndex& index() const { return *index_; }
    const AVCodecParameters& codec() const { return *codec_; }
    AVPixelFormat pixelFormat() const { return AVPixelFormat(codec_->format); }
    const VideoTags& tags() const { return *tags_; }
    const std::shared_ptr<const texel::VideoCoding>& coding() const { return coding_; }
    const std::vector<double>& seconds() const { return seconds_; }

    void noteDamage(int packet) const;
    /// The first frame that damage has spoiled together with this one; empty if none is known.
    std::optional<int> damageUpTo(int frame) const;

    /// They last as long as somebody has them.
    std::shared_ptr<KeptFrames> keptFrames() const;

private:
    /// False if the timestamps turn out not to give the order.
    bool scan(const InputFile& source, bool trustsTimestamps, const std::stop_token& stop);

    std::optional<FrameIndex> index_;
    CodecParameters codec_;
    std::optional<VideoTags> tags_;
    std::shared_ptr<const texel::VideoCoding> coding_;
    std::vector<double> seconds_;

    mutable std::mutex mutex_;
    mutable std::set<int> damagedPackets_;
    mutable std::weak_ptr<KeptFrames> kept_;
};

} // namespace texelview::io
