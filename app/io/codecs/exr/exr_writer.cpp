#include "io/codecs/encoder.h"
#include "io/codecs/exr/exr_support.h"
#include "io/color/conversion.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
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

constexpr std::array channelNames{"R", "G", "B", "A"};

Imf::Header headerFor(const texel::Image& image) {
    Imf::Header header(image.width(), image.height());
    for (int c = 0; c < 3 + image.format().hasAlpha; ++c)
        header.channels().insert(channelNames[c], Imf::Channel(Imf::FLOAT));
    if (image.format().space.toSrgb != texel::identityMatrix) {
        const auto [red, green, blue, white] = primariesOf(image.format().space.toSrgb);
        const auto at = [](Chromaticity xy) { return Imath::V2f(float(xy.x), float(xy.y)); };
        Imf::addChromaticities(header, {at(red), at(green), at(blue), at(white)});
    }
    return header;
}

} // namespace

void writeExr(const EncodeJob& job) {
    startExrThreads();
    const auto& image = job.image;
    OutputStream stream(job.file);
    auto file = std::make_unique<Imf::OutputFile>(stream, headerFor(image));
    std::vector<float> multiplied;
    for (int top = 0; top < image.height(); top += exrRowsAtOnce) {
        job.checkStop();
        stream.check();
        const int rows = std::min(exrRowsAtOnce, image.height() - top);
        const auto* pixels = image.row<float>(top);
        if (image.format().hasAlpha && !image.format().premultiplied) {
            multiplied.assign(pixels, image.row<float>(top + rows));
            premultiply(multiplied.data(), rows * image.width());
            pixels = multiplied.data();
        }
        Imf::FrameBuffer frame;
        for (int c = 0; c < 3 + image.format().hasAlpha; ++c)
            frame.insert(channelNames[c], Imf::Slice::Make(Imf::FLOAT, pixels + c % image.format().channels,
                                                           {0, top}, image.width(), rows,
                                                           image.format().pixelBytes(), image.rowBytes()));
        file->setFrameBuffer(frame);
        file->writePixels(rows);
    }
    file.reset();
    stream.check();
}

} // namespace texelview::io
