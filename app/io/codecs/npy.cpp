// NumPy's format: a Python dictionary that describes an array, and then its elements.
#include "io/codecs/decoder.h"
#include "io/codecs/encoder.h"
#include "io/support/parallel.h"
#include "io/support/recast.h"

#include <QMap>
#include <QRegularExpression>
#include <QtEndian>

#include <algorithm>
#include <cstring>

namespace texelview::io {
namespace {

constexpr QByteArrayView signature("\x93NUMPY", 6);

texel::Depth depthOf(const QString& code) {
    if (const auto depth = depthWithCode(code.toStdString()))
        return *depth;
    const QMap<QChar, const char*> kinds{{'O', "objects"},   {'V', "records"},     {'c', "complex numbers"},
                                         {'S', "text"},      {'U', "text"},        {'M', "dates"},
                                         {'m', "durations"}, {'f', "long doubles"}};
    throw unsupported(std::string("a NumPy array of ") + kinds.value(code.front(), "this type"));
}

struct Axis {
    std::int64_t length = 1;
    /// In elements.
    std::int64_t stride = 0;
};

class NpyDecoder : public ImageDecoder {
public:
    NpyDecoder(const InputFile& source, const ReadOptions& options) : source_(source) {
        const int lengthBytes = source.bytes(6, 1).front() == 1 ? 2 : 4;
        const auto length =
            qFromLittleEndian<quint32>(source.bytes(8, lengthBytes).leftJustified(4, 0).constData());
        if (length > 1 << 20)
            throw Damaged("its header is absurdly large");
        dictionary_ = QString::fromUtf8(source.bytes(8 + lengthBytes, length));
        offset_ = 8 + lengthBytes + length;

        if (valueOf("descr", R"((\[|['"]))") == "[")
            throw unsupported("a NumPy array of records");
        const QString code = valueOf("descr", R"(['"][<>|=]?([^<>|='"]+)['"])");
        header_.metadata.isBoolean = code == "b1" || code == "?";
        header_.depth = header_.metadata.isBoolean ? texel::Depth::U8 : depthOf(code);
        isSwapped_ = valueOf("descr", R"(['"](.))") == ">";
        readShape();
        header_.isData = true;
        if (header_.metadata.isBoolean)
            header_.declaredRange = {0, 1};
        header_.channels = int(channel_.length);
        if (channel_.length == 1)
            header_.channelNames[0] = "Y";
        index_ = frameIndex(options, header_.frameCount);
    }

    bool seek(int frame) override {
        index_ = frame;
        return true;
    }

    void checkLength() const override { source_.require(offset_, dataBytes()); }

    /// Saving again to an open file puts one array behind another.
    QStringList unreadParts() const override {
        return offset_ + dataBytes() < source_.size() ? QStringList{Text::tr("the arrays behind its first")}
                                                      : QStringList();
    }

    void decode(DecodeTarget& canvas) override {
        const std::int64_t size = bytesPerSample(header_.depth);
        const std::int64_t pixelBytes = size * channel_.length;
        // Lines run along the side whose elements lie closer together, and bring their channels if those are
        // closer still.
        const bool areRows = x_.stride < y_.stride || y_.length == 1;
        const Axis along = areRows ? x_ : y_, across = areRows ? y_ : x_;
        const std::int64_t together = channel_.stride == 1 ? channel_.length : 1;
        const std::int64_t span = ((along.length - 1) * along.stride + together) * size;
        const std::int64_t step = areRows ? pixelBytes : std::int64_t(canvas.image.stride());
        source_.require(offset_, span);
        std::vector<std::byte> line(span);
        for (int i = 0; i < across.length; ++i) {
            for (std::int64_t c = 0; c < channel_.length; c += together) {
                source_.read(offset_ +
                                 (index_ * frame_.stride + i * across.stride + c * channel_.stride) * size,
                             line.data(), span);
                for (auto sample = line.begin(); isSwapped_ && sample != line.end(); sample += size)
                    std::reverse(sample, sample + size);
                std::byte* out =
                    canvas.image.row(areRows ? i : 0) + (areRows ? 0 : i * pixelBytes) + c * size;
                if (along.stride * size == step && together * size == step)
                    std::memcpy(out, line.data(), span);
                else
                    for (std::int64_t j = 0; j < along.length; ++j)
                        std::memcpy(out + j * step, &line[j * along.stride * size], together * size);
            }
            canvas.advance(double(i + 1) / double(across.length));
        }
    }

private:
    std::int64_t dataBytes() const {
        const double bytes = double(header_.size.pixels() * channel_.length) * header_.frameCount *
                             bytesPerSample(header_.depth);
        return std::int64_t(std::min(bytes, 1e18));
    }

    /// What the pattern's group matches of the value.
    QString valueOf(const char* key, const char* pattern) const {
        const auto match =
            QRegularExpression(QString(R"(['"]%1['"]\s*:\s*)").arg(key) + pattern).match(dictionary_);
        if (!match.hasMatch())
            throw Damaged(std::string("its header has no ") + key);
        return match.captured(1);
    }

    void readShape() {
        // Python 2 wrote an L behind long integers.
        const QStringList sides = valueOf("shape", R"(\(([\d\sL,]*)\))")
                                      .remove(QRegularExpression(R"([\sL])"))
                                      .split(',', Qt::SkipEmptyParts);
        const auto count = int(sides.size());
        const auto side = [&](int i) { return sides[i].toDouble(); };
        const bool channelsAreLast = count > 2 && side(count - 1) <= 4;
        const bool channelsAreFirst = count > 2 && !channelsAreLast && side(count - 3) <= 4;
        const int ownAxes = channelsAreLast || channelsAreFirst ? 3 : 2;
        if (count < 2 || count > ownAxes + 1 ||
            std::ranges::any_of(sides, [](const QString& each) { return each.toDouble() < 1; }))
            throw texel::Error(
                "an array of shape (" + sides.join(", ").left(80).toStdString() +
                ") is no image: it must be HxW, HxWxC or CxHxW with C up to 4, or a stack of those");
        const int row = count - 2 - channelsAreLast;
        header_.size = texel::checkedSize(side(row + 1), side(row));
        if (count > ownAxes && side(0) > 1 << 24)
            throw unsupported("a stack of " + sides[0].left(80).toStdString() + " frames");

        std::vector<Axis> axes(count);
        const bool isFortran = valueOf("fortran_order", "(True|False)") == "True";
        for (std::int64_t i = 0, stride = 1; i < count; ++i) {
            const auto axis = int(isFortran ? i : count - 1 - i);
            axes[axis] = {std::int64_t(side(axis)), stride};
            stride *= axes[axis].length;
        }
        y_ = axes[row];
        x_ = axes[row + 1];
        channel_ = channelsAreLast ? axes.back() : channelsAreFirst ? axes[row - 1] : Axis{};
        frame_ = count > ownAxes ? axes[0] : Axis{};
        header_.frameCount = int(frame_.length);
        header_.metadata.arrayAxes = {count > ownAxes && frame_.length == 1, ownAxes == 3, channelsAreFirst};
    }

    const InputFile& source_;
    QString dictionary_;
    std::int64_t offset_ = 0;
    bool isSwapped_ = false;
    Axis frame_, y_, x_, channel_;
    int index_ = 0;
};

/// An array's own, as far as they would be read back as the same.
ArrayAxes axesOf(const EncodeJob& job) {
    ArrayAxes axes = job.metadata.arrayAxes.value_or(ArrayAxes{});
    axes.hasFrames |= job.pageCount > 1;
    axes.channelsAreFirst &= job.image.width() > 4;
    axes.hasChannels |=
        job.bandCount() > 1 || (axes.hasFrames && std::min(job.pageCount, job.image.width()) <= 4);
    return axes;
}

void writeElements(const EncodeJob& job) {
    const Bands bands(job.image);
    for (int band = 0; band < bands.count(); ++band) {
        job.checkStop();
        QByteArray rows(qsizetype(job.bandRowBytes()) * (bands.bottom(band) - bands.top(band)),
                        Qt::Uninitialized);
        for (int y = bands.top(band); y < bands.bottom(band); ++y)
            job.packBands(y, rows.data() + (y - bands.top(band)) * job.bandRowBytes());
        job.file.append(rows);
    }
}

} // namespace

std::unique_ptr<ImageDecoder> openNpy(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<NpyDecoder>(source, options);
}

void writeNpy(const EncodeJob& job) {
    const texel::Depth depth = job.image.format().depth;
    const ArrayAxes axes = axesOf(job);
    QStringList shape{QString::number(job.image.height()), QString::number(job.image.width())};
    if (axes.hasChannels)
        shape.insert(axes.channelsAreFirst ? 0 : 2, QString::number(job.bandCount()));
    if (axes.hasFrames)
        shape.prepend(QString::number(job.pageCount));
    const QString code = job.metadata.isBoolean && depth == texel::Depth::U8 ? "b1" : codeOf(depth).c_str();
    QByteArray dictionary = QString("{'descr': '%1%2', 'fortran_order': False, 'shape': (%3), }")
                                .arg(code.endsWith('1') ? "|" : "<", code, shape.join(", "))
                                .toLatin1();
    // The elements start at a multiple of 64 bytes.
    dictionary = dictionary.leftJustified(117, ' ') + '\n';
    job.file.append(signature.toByteArray() + '\1' + '\0' + char(dictionary.size()) + '\0' + dictionary);
    job.forEachPage([&](const EncodeJob& page, int) {
        // An array has no white, so it takes the file's own numbers.
        const texel::Format& format = page.image.format();
        const texel::Image numbers =
            format.storedWhite == 0
                ? page.image
                : recast(page.image, depth, format.white() / texel::traitsOf(depth).white).image;
        if (!axes.channelsAreFirst)
            return writeElements({numbers, page.metadata, page.options, page.file, page.channels,
                                  page.remarks, page.furtherLayers});
        for (const int channel : page.channels)
            writeElements({numbers, page.metadata, page.options, page.file, {channel}, page.remarks});
    });
}

} // namespace texelview::io
