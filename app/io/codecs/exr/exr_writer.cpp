#include "io/codecs/encoder.h"
#include "io/codecs/exr/exr_layers.h"
#include "io/codecs/exr/exr_support.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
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
std::vector<std::string> namesFor(const EncodeJob& job, bool isAlone) {
    const texel::Format& format = job.image.format();
    const bool areOwn = job.options.keepsChannels.value_or(format.isData() || !isAlone) &&
                        job.channels == format.ownChannels();
    QStringList own;
    QStringList usual;
    for (const int channel : job.channels) {
        const std::string& name = format.channelNames[channel];
        usual << (format.isAlpha(channel) ? "A" : job.isGrey() ? "Y" : QString("RGBA").mid(usual.size(), 1));
        own << (name.empty() || QChar(name[0]).isDigit() ? usual.back() : QString::fromStdString(name));
    }
    std::vector<std::string> names;
    for (const QString& name : areOwn && (!isAlone || formOneLayer(own)) ? own : usual)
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

Imf::PixelType typeOf(const EncodeJob& job) {
    const texel::Depth depth = job.image.format().depth;
    return depth == texel::Depth::F32 ? Imf::FLOAT : depth == texel::Depth::F16 ? Imf::HALF : Imf::UINT;
}

/// Layers that share their windows, each with the names of its channels.
struct OutputPart {
    Imf::Header header;
    QString name;
    std::vector<std::pair<const EncodeJob*, std::vector<std::string>>> layers;

    void add(const EncodeJob& job, bool isAlone) {
        std::vector<std::string> names = namesFor(job, isAlone);
        std::string prefix = isAlone ? "" : job.metadata.exrPrefix.toStdString();
        if (std::ranges::any_of(
                names, [&](const std::string& each) { return header.channels().findChannel(prefix + each); }))
            prefix = job.image.format().layer + '.';
        for (std::string& each : names)
            header.channels().insert(each.insert(0, prefix), Imf::Channel(typeOf(job)));
        layers.emplace_back(&job, names);
    }
};

std::vector<OutputPart> partsOf(const EncodeJob& first) {
    std::vector<OutputPart> parts;
    const auto add = [&](const EncodeJob& job) {
        const Imf::Header header = headerFor(job.image, job.metadata);
        auto part = std::ranges::find_if(parts, [&](const OutputPart& each) {
            return each.name == job.metadata.exrPart && each.header.dataWindow() == header.dataWindow();
        });
        if (part == parts.end())
            part = parts.insert(part, {header, job.metadata.exrPart});
        part->add(job, first.furtherLayers.empty());
    };
    add(first);
    std::ranges::for_each(first.furtherLayers, add);
    return parts;
}

/// The parts of a file must differ in name, and agree in what describes the whole picture.
std::vector<Imf::Header> headersOf(const std::vector<OutputPart>& parts) {
    std::vector<Imf::Header> headers;
    QStringList taken;
    for (const OutputPart& part : parts) {
        Imf::Header& header = headers.emplace_back(part.header);
        header.setType(Imf::SCANLINEIMAGE);
        if (parts.size() == 1 && part.layers.size() == 1)
            header.erase("multiView");
        QString name = part.name.isEmpty() ? "part" : part.name;
        while (taken.contains(name))
            name += '+';
        taken << name;
        if (parts.size() > 1)
            header.setName(name.toStdString());
    }
    return headers;
}

void writePart(Imf::OutputPart file, const OutputPart& part, const OutputStream& stream) {
    const texel::Size size = part.layers[0].first->image.size();
    std::vector<std::vector<char>> packed(part.layers.size());
    for (int top = 0; top < size.height; top += exrRowsAtOnce) {
        const int rows = std::min(exrRowsAtOnce, size.height - top);
        Imf::FrameBuffer frame;
        for (auto own = packed.begin(); const auto& [job, names] : part.layers) {
            job->checkStop();
            stream.check();
            own->resize(rows * job->rowBytes());
            for (int y = 0; y < rows; ++y)
                job->packRow(top + y, &(*own)[y * job->rowBytes()]);
            const texel::Format& format = job->image.format();
            if (format.hasAlpha && !format.premultiplied)
                (typeOf(*job) == Imf::HALF ? premultiply<Imath::half>
                                           : premultiply<float>)(*own, job->channelCount());
            const std::size_t bytes = bytesPerSample(format.depth);
            for (std::size_t c = 0; c < names.size(); ++c)
                frame.insert(names[c],
                             Imf::Slice::Make(typeOf(*job), &(*own)[c * bytes],
                                              part.header.dataWindow().min + Imath::V2i(0, top), size.width,
                                              rows, names.size() * bytes, job->rowBytes()));
            ++own;
        }
        file.setFrameBuffer(frame);
        file.writePixels(rows);
    }
}

} // namespace

void writeExr(const EncodeJob& job) {
    startExrThreads();
    OutputStream stream(job.file);
    const std::vector<OutputPart> parts = partsOf(job);
    const std::vector<Imf::Header> headers = headersOf(parts);
    auto file = std::make_unique<Imf::MultiPartOutputFile>(stream, headers.data(), int(headers.size()), true);
    for (int i = 0; i < std::ssize(parts); ++i)
        writePart({*file, i}, parts[i], stream);
    file.reset();
    stream.check();
}

} // namespace texelview::io
