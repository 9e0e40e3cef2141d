#pragma once

#include "io/codecs/video/demuxer.h"

#include <vector>

namespace texelview::io {

/// Which packet each of a video's frames comes from. Both count from 0, packets as they are stored and frames
/// as they are shown.
class FrameIndex {
public:
    struct Entry {
        std::int64_t position;
        /// As the demuxer gives it and seeks by it.
        std::int64_t timestamp;
        /// Sorts the packets as they are shown.
        std::int64_t order;
        int bytes;
        bool isKey;
        bool isCorrupt;
        /// -1 for one that shows nothing, as outside an edit list.
        int frame;
    };

    /// Reads all packets. Without `trustsTimestamps`, their own headers give their order.
    FrameIndex(Demuxer& demuxer, const Container& container, const InputFile& source, bool trustsTimestamps,
               const std::stop_token& stop);

    const std::vector<Entry>& packets() const { return packets_; }
    /// Those that can be found.
    int frameCount() const { return int(packetOf_.size()); }
    /// The file ends, or is damaged, before its last frame.
    bool isCutShort() const { return isCutShort_; }
    int packetOf(int frame) const { return packetOf_.at(frame); }

    /// The key packet at which decoding must start for a frame.
    int startFor(int frame) const;
    /// -1 if there is none.
    int keyBefore(int packet) const;
    int firstKey() const { return keys_.front(); }
    std::vector<int> keyFrames() const;
    /// It follows that key packet and is shown before it, so it may need what came earlier.
    bool leads(int packet, int key) const { return packets_[packet].order < packets_[key].order; }
    bool hasAllTimestamps() const;
    /// The most frames that wait for a later packet's.
    int reorderDepth() const;

    /// Where each frame starts, and then where the last ends. `rate` is for a stream without timestamps.
    std::vector<double> seconds(double rate) const;

    /// For those that a stream which starts in the middle cannot decode.
    void hideBefore(int packet);

private:
    void forgiveJoins();
    void number();
    void dropFramesAfterGap();

    std::vector<Entry> packets_;
    std::vector<int> packetOf_;
    std::vector<int> keys_;
    /// Of a timestamp, or 0 if they mean nothing.
    double tick_;
    bool isCutShort_ = false;
};

} // namespace texelview::io
