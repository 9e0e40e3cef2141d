#include "io/codecs/decoder.h"
#include "io/support/samples.h"

#include <QRegularExpression>

#include <algorithm>

namespace texelview::io {
namespace {

QString readLine(ByteReader& reader) {
    QByteArray line;
    for (char byte = char(reader.next()); byte != '\n'; byte = char(reader.next())) {
        if (reader.position() > 1 << 20)
            throw Damaged("its header does not end");
        line += byte;
    }
    return QString::fromLatin1(line).simplified();
}

/// Each of the four components in turn, as runs and literal stretches.
void readComponentRuns(ByteReader& reader, std::vector<Rgba8>& row) {
    for (int c = 0; c < 4; ++c) {
        for (std::size_t x = 0; x < row.size();) {
            const int code = reader.next();
            const bool isRun = code > 128;
            const std::size_t end = x + (isRun ? code - 128 : code);
            if (code == 0 || end > row.size())
                throw Damaged("a run leaves the image");
            for (const std::uint8_t value = isRun ? reader.next() : 0; x < end; ++x)
                row[x][c] = isRun ? value : reader.next();
        }
    }
}

void readRow(ByteReader& reader, std::vector<Rgba8>& row) {
    int shift = 0;
    for (std::size_t x = 0; x < row.size();) {
        const Rgba8 pixel{reader.next(), reader.next(), reader.next(), reader.next()};
        if (x == 0 && row.size() >= 8 && row.size() < 0x8000 && pixel[0] == 2 && pixel[1] == 2 &&
            pixel[2] < 128) {
            if (std::size_t(pixel[2] << 8 | pixel[3]) != row.size())
                throw Damaged("a row has the wrong length");
            return readComponentRuns(reader, row);
        }
        if (pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
            row[x++] = pixel;
            shift = 0;
            continue;
        }
        // The old coding: repeat the last pixel; markers in a row are the digits of a longer count.
        const std::size_t count = std::size_t{pixel[3]} << shift;
        if (x == 0 || shift > 24 || count > row.size() - x)
            throw Damaged("a run leaves the image");
        std::fill_n(&row[x], count, row[x - 1]);
        x += count;
        shift += 8;
    }
}

class RadianceDecoder : public ImageDecoder {
public:
    explicit RadianceDecoder(const InputFile& source) : source_(source) {
        ByteReader reader(source);
        for (QString line = readLine(reader); !line.isEmpty(); line = readLine(reader))
            readVariable(line);
        readResolution(readLine(reader));
        header_.depth = texel::Depth::F32;
        offset_ = reader.position();
    }

    void checkLength() const override { source_.require(offset_, std::int64_t{4} * header_.size.height); }

    void decode(DecodeTarget& canvas) override {
        std::array<float, 256> units{};
        for (int exponent = 1; exponent < 256; ++exponent)
            units[exponent] = std::ldexp(1.0F, exponent - 136);
        ByteReader reader(source_, offset_);
        std::vector<Rgba8> row(header_.size.width);
        for (int y = 0; y < header_.size.height; ++y) {
            readRow(reader, row);
            std::ranges::transform(row, canvas.image.row<std::array<float, 4>>(y), [&](const Rgba8& pixel) {
                const float unit = units[pixel[3]];
                return std::array{pixel[0] * unit, pixel[1] * unit, pixel[2] * unit, 1.0F};
            });
            canvas.finishedRows(y + 1);
        }
    }

private:
    void readVariable(const QString& line) {
        const QStringList values = line.section('=', 1).split(' ', Qt::SkipEmptyParts);
        const auto at = [&](int i) {
            return Chromaticity{values[2 * i].toDouble(), values[2 * i + 1].toDouble()};
        };
        if (line.startsWith("EXPOSURE=") || line.startsWith("COLORCORR=") || line.startsWith("PIXASPECT=")) {
            // As in most programs, the values stay as they are stored.
            header_.metadata.texts.emplaceBack(line.section('=', 0, 0), values.join(' '));
        } else if (line == "FORMAT=32-bit_rle_xyze") {
            header_.color = describeCodePoints(10, 8);
        } else if (line.startsWith("PRIMARIES=") && values.size() == 8 && !header_.color) {
            if (const auto matrix = toSrgb({at(0), at(1), at(2), at(3)}))
                header_.color = ColorDescription{
                    {texel::TransferCurve::linear(), *matrix}, HdrEncoding::None, "Radiance primaries"};
        }
    }

    void readResolution(const QString& line) {
        const auto match = QRegularExpression(R"(^([-+][XY]) (\d+) ([-+][XY]) (\d+)$)").match(line);
        // The directions of the rows and within them, in the order of Exif's orientations.
        const QStringList orders{"-Y+X", "-Y-X", "+Y-X", "+Y+X", "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
        header_.orientation = int(orders.indexOf(match.captured(1) + match.captured(3))) + 1;
        if (header_.orientation == 0)
            throw Damaged("its size is missing");
        header_.size = texel::checkedSize(match.captured(4).toDouble(), match.captured(2).toDouble());
    }

    const InputFile& source_;
    std::int64_t offset_ = 0;
};

} // namespace

std::unique_ptr<ImageDecoder> openRadiance(const InputFile& source, const ReadOptions&) {
    return std::make_unique<RadianceDecoder>(source);
}

} // namespace texelview::io
