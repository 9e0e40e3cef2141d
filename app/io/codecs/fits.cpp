// Ours, as OpenImageIO 2.4 loses a FITS image's first row, ignores BZERO, and repeats a cube's first plane.
#include "io/codecs/decoder.h"
#include "io/support/samples.h"

#include <QMap>

#include <QRegularExpression>
#include <algorithm>

namespace texelview::io {
namespace {

constexpr std::int64_t blockBytes = 2880, cardBytes = 80;

/// A header and its data.
struct Unit {
    QList<std::pair<QString, QString>> cards;
    std::int64_t dataOffset = 0;

    Unit(const InputFile& source, std::int64_t offset) {
        for (QByteArray card; card.trimmed() != "END"; offset += cardBytes) {
            if (cards.size() > 100'000)
                throw Damaged("its header does not end");
            card = source.bytes(offset, cardBytes);
            const QString rest = QString::fromLatin1(card.mid(9)).trimmed();
            if (card[8] == '=')
                cards.emplaceBack(
                    QString::fromLatin1(card.left(8)).trimmed(),
                    (rest.startsWith('\'') ? rest.section('\'', 1, 1) : rest.section('/', 0, 0)).trimmed());
        }
        dataOffset = (offset + blockBytes - 1) / blockBytes * blockBytes;
    }

    QString text(const QString& key) const {
        const auto found = std::ranges::find(cards, key, &std::pair<QString, QString>::first);
        return found == cards.end() ? QString() : found->second;
    }

    /// Fortran writes a D for a double's exponent.
    double number(const QString& key, double usual = 0) const {
        const double value = text(key).isEmpty() ? usual : text(key).replace('D', 'E').toDouble();
        return std::isfinite(value) ? value : usual;
    }

    /// Of the axes from this one on, counted from 1.
    double lengthFrom(int first) const {
        double length = number("NAXIS") > 0 ? 1 : 0;
        for (int axis = first; axis <= std::min(number("NAXIS"), 16.0); ++axis)
            length *= std::clamp(std::floor(number(QString("NAXIS%1").arg(axis))), 0.0, 1e15);
        return length;
    }

    std::int64_t dataBytes() const {
        const double bytes =
            std::abs(number("BITPIX")) / 8 * number("GCOUNT", 1) * (number("PCOUNT") + lengthFrom(1));
        return bytes > 0 ? std::int64_t(std::min(bytes, 1e18)) : 0;
    }

    bool isImage() const {
        return (text("XTENSION").isEmpty() || text("XTENSION") == "IMAGE") && number("NAXIS") >= 2 &&
               lengthFrom(1) > 0;
    }
};

class FitsDecoder : public ImageDecoder {
public:
    FitsDecoder(const InputFile& source, const ReadOptions& options) : source_(source) {
        // The planes of every image are frames.
        header_.frameCount = 0;
        bool hasOthers = false;
        for (std::int64_t offset = 0; offset == 0 || startsExtension(offset);) {
            const std::optional<Unit> found = unitAt(offset, options.salvage && header_.frameCount > 0);
            if (!found)
                break;
            const Unit& unit = *found;
            end_ = unit.dataOffset + unit.dataBytes();
            offset = (end_ + blockBytes - 1) / blockBytes * blockBytes;
            hasOthers |= !unit.isImage() && unit.dataBytes() > 0;
            const double planes = unit.isImage() ? unit.lengthFrom(3) : 0;
            if (header_.frameCount + planes > 1 << 24)
                throw unsupported("FITS with so many planes");
            if (const int plane = options.frame - 1 - header_.frameCount; plane >= 0 && plane < planes)
                describe(unit, plane);
            header_.frameCount += int(planes);
        }
        if (header_.frameCount == 0)
            throw unsupported("FITS that holds only tables, spectra or compressed tiles");
        frameIndex(options, header_.frameCount);
        if (hasOthers) {
            header_.remarks << Text::tr("Its tables are not read.");
            header_.unreadParts << Text::tr("its tables");
        }
    }

    void checkLength() const override { source_.require(0, end_); }

    void decode(DecodeTarget& canvas) override {
        const std::size_t rowBytes = canvas.image.rowBytes(), size = bytesPerSample(header_.depth);
        // The first row is the bottom one.
        for (int y = 0; y < header_.size.height; ++y) {
            std::byte* row = canvas.image.row(header_.size.height - 1 - y);
            source_.read(offset_ + std::int64_t(y * rowBytes), row, rowBytes);
            for (std::byte* sample = row; sample != row + rowBytes; sample += size) {
                *sample ^= std::byte(flipsSign_ ? 0x80 : 0);
                std::reverse(sample, sample + size);
            }
            canvas.finishedRows(y + 1);
        }
        if (!canvas.salvaging)
            checkLength();
    }

private:
    /// Also where the file ends within that word.
    bool startsExtension(std::int64_t offset) const {
        const std::int64_t count = std::min<std::int64_t>(source_.size() - offset, 8);
        return count > 0 && QByteArray("XTENSION").startsWith(source_.bytes(offset, count));
    }

    /// With `salvages`, a header that is cut short only ends the list, and is reported with the pixels.
    std::optional<Unit> unitAt(std::int64_t offset, bool salvages) {
        try {
            return Unit(source_, offset);
        } catch (const Damaged&) {
            if (!salvages)
                throw;
            end_ = source_.size() + 1;
            return {};
        }
    }

    void describe(const Unit& unit, int plane) {
        using enum texel::Depth;
        header_.size = texel::checkedSize(unit.number("NAXIS1"), unit.number("NAXIS2"));
        // The second of each is what the format spells with an offset of half the range.
        const QMap<double, std::pair<texel::Depth, texel::Depth>> types{{8, {U8, I8}},     {16, {I16, U16}},
                                                                        {32, {I32, U32}},  {64, {I64, U64}},
                                                                        {-32, {F32, F32}}, {-64, {F64, F64}}};
        const double bits = unit.number("BITPIX"), zero = unit.number("BZERO"),
                     scale = unit.number("BSCALE", 1);
        if (!types.contains(bits))
            throw Damaged("its BITPIX names no type");
        flipsSign_ = bits > 0 && scale == 1 && zero == (bits == 8 ? -128 : std::exp2(bits - 1));
        header_.depth = flipsSign_ ? types[bits].second : types[bits].first;
        if (!flipsSign_ && (zero != 0 || scale != 1))
            header_.remarks << Text::tr("Its values are as stored, without BSCALE and BZERO.");
        if (bits > 0 && !unit.text("BLANK").isEmpty())
            header_.noData = unit.number("BLANK") + (flipsSign_ ? zero : 0);
        header_.isData = true;
        header_.channels = 1;
        header_.channelNames[0] = "Y";
        header_.metadata.fields = unit.cards.mid(0, 1000);
        static const QRegularExpression layout(
            R"(^(SIMPLE|XTENSION|EXTEND|BITPIX|NAXIS\d*|[PG]COUNT|BZERO|BSCALE|BLANK)$)");
        header_.metadata.hasHeaderFields =
            std::ranges::any_of(unit.cards, [](const auto& card) { return !card.first.contains(layout); });
        offset_ = unit.dataOffset + plane * header_.size.pixels() * bytesPerSample(header_.depth);
    }

    const InputFile& source_;
    std::int64_t offset_ = 0;
    /// Of the last unit's data.
    std::int64_t end_ = 0;
    bool flipsSign_ = false;
};

} // namespace

std::unique_ptr<ImageDecoder> openFits(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<FitsDecoder>(source, options);
}

} // namespace texelview::io
