#include "io/codecs/video/video_file.h"

#include "base/recent_results.h"
#include "io/codecs/video/kept_frames.h"
#include "io/codecs/video/software_codec.h"
#include "io/support/owned.h"

#include <sys/stat.h>

namespace texelview::io {

namespace {

using FileKey = std::tuple<dev_t, ino_t, off_t, time_t, long, std::optional<RawVideo>>;

struct FirstFrame {
    std::shared_ptr<const AVFrame> frame;
    int packet = 0;
};

/// Decodes up to that packet, or only until a frame comes.
FirstFrame firstFrameOf(SoftwareCodec& codec, Demuxer& demuxer, int from, int last) {
    FirstFrame first;
    const auto decode = [&](AVPacket* packet, int number) {
        try {
            codec.decode(packet, number, [&](int origin, const std::shared_ptr<const AVFrame>& frame) {
                first = first.frame ? first : FirstFrame{frame, origin};
            });
        } catch (const Damaged&) {
            // Whoever wants that frame is told.
        }
    };
    for (int number = 0; number <= last && !first.frame; ++number) {
        AVPacket* packet = demuxer.next();
        if (!packet)
            break;
        if (number >= from)
            decode(packet, number);
    }
    decode(nullptr, 0);
    codec.flush();
    return first;
}

} // namespace

std::shared_ptr<const VideoFile> VideoFile::of(const Container& container, const InputFile& source,
                                               const ReadOptions& options) {
    struct stat state {};
    fstat(source.descriptor(), &state);
    static RecentResults<FileKey, texel::Kept<VideoFile>, 64> files;
    const auto known = files.entryFor({state.st_dev, state.st_ino, state.st_size, state.st_ctim.tv_sec,
                                       state.st_ctim.tv_nsec, options.raw});
    const std::scoped_lock lock(known->mutex);
    std::shared_ptr<const VideoFile> file = known->value.get();
    if (!file) {
        file = std::make_shared<const VideoFile>(container, source, options);
        known->value = {texel::hostBudget(), file,
                        file->index().packets().size() * 2 * sizeof(FrameIndex::Entry)};
    }
    return file;
}

VideoFile::VideoFile(const Container& kind, const InputFile& source, const ReadOptions& options)
    : container(kind),
      raw(kind.demuxer == std::string_view(rawContainer.demuxer) ? options.raw : std::nullopt),
      codec_(allocated(av().avcodec_parameters_alloc())) {
    // A bare stream that was only copied into a container has its timestamps in the order of decoding.
    if (!scan(source, container.hasOrder, options.stop))
        scan(source, false, options.stop);
    coding_ = std::make_shared<const texel::VideoCoding>(tags_->codingFor(pixelFormat()));
    for (int packet = 0; packet < std::ssize(index_->packets()); ++packet)
        if (index_->packets()[packet].isCorrupt)
            damagedPackets_.insert(packet);
}

bool VideoFile::scan(const InputFile& source, bool trustsTimestamps, const std::stop_token& stop) {
    Demuxer demuxer(container, source, raw,
                    trustsTimestamps ? Demuxer::Purpose::Listing : Demuxer::Purpose::Indexing);
    FrameIndex& index = index_.emplace(demuxer, container, source, trustsTimestamps, stop);
    if (trustsTimestamps && !index.hasAllTimestamps())
        return false;
    if (av().avcodec_parameters_copy(codec_.get(), demuxer.stream().codecpar) < 0)
        throw std::bad_alloc();
    codec_->video_delay = index.reorderDepth();

    const int count = int(index.packets().size());
    int last = index.firstKey();
    while (last + 1 < count && index.packets()[last + 1].order <= index.packets()[index.firstKey()].order)
        ++last;
    SoftwareCodec codec(*codec_, SoftwareCodec::Pace::InStep);
    FirstFrame first;
    constexpr int mostPacketsTried = 1000;
    for (const int end : {last, last + mostPacketsTried}) {
        if (!first.frame) {
            Demuxer start(container, source, raw, Demuxer::Purpose::Decoding);
            first = firstFrameOf(codec, start, index.firstKey(), std::min(end, count - 1));
        }
    }
    if (!first.frame)
        throw Damaged("frame 1 cannot be decoded");
    index.hideBefore(std::clamp(first.packet, 0, count - 1));

    tags_.emplace(*first.frame, demuxer.stream());
    const AVCodecContext& found = codec.context();
    std::tie(codec_->format, codec_->width, codec_->height, codec_->profile) =
        std::tie(first.frame->format, first.frame->width, first.frame->height, found.profile);
    seconds_ =
        index.seconds(found.framerate.num > 0 && found.framerate.den > 0 ? av_q2d(found.framerate) : 25);
    const bool hasOwnOrder = found.codec_id == AV_CODEC_ID_H264 || found.codec_id == AV_CODEC_ID_HEVC;
    return !(trustsTimestamps && hasOwnOrder && found.has_b_frames > 0 && codec_->video_delay == 0);
}

void VideoFile::noteDamage(int packet) const {
    const std::scoped_lock lock(mutex_);
    damagedPackets_.insert(packet);
}

std::optional<int> VideoFile::damageUpTo(int frame) const {
    if (frame >= index_->frameCount())
        return frame;
    const std::scoped_lock lock(mutex_);
    const auto damaged = damagedPackets_.lower_bound(index_->startFor(frame));
    if (damaged == damagedPackets_.end() || *damaged > index_->packetOf(frame))
        return {};
    for (int packet = *damaged; packet < std::min(*damaged + 32, int(index_->packets().size())); ++packet)
        if (const int own = index_->packets()[packet].frame; own >= 0)
            frame = std::min(frame, own);
    return frame;
}

std::shared_ptr<KeptFrames> VideoFile::keptFrames() const {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<KeptFrames> frames = kept_.lock();
    if (!frames)
        kept_ = frames = std::make_shared<KeptFrames>();
    return frames;
}

} // namespace texelview::io
