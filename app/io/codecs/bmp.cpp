#include "io/codecs/decoder.h"
#include "io/codecs/encoder.h"
#include "io/support/parallel.h"

#include <QDataStream>
#include <QIODevice>
#include <QtEndian>

#include <algorithm>
#include <bit>

// Qt's reader darkens 16-bit files, ignores profiles and accepts files that are cut short.
namespace texelview::io {
namespace {

constexpr int fileHeaderSize = 14, coreHeaderSize = 12, plainHeaderSize = 40, os2HeaderSize = 64,
              colorHeaderSize = 108, fullHeaderSize = 124;
constexpr quint32 embeddedProfile = 0x4d424544, linkedProfile = 0x4c494e4b, srgbProfile = 0x73524742,
                  calibrated = 0;
enum Compression : quint32 { Plain = 0, Rle8 = 1, Rle4 = 2, Masks = 3, MasksWithAlpha = 6 };

std::int64_t paddedRowBytes(int width, int bits) {
    return (std::int64_t{width} * bits + 31) / 32 * 4;
}

class BmpDecoder : public ImageDecoder {
public:
    BmpDecoder(const InputFile& source, const ReadOptions& options) : source_(source) {
        source.readSome(0, start_.data(), start_.size());
        const auto headerSize = field<quint32>(14);
        const bool isCore = headerSize == coreHeaderSize;
        source.require(0, fileHeaderSize + std::min<quint32>(headerSize, plainHeaderSize));
        if (headerSize < coreHeaderSize)
            throw Damaged("its header is invalid");
        const double height = isCore ? field<quint16>(20) : field<qint32>(22);
        header_.size = texel::checkedSize(isCore ? field<quint16>(18) : field<qint32>(18), std::abs(height));
        topDown_ = height < 0;
        pixelOffset_ = field<quint32>(10);
        bits_ = field<quint16>(isCore ? 24 : 28);
        compression_ = headerSize >= 20 ? field<quint32>(30) : Plain;
        const bool indexed = bits_ == 1 || bits_ == 2 || bits_ == 4 || bits_ == 8;
        const bool masked =
            (compression_ == Masks || compression_ == MasksWithAlpha) && headerSize != os2HeaderSize;
        const bool known = compression_ == Plain ? indexed || bits_ == 16 || bits_ == 24 || bits_ == 32
                           : masked
                               ? bits_ == 16 || bits_ == 32
                               : (compression_ == Rle8 && bits_ == 8) || (compression_ == Rle4 && bits_ == 4);
        if (!known)
            throw unsupported("BMP of " + std::to_string(bits_) + " bits with compression " +
                              std::to_string(compression_));
        if (indexed)
            readPalette(fileHeaderSize + std::int64_t{headerSize}, isCore ? 3 : 4);
        else
            readMasks(masked, headerSize);
        header_.isIndexed = indexed;
        if (indexed && options.asData())
            takeIndices(palette_);
        if (headerSize >= fullHeaderSize && field<quint32>(70) == embeddedProfile)
            header_.iccProfile =
                source.bytes(fileHeaderSize + std::int64_t{field<quint32>(126)}, field<quint32>(130));
        if (headerSize >= colorHeaderSize)
            readCalibration();
        if (headerSize >= plainHeaderSize && field<qint32>(38) > 0 && field<qint32>(42) > 0)
            header_.metadata.dotsPerInch = dotsPerInchOf(field<qint32>(38), field<qint32>(42));
    }

    void checkLength() const override {
        // The last row's padding is often left out.
        if (!isRunLengthCoded())
            source_.require(pixelOffset_,
                            paddedRowBytes(header_.size.width, bits_) * (header_.size.height - 1) +
                                usedRowBytes());
    }

    void decode(DecodeTarget& canvas) override {
        if (isRunLengthCoded()) {
            // A dry run first, as a few bytes can claim a huge image.
            if (!canvas.salvaging)
                decodeRuns([](int, int, int) {}, [](int) {});
            std::fill_n(canvas.image.row<Rgba8>(0), header_.size.pixels(), palette_[0]);
            return decodeRuns([&](int x, int y, int index) { row(canvas, y)[x] = palette_[index]; },
                              [&](int rows) { canvas.finishedRows(rows); });
        }
        const int width = header_.size.width;
        std::vector<std::uint8_t> stored(usedRowBytes());
        for (int y = 0; y < header_.size.height; ++y) {
            source_.read(pixelOffset_ + y * paddedRowBytes(width, bits_), stored.data(), stored.size());
            if (bits_ <= 8)
                unpackIndexedRow(palette_, bits_, stored.data(), width, row(canvas, y));
            else if (header_.depth == texel::Depth::U8)
                unpackDirect(stored.data(), row(canvas, y));
            else
                unpackDirect(stored.data(), reinterpret_cast<std::array<std::uint16_t, 4>*>(row(canvas, y)));
            canvas.finishedRows(y + 1);
        }
    }

private:
    template <typename Value>
    Value field(int offset) const {
        return qFromLittleEndian<Value>(&start_[offset]);
    }
    bool isRunLengthCoded() const { return compression_ == Rle8 || compression_ == Rle4; }
    std::int64_t usedRowBytes() const { return (std::int64_t{header_.size.width} * bits_ + 7) / 8; }
    Rgba8* row(DecodeTarget& canvas, int y) const {
        return canvas.image.row<Rgba8>(topDown_ ? y : header_.size.height - 1 - y);
    }

    void readPalette(std::int64_t offset, int entrySize) {
        const auto count = std::min<std::int64_t>((pixelOffset_ - offset) / entrySize, 1 << bits_);
        if (count < 1)
            throw Damaged("its palette is missing");
        const QByteArray entries = source_.bytes(offset, count * entrySize);
        for (int i = 0; i < count; ++i)
            std::reverse_copy(bytesOf(entries) + i * entrySize, bytesOf(entries) + i * entrySize + 3,
                              palette_[i].begin());
    }

    /// The end points are read as chromaticities, which is how they are written, whatever their names say.
    void readCalibration() {
        if (field<quint32>(70) == linkedProfile)
            header_.remarks << Text::tr("The colour profile that it links to is not read.");
        const auto end = [&](int index) {
            const auto part = [&](int i) { return double(field<qint32>(74 + 12 * index + 4 * i)); };
            const double sum = part(0) + part(1) + part(2);
            return sum > 0 ? Chromaticity{part(0) / sum, part(1) / sum} : Chromaticity{};
        };
        // Some writers give the gamma's inverse.
        if (const double gamma = field<quint32>(114) / 65536.0; field<quint32>(70) == calibrated && gamma > 0)
            header_.color = describeGamma(std::max(gamma, 1 / gamma),
                                          Primaries{end(0), end(1), end(2), {0.3127, 0.3290}});
    }

    void readMasks(bool masked, quint32 headerSize) {
        masks_ = bits_ == 16 ? std::array<quint32, 4>{0x7c00, 0x3e0, 0x1f}
                             : std::array<quint32, 4>{0xff0000, 0xff00, 0xff};
        for (int c = 0; masked && c < 3; ++c)
            masks_[c] = field<quint32>(54 + 4 * c);
        if (masked && (headerSize >= 56 || compression_ == MasksWithAlpha))
            masks_[3] = field<quint32>(66);
        header_.hasAlpha = masks_[3] != 0;
        const auto bitsOf = [](quint32 mask) {
            return int(std::bit_width(mask)) - (mask ? std::countr_zero(mask) : 0);
        };
        const int widest = bitsOf(std::ranges::max(masks_, {}, bitsOf));
        header_.depth = widest > 8 ? texel::Depth::U16 : texel::Depth::U8;
        if (widest > 16)
            header_.remarks << Text::tr("Its samples were rounded to 16 bits.");
        if (std::ranges::all_of(masks_, [&](quint32 mask) { return mask == 0 || bitsOf(mask) == widest; }))
            header_.storedWhite = storedWhiteOf(widest, header_.depth);
    }

    template <typename Sample>
    void unpackDirect(const std::uint8_t* stored, std::array<Sample, 4>* out) const {
        constexpr Sample white = opaque<Sample>;
        for (int x = 0; x < header_.size.width; ++x, stored += bits_ / 8) {
            if (bits_ == 24) {
                out[x] = {stored[2], stored[1], stored[0], white};
                continue;
            }
            const quint32 pixel =
                bits_ == 16 ? qFromLittleEndian<quint16>(stored) : qFromLittleEndian<quint32>(stored);
            out[x] = {0, 0, 0, white};
            for (int c = 0; c < 4; ++c) {
                if (masks_[c] == 0)
                    continue;
                const int shift = std::countr_zero(masks_[c]);
                const std::uint64_t maximum = masks_[c] >> shift, value = pixel >> shift & maximum;
                out[x][c] = maximum == white ? value : (value * white + maximum / 2) / maximum;
            }
        }
    }

    template <typename Put, typename FinishedRows>
    void decodeRuns(Put put, FinishedRows finishedRows) const {
        ByteReader reader(source_, pixelOffset_);
        const auto [width, height] = header_.size;
        int x = 0, y = 0;
        const auto emitPixel = [&, width = width](int byte, int position) {
            // Some writers encode a row's padding too.
            if (x >= width + 8)
                throw Damaged("a run leaves the image");
            if (x < width)
                put(x, y, bits_ == 8 ? byte : position % 2 ? byte & 15 : byte >> 4);
            ++x;
        };
        while (y < height && !(y == height - 1 && x >= width)) {
            const int count = reader.next(), value = reader.next();
            if (count > 0) {
                for (int i = 0; i < count; ++i)
                    emitPixel(value, i);
            } else if (value == 0) {
                x = 0;
                finishedRows(++y);
            } else if (value == 1) {
                return;
            } else if (value == 2) {
                x = std::min(width, x + reader.next());
                y += reader.next();
            } else {
                for (int i = 0, byte = 0; i < value; ++i) {
                    byte = bits_ == 8 || i % 2 == 0 ? reader.next() : byte;
                    emitPixel(byte, i);
                }
                if ((value * bits_ + 7) / 8 % 2)
                    reader.next();
            }
        }
    }

    const InputFile& source_;
    std::array<std::uint8_t, fileHeaderSize + fullHeaderSize> start_{};
    std::int64_t pixelOffset_ = 0;
    int bits_ = 0;
    quint32 compression_ = Plain;
    bool topDown_ = false;
    Palette palette_ = blackPalette();
    std::array<quint32, 4> masks_{};
};

QByteArray headerFor(const EncodeJob& job) {
    const texel::Image& image = job.image;
    const QByteArray& profile = job.metadata.iccProfile;
    const bool alpha = image.format().hasAlpha, tagged = !profile.isEmpty();
    const quint32 size = alpha || tagged ? fullHeaderSize : plainHeaderSize;
    const auto bits = quint16(8 * job.channelCount());
    const auto pixelBytes = quint32(paddedRowBytes(image.width(), bits) * image.height());
    constexpr quint32 relativeColorimetric = 2;
    const QSize perMetre =
        (job.metadata.dotsPerInch.value_or(QSizeF(72, 72)) / 0.0254).boundedTo({2e9, 2e9}).toSize();
    QByteArray header;
    QDataStream out(&header, QIODevice::WriteOnly);
    out.setByteOrder(QDataStream::LittleEndian);
    const auto put = [&](std::initializer_list<quint32> values) {
        for (const quint32 value : values)
            out << value;
    };
    out.writeRawData("BM", 2);
    put({fileHeaderSize + size + pixelBytes + quint32(profile.size()), 0, fileHeaderSize + size});
    out << size << image.width() << image.height() << quint16(1) << bits;
    put({alpha ? Masks : Plain, pixelBytes, quint32(perMetre.width()), quint32(perMetre.height()), 0, 0});
    put({0xff0000, 0xff00, 0xff, alpha ? 0xff000000 : 0, tagged ? embeddedProfile : srgbProfile});
    // The primaries and gammas, which a profile overrides.
    put({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    put({relativeColorimetric, tagged ? size + pixelBytes : 0, quint32(profile.size()), 0});
    return header.left(fileHeaderSize + size);
}

} // namespace

std::unique_ptr<ImageDecoder> openBmp(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<BmpDecoder>(source, options);
}

void writeBmp(const EncodeJob& job) {
    const auto& image = job.image;
    const int channels = job.channelCount();
    const auto stride = paddedRowBytes(image.width(), 8 * channels);
    job.file.append(headerFor(job));
    const Bands bands(image);
    for (int band = bands.count() - 1; band >= 0; --band) {
        job.checkStop();
        QByteArray rows(stride * (bands.bottom(band) - bands.top(band)), 0);
        char* row = rows.data();
        for (int y = bands.bottom(band) - 1; y >= bands.top(band); --y, row += stride) {
            job.packRow(y, row);
            for (int x = 0; x < image.width(); ++x)
                std::swap(row[x * channels], row[x * channels + 2]);
        }
        job.file.append(rows);
    }
    job.file.append(job.metadata.iccProfile);
}

} // namespace texelview::io
