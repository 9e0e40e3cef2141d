#include "io/codecs/decoder.h"

#include <QtEndian>

#include <cmath>

namespace texelview::io {

// Middlebury's optical flow: a tag, the size, and two floats for each pixel.

namespace {

class FloDecoder : public ImageDecoder {
public:
    explicit FloDecoder(const InputFile& source) : source_(source) {
        const QByteArray sides = source.bytes(4, 8);
        header_ = {.size = texel::checkedSize(qFromLittleEndian<qint32>(sides.constData()),
                                              qFromLittleEndian<qint32>(sides.constData() + 4)),
                   .depth = texel::Depth::F32,
                   .channels = 2,
                   .isData = true,
                   .channelNames = {"u", "v"}};
    }

    void checkLength() const override {
        source_.require(headerBytes, header_.size.pixels() * 8);
        if (source_.size() > headerBytes + header_.size.pixels() * 8)
            throw Damaged("it is longer than its size says");
    }

    void decode(DecodeTarget& canvas) override {
        for (int y = 0; y < header_.size.height; ++y) {
            auto* row = canvas.image.row<float>(y);
            source_.read(headerBytes + y * std::int64_t(canvas.image.rowBytes()), row,
                         canvas.image.rowBytes());
            constexpr float unknown = 1e9F;
            for (float* vector = row; vector != row + 2 * header_.size.width; vector += 2)
                if (std::abs(vector[0]) > unknown || std::abs(vector[1]) > unknown)
                    vector[0] = vector[1] = NAN;
            canvas.finishedRows(y + 1);
        }
    }

private:
    static constexpr int headerBytes = 12;
    const InputFile& source_;
};

} // namespace

std::unique_ptr<ImageDecoder> openFlo(const InputFile& source, const ReadOptions&) {
    return std::make_unique<FloDecoder>(source);
}

} // namespace texelview::io
