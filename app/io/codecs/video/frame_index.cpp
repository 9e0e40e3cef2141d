#include "io/codecs/video/frame_index.h"
#include <cmath>

#include <QtEndian>

#include <algorithm>
#include <numeric>

namespace texelview::io {

namespace {

/// No codec holds more frames back.
constexpr int deepestReordering = 16;
/// Orders start anew at each multiple of this.
constexpr std::int64_t orderPeriod = std::int64_t{1} << 40;

/// Gives each packet its order, and tells those that show nothing.
class Orderer {
public:
    Orderer(const AVCodecParameters& codec, const Container& container, bool trustsTimestamps)
        : codec_(codec.codec_id), isStream_(container.isStream), isTimedAsShown_(container.hasOrder),
          trustsTimestamps_(trustsTimestamps), hasContents_(!container.listsPackets || !trustsTimestamps) {
        if (!trustsTimestamps || isStream_)
            parser_.emplace(codec);
    }

    FrameIndex::Entry entryOf(const AVPacket& packet) {
        const PacketParser::Facts facts = parser_ ? parser_->parse(packet) : PacketParser::Facts{};
        const bool isSecondField = facts.isField && awaitsField_;
        awaitsField_ = facts.isField && !isSecondField;
        // A frame that was unpacked has the flag of the packet that stood in for it.
        const bool isKey = (packet.flags & AV_PKT_FLAG_KEY) != 0 && !isSecondField && facts.type != 'B';
        if (!isSecondField)
            order_ = trustsTimestamps_ ? orderByTime(packet) : orderByHeaders(facts, isKey);
        const bool isHidden = isSecondField || (packet.flags & AV_PKT_FLAG_DISCARD) != 0 ||
                              (hasContents_ && showsNothing(packet));
        return {packet.pos,
                isTimedAsShown_ || packet.dts == AV_NOPTS_VALUE ? packet.pts : packet.dts,
                order_,
                packet.size,
                isKey,
                (packet.flags & AV_PKT_FLAG_CORRUPT) != 0,
                isHidden ? -1 : 0};
    }

private:
    bool showsNothing(const AVPacket& packet) const {
        constexpr int vp8IsShown = 0x10;
        constexpr int longestUncodedFrame = 7;
        return (codec_ == AV_CODEC_ID_VP8 && (packet.data[0] & vp8IsShown) == 0) ||
               (codec_ == AV_CODEC_ID_MPEG4 && packet.size <= longestUncodedFrame);
    }

    std::int64_t orderByTime(const AVPacket& packet) {
        // Streams that were joined each have their own clock.
        if (isStream_ && packet.dts != AV_NOPTS_VALUE) {
            base_ += packet.dts < latest_ ? orderPeriod : 0;
            latest_ = packet.dts;
        }
        return packet.pts == AV_NOPTS_VALUE ? order_ + 1
                                            : base_ + std::clamp(packet.pts, INT64_MIN / 4, INT64_MAX / 4);
    }

    std::int64_t orderByHeaders(const PacketParser::Facts& facts, bool isKey) {
        if (codec_ != AV_CODEC_ID_H264 && codec_ != AV_CODEC_ID_HEVC) {
            // B-frames come before the last frame that is none.
            base_ += facts.type == 'B' ? 0 : 1 << 16;
            return facts.type == 'B' ? std::max(order_ == base_ ? 0 : order_, base_ - (1 << 16)) + 1 : base_;
        }
        const bool startsAnew = isKey && facts.pictureOrder <= latest_;
        base_ += startsAnew ? orderPeriod : 0;
        latest_ = startsAnew ? facts.pictureOrder : std::max<std::int64_t>(latest_, facts.pictureOrder);
        return base_ + facts.pictureOrder;
    }

    const AVCodecID codec_;
    const bool isStream_;
    const bool isTimedAsShown_;
    const bool trustsTimestamps_;
    const bool hasContents_;
    std::optional<PacketParser> parser_;
    bool awaitsField_ = false;
    std::int64_t base_ = 0;
    std::int64_t latest_ = INT64_MIN;
    std::int64_t order_ = 0;
};

/// For the containers whose demuxers take any end for the right one.
bool endsEarly(const Container& container, const InputFile& source, const FrameIndex::Entry& last) {
    const std::string start = source.bytes(0, std::min<std::int64_t>(source.size(), 1024)).toStdString();
    const std::string_view name = container.demuxer;
    if (name == aviContainer.demuxer)
        return qFromLittleEndian<quint32>(&start[4]) != ~0U &&
               qFromLittleEndian<quint32>(&start[4]) > source.size();
    if (name == transportContainer.demuxer)
        return source.size() % transportPacketBytes(start) != 0;
    const bool isOnlyFrames = name == y4mContainer.demuxer || name == rawContainer.demuxer;
    return isOnlyFrames && last.position + last.bytes < source.size();
}

template <typename Number>
Number medianStep(const std::vector<Number>& values, Number otherwise) {
    std::vector<Number> steps;
    for (std::size_t i = 1; i < values.size(); ++i)
        if (values[i] > values[i - 1])
            steps.push_back(values[i] - values[i - 1]);
    std::ranges::sort(steps);
    return steps.empty() ? otherwise : steps[steps.size() / 2];
}

} // namespace

FrameIndex::FrameIndex(Demuxer& demuxer, const Container& container, const InputFile& source,
                       bool trustsTimestamps, const std::stop_token& stop)
    : tick_(container.isStream && !container.hasOrder ? 0 : av_q2d(demuxer.stream().time_base)) {
    Orderer orderer(*demuxer.stream().codecpar, container, trustsTimestamps);
    while (const AVPacket* packet = demuxer.next()) {
        if (stop.stop_requested())
            throw texel::Cancelled();
        if (std::ssize(packets_) == mostFrames)
            throw unsupported("a video of more than " + std::to_string(mostFrames) + " frames");
        packets_.push_back(orderer.entryOf(*packet));
    }
    const bool endsInPacket =
        !packets_.empty() &&
        (packets_.back().isCorrupt || (container.isStream && endsEarly(container, source, packets_.back())));
    if (endsInPacket)
        packets_.pop_back();
    isCutShort_ = demuxer.hasFailed() || endsInPacket ||
                  (!packets_.empty() && endsEarly(container, source, packets_.back()));

    for (int packet = 0; packet < std::ssize(packets_); ++packet)
        if (packets_[packet].isKey)
            keys_.push_back(packet);
    if (container.isStream)
        forgiveJoins();
    if (keys_.empty())
        keys_.push_back(0);
    for (int packet = 0; packet < firstKey(); ++packet)
        packets_[packet].frame = -1;
    number();
    // A bare stream has no other way to tell that it ends too soon.
    const AVCodecID codec = demuxer.stream().codecpar->codec_id;
    if (isCutShort_ || (tick_ == 0 && (codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC)))
        dropFramesAfterGap();
    if (packetOf_.empty())
        throw Damaged(
            "frame 1 is missing: the file is cut short, or only names another that holds its frames");
}

/// Where streams were joined, the counters of their packets start anew, just as after a loss.
void FrameIndex::forgiveJoins() {
    for (const int key : keys_)
        for (int packet = std::max(key - 2, 0); packet < key; ++packet)
            packets_[packet].isCorrupt = false;
}

void FrameIndex::number() {
    packetOf_.clear();
    for (int packet = 0; packet < std::ssize(packets_); ++packet)
        if (packets_[packet].frame >= 0)
            packetOf_.push_back(packet);
    std::ranges::stable_sort(packetOf_, {}, [this](int packet) { return packets_[packet].order; });
    for (int frame = 0; frame < frameCount(); ++frame)
        packets_[packetOf_[frame]].frame = frame;
}

/// The last packets of a file that is cut short may be shown after some that are lost.
void FrameIndex::dropFramesAfterGap() {
    std::vector<std::int64_t> orders(packetOf_.size());
    std::ranges::transform(packetOf_, orders.begin(), [this](int packet) { return packets_[packet].order; });
    const std::int64_t usual = medianStep<std::int64_t>(orders, 1);
    int whole = reorderDepth() > 0 ? std::max(frameCount() - deepestReordering / 4, 1) : frameCount();
    const auto isGap = [&](std::int64_t step) { return step > usual + usual / 2 && step < orderPeriod / 2; };
    while (whole < frameCount() && !isGap(orders[whole] - orders[whole - 1]))
        ++whole;
    isCutShort_ |= whole < frameCount();
    for (int frame = whole; frame < frameCount(); ++frame)
        packets_[packetOf_[frame]].frame = -1;
    number();
}

void FrameIndex::hideBefore(int packet) {
    for (int other = 0; other < std::ssize(packets_); ++other)
        if (leads(other, packet) && leads(other, firstKey()) && frameCount() > 1)
            packets_[other].frame = -1;
    number();
}

int FrameIndex::keyBefore(int packet) const {
    const auto found = std::ranges::lower_bound(keys_, packet);
    return found == keys_.begin() ? -1 : found[-1];
}

int FrameIndex::startFor(int frame) const {
    const int key = keyBefore(packetOf(frame) + 1);
    return leads(packetOf(frame), key) && key != firstKey() ? keyBefore(key) : key;
}

std::vector<int> FrameIndex::keyFrames() const {
    std::vector<int> frames;
    for (const int key : keys_)
        if (packets_[key].frame >= 0)
            frames.push_back(packets_[key].frame);
    std::ranges::sort(frames);
    return frames;
}

bool FrameIndex::hasAllTimestamps() const {
    return std::ranges::none_of(packetOf_,
                                [this](int packet) { return packets_[packet].timestamp == AV_NOPTS_VALUE; });
}

int FrameIndex::reorderDepth() const {
    int deepest = 0;
    for (int packet = 0; packet < std::ssize(packets_); ++packet) {
        int waiting = 0;
        for (int earlier = std::max(packet - deepestReordering, 0); earlier < packet; ++earlier)
            waiting += packets_[packet].frame >= 0 && packets_[earlier].frame > packets_[packet].frame;
        deepest = std::max(deepest, waiting);
    }
    return deepest;
}

std::vector<double> FrameIndex::seconds(double rate) const {
    const auto timeOf = [this](int packet) {
        return packets_[packet].timestamp == AV_NOPTS_VALUE ? NAN
                                                            : double(packets_[packet].timestamp) * tick_;
    };
    std::vector<double> stamps(packetOf_.size());
    std::ranges::transform(packetOf_, stamps.begin(), timeOf);
    // Where they are the times of decoding, the frames take them in turn.
    if (hasAllTimestamps() && std::ranges::is_sorted(packets_, {}, &Entry::timestamp))
        std::ranges::sort(stamps);
    const double usual = medianStep(stamps, 1 / rate);
    std::vector<double> times{0};
    for (std::size_t i = 1; i <= stamps.size(); ++i)
        times.push_back(times.back() +
                        (i < stamps.size() && stamps[i] > stamps[i - 1] ? stamps[i] - stamps[i - 1] : usual));
    for (double& time : times)
        time = std::round(time * 1e9) / 1e9;
    return times;
}

} // namespace texelview::io
