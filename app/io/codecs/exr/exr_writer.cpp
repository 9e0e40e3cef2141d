#include "io/codecs/encoder.h"
#include "io/codecs/exr/exr_layers.h"
#include "io/codecs/exr/exr_support.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>

namespace texelview::io {
namespace {

/// OpenEXR swallows the errors of its last writes, so the first failure is kept for afterwards.
class OutputStream : public Imf::OStream {
public:
    explicit OutputStream(AtomicFile& file) : OStream(""), file_(file) {}

    void write(const char* data, int count) override {
        try {
            if (!failure_)
                file_.writeAt(std::int64_t(position_), data, count);
        } catch (const texel::Error&) {
            failure_ = std::current_exception();
        }
        position_ += count;
    }
    std::uint64_t tellp() override { return position_; }
    void seekp(std::uint64_t position) override { position_ = position; }
    void check() const {
        if (failure_)
            std::rethrow_exception(failure_);
    }

private:
    AtomicFile& file_;
    std::uint64_t position_ = 0;
    std::exception_ptr failure_;
};

/// The image's own, if it has them, its channels stay as they are, and they will read back as they were.
std::vector<std::string> namesFor(const EncodeJob& job) {
    const texel::Format& format = job.image.format();
    const bool areOwn =
        job.options.keepsChannels.value_or(format.isData()) && job.channels == format.ownChannels();
    QStringList own;
    QStringList usual;
    for (const int channel : job.channels) {
        const std::string& name = format.channelNames[channel];
        usual << (format.isAlpha(channel) ? "A" : job.isGrey() ? "Y" : QString("RGBA").mid(usual.size(), 1));
        own << (name.empty() || QChar(name[0]).isDigit() ? usual.back() : QString::fromStdString(name));
    }
    std::vector<std::string> names;
    for (const QString& name : areOwn&& formOneLayer(own) ? own : usual)
        names.push_back(name.toStdString());
    return names;
}

template <typename Sample>
void premultiply(std::vector<char>& packed, int channels) {
    const std::span samples(reinterpret_cast<Sample*>(packed.data()), packed.size() / sizeof(Sample));
    for (std::size_t i = 0; i < samples.size(); i += channels)
        for (Sample& color : samples.subspan(i, channels - 1))
            color *= samples[i + channels - 1];
}

} // namespace

void writeExr(const EncodeJob& job) {
    startExrThreads();
    const auto& image = job.image;
    OutputStream stream(job.file);
    const texel::Format& format = image.format();
    const auto type = format.depth == texel::Depth::F32   ? Imf::FLOAT
                      : format.depth == texel::Depth::F16 ? Imf::HALF
                                                          : Imf::UINT;
    const std::vector<std::string> names = namesFor(job);
    Imf::Header header = headerFor(image, job.metadata);
    for (const std::string& name : names)
        header.channels().insert(name, Imf::Channel(type));
    auto file = std::make_unique<Imf::OutputFile>(stream, header);
    std::vector<char> packed;
    for (int top = 0; top < image.height(); top += exrRowsAtOnce) {
        job.checkStop();
        stream.check();
        const int rows = std::min(exrRowsAtOnce, image.height() - top);
        packed.resize(rows * job.rowBytes());
        for (int y = 0; y < rows; ++y)
            job.packRow(top + y, &packed[y * job.rowBytes()]);
        if (format.hasAlpha && !format.premultiplied)
            (type == Imf::HALF ? premultiply<Imath::half> : premultiply<float>)(packed, job.channelCount());
        Imf::FrameBuffer frame;
        const std::size_t bytes = bytesPerSample(format.depth);
        for (std::size_t c = 0; c < names.size(); ++c)
            frame.insert(names[c], Imf::Slice::Make(
                                       type, &packed[c * bytes], header.dataWindow().min + Imath::V2i(0, top),
                                       image.width(), rows, names.size() * bytes, job.rowBytes()));
        file->setFrameBuffer(frame);
        file->writePixels(rows);
    }
    file.reset();
    stream.check();
}

} // namespace texelview::io
