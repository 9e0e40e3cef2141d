#include "io/codecs/video/cursor.h"

#include "io/codecs/video/software_codec.h"

namespace texelview::io {

namespace {

/// A metric may ask for those just before a frame.
constexpr int framesBehind = 2;

class OnCpu : public FrameDecoder {
public:
    OnCpu(const VideoFile& file, texel::Engine engine, SoftwareCodec::Pace pace)
        : file_(file), engine_(std::move(engine)), codec_(file.codec(), pace) {}

    void decode(AVPacket* packet, int number, bool, const Receiver& receive) override {
        codec_.decode(packet, number, [&](int origin, const std::shared_ptr<const AVFrame>& frame) {
            const auto format = AVPixelFormat(frame->format);
            receive(origin, [&] {
                return texel::VideoFrame(
                    engine_,
                    format == file_.pixelFormat()
                        ? file_.coding()
                        : std::make_shared<const texel::VideoCoding>(file_.tags().codingFor(format)),
                    planesOf(frame));
            });
        });
    }

    void flush() override { codec_.flush(); }

private:
    const VideoFile& file_;
    const texel::Engine engine_;
    SoftwareCodec codec_;
};

Damaged damageAt(int frame, int first, const FrameIndex& index) {
    const std::string name = "frame " + std::to_string(first + 1);
    if (first == index.frameCount())
        return Damaged("it is cut short, or makes no sense, from " + name + " on");
    return Damaged(name + " cannot be decoded" +
                   (first == frame ? "" : ", and frame " + std::to_string(frame + 1) + " may lean on it"));
}

} // namespace

Cursor::Cursor(const VideoFile& file, const InputFile& source, texel::Engine engine)
    : file_(file), index_(file.index()), source_(source), engine_(std::move(engine)),
      way_(nvdecCount(file, engine_) > 0 ? Way::Nvdec : Way::Threads) {}

void Cursor::choose(Way way) {
    way_ = way;
    decoder_.reset();
    start_.reset();
}

DecodedFrame Cursor::read(int frame, KeptFrames* kept, const std::stop_token& stop) {
    const auto isReady = [&] { return recent_.contains(frame) || file_.damageUpTo(frame); };
    if (!isReady() && way_ == Way::Careful && start_ < index_.startFor(frame))
        choose(Way::Threads);
    while (!isReady() && !reach(frame, kept, stop) && !isReady()) {
        if (way_ == Way::Careful)
            file_.noteDamage(index_.packetOf(frame));
        else
            choose(way_ == Way::Nvdec ? Way::Threads : Way::Careful);
    }
    if (const std::optional<int> first = file_.damageUpTo(frame))
        throw damageAt(frame, *first, index_);
    recent_.erase(recent_.begin(), recent_.lower_bound(frame - framesBehind));
    return recent_.at(frame);
}

bool Cursor::reach(int frame, KeptFrames* kept, const std::stop_token& stop) {
    try {
        if (const int key = index_.startFor(frame);
            !start_ || *start_ > key || key > next_ || frame <= reached_)
            startAt(key);
        return decodeUpTo(frame, kept, stop);
    } catch (const Damaged&) {
        start_.reset();
        return false;
    }
}

bool Cursor::decodeUpTo(int frame, KeptFrames* kept, const std::stop_token& stop) {
    const int key = *start_;
    const texel::Size size{file_.codec().width, file_.codec().height};
    const int behind = kept ? KeptFrames::roomFor(engine_, size.pixels() * (file_.coding()->bits > 8 ? 3 : 2))
                            : framesBehind;
    const FrameDecoder::Receiver receive = [&](int packet, const auto& take) {
        const auto type = types_.extract(packet);
        const int own = type ? index_.packets()[packet].frame : -1;
        if (own < 0 || (index_.leads(packet, key) && key != index_.firstKey()) || file_.damageUpTo(own))
            return;
        reached_ = own;
        if (own < frame - behind)
            return;
        const DecodedFrame decoded{take(), type.mapped(), way_ == Way::Nvdec};
        if (own >= frame - framesBehind)
            recent_.insert_or_assign(own, decoded);
        if (kept)
            kept->keep(own, decoded, frame);
    };

    while (reached_ < frame && start_) {
        if (stop.stop_requested())
            throw texel::Cancelled();
        // Whatever fails here leaves the decoder at no known place.
        start_.reset();
        AVPacket* packet = waiting_                               ? std::exchange(waiting_, nullptr)
                           : next_ < std::ssize(index_.packets()) ? demuxer_->next()
                                                                  : nullptr;
        const int number = next_++;
        const bool mayLackReferences = packet && index_.leads(number, key) &&
                                       (key != index_.firstKey() || index_.packets()[number].frame < 0);
        try {
            if (packet)
                types_[number] = parser_->parse(*packet).type;
            decoder_->decode(packet, number, mayLackReferences, receive);
        } catch (const Damaged&) {
            if (way_ != Way::Careful)
                throw;
            if (packet && !mayLackReferences) {
                file_.noteDamage(number);
                decoder_->decode(packet = nullptr, number, false, receive);
            }
        }
        start_ = packet ? std::optional(key) : std::nullopt;
    }
    return recent_.contains(frame);
}

void Cursor::startAt(int key) {
    start_.reset();
    if (decoder_)
        decoder_->flush();
    else if (way_ == Way::Nvdec)
        decoder_ = makeNvdec(file_, engine_);
    else
        decoder_ = std::make_unique<OnCpu>(
            file_, engine_, way_ == Way::Threads ? SoftwareCodec::Pace::Ahead : SoftwareCodec::Pace::InStep);
    parser_.emplace(file_.codec());
    types_.clear();
    recent_.clear();
    waiting_ = find(key);
    // Some key frames only start a gradual refresh, and lean on earlier ones themselves.
    while (waiting_ && key != index_.firstKey() && parser_->parse(*waiting_).type != 'I')
        waiting_ = find(key = index_.keyBefore(key));
    next_ = key;
    reached_ = -1;
    start_ = key;
}

/// Demuxers seek only roughly, so each packet is checked. Counting from the start cannot fail.
AVPacket* Cursor::find(int packet) {
    const FrameIndex::Entry& wanted = index_.packets()[packet];
    const auto isWanted = [&](const AVPacket& own) {
        const bool hasItsTime =
            file_.container.isStream || own.pts == wanted.timestamp || own.dts == wanted.timestamp;
        return own.pos == wanted.position && own.size == wanted.bytes && hasItsTime;
    };
    if (packet > 0 && !demuxer_)
        demuxer_.emplace(file_.container, source_, file_.raw, Demuxer::Purpose::Decoding);
    for (const int aim : {packet, index_.keyBefore(packet)}) {
        if (aim < 0 || packet == 0 || wanted.position < 0 ||
            !demuxer_->seek(index_.packets()[aim].position, index_.packets()[aim].timestamp))
            continue;
        for (AVPacket* own = demuxer_->next(); own && own->pos <= wanted.position; own = demuxer_->next())
            if (isWanted(*own))
                return own;
    }
    demuxer_.emplace(file_.container, source_, file_.raw, Demuxer::Purpose::Decoding);
    AVPacket* own = demuxer_->next();
    for (int i = 0; i < packet && own; ++i)
        own = demuxer_->next();
    return own;
}

} // namespace texelview::io
