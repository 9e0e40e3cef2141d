#include "io/codecs/encoder.h"
#include "io/codecs/png/png_filters.h"
#include "io/codecs/png/png_stream.h"
#include "io/color/color_description.h"
#include "io/metadata/carriers.h"
#include "io/support/parallel.h"

#include <cmath>

namespace texelview::io {
namespace {

using namespace png;

QByteArray bigEndian(quint32 value) {
    value = qToBigEndian(value);
    return copyOf(&value, sizeof value);
}

void writeChunk(AtomicFile& file, const QByteArray& type, const QByteArray& data) {
    file.append(bigEndian(quint32(data.size())) + type);
    file.append(data);
    file.append(bigEndian(crc32_gzip_refl(crc32_gzip_refl(0, bytesOf(type), 4), bytesOf(data), data.size())));
}

/// A piece of a deflate stream that ends on a whole byte, so that pieces can be made apart and joined.
QByteArray deflate(std::span<std::uint8_t> input, bool last, int wrapper = IGZIP_DEFLATE) {
    const auto stream = std::make_unique<isal_zstream>();
    std::vector<std::uint8_t> workspace(ISAL_DEF_LVL2_DEFAULT);
    QByteArray output(qsizetype(input.size() + input.size() / 8 + 1024), Qt::Uninitialized);
    isal_deflate_init(stream.get());
    stream->level = 2;
    stream->level_buf = workspace.data();
    stream->level_buf_size = std::uint32_t(workspace.size());
    stream->gzip_flag = wrapper;
    stream->flush = last ? NO_FLUSH : FULL_FLUSH;
    stream->end_of_stream = last;
    stream->next_in = input.data();
    stream->avail_in = std::uint32_t(input.size());
    stream->next_out = reinterpret_cast<std::uint8_t*>(output.data());
    stream->avail_out = std::uint32_t(output.size());
    if (isal_deflate(stream.get()) != COMP_OK || stream->avail_in != 0 || stream->avail_out == 0)
        throw texel::Error("the PNG compressor failed");
    output.truncate(stream->total_out);
    return output;
}

/// Filters the rows of one band.
class BandFilter {
public:
    explicit BandFilter(const EncodeJob& job)
        : job_(job), bytes_(job.rowBytes()), row_(rowMargin + bytes_), above_(row_) {}

    void run(int top, int bottom, std::vector<std::uint8_t>& filtered) {
        filtered.resize((bytes_ + 1) * (bottom - top));
        if (top > 0)
            load(top - 1);
        Filter filter = Paeth;
        auto* out = filtered.data();
        for (int y = top; y < bottom; ++y, out += bytes_ + 1) {
            load(y);
            // Neighbouring rows mostly favour the same filter, and trying them all is the slow part.
            if ((y - top) % 32 == 1)
                filter = bestFilter(out + 1);
            out[0] = filter;
            apply(filter, out + 1);
        }
    }

private:
    void load(int y) {
        row_.swap(above_);
        job_.packRow(y, &row_[rowMargin]);
        if (job_.image.format().depth == texel::Depth::U16)
            qToBigEndian<quint16>(&row_[rowMargin], qsizetype(bytes_ / 2), &row_[rowMargin]);
    }

    void apply(Filter filter, std::uint8_t* out) const {
        constexpr std::array filters{applyFilter<Sub>, applyFilter<Up>, applyFilter<Average>,
                                     applyFilter<Paeth>};
        filters[filter - Sub](&row_[rowMargin], &above_[rowMargin], std::ptrdiff_t(bytes_),
                              int(bytes_ / job_.image.width()), out);
    }

    Filter bestFilter(std::uint8_t* trial) const {
        std::pair<std::int64_t, Filter> best{INT64_MAX, Paeth};
        for (const Filter filter : {Sub, Up, Average, Paeth}) {
            apply(filter, trial);
            std::int64_t cost = 0;
            for (std::size_t i = 0; i < bytes_; ++i)
                cost += std::min(trial[i], std::uint8_t(-trial[i]));
            best = std::min(best, {cost, filter});
        }
        return best.second;
    }

    const EncodeJob& job_;
    std::size_t bytes_;
    std::vector<std::uint8_t> row_, above_;
};

/// For programs that read no profile.
void writeGamma(AtomicFile& file, const texel::ColorSpace& space) {
    const double gamma = space.curve.parameters().gamma;
    if (space.curve != gammaCurve(gamma))
        return;
    const auto fixed = [](double value) { return bigEndian(quint32(std::lround(value * 100000))); };
    writeChunk(file, "gAMA", fixed(1 / gamma));
    const auto [red, green, blue, white] = primariesOf(space.toSrgb);
    QByteArray places;
    for (const auto [x, y] : {white, red, green, blue})
        places += x >= 0 && y >= 0 ? fixed(x) + fixed(y) : QByteArray();
    if (places.size() == 32)
        writeChunk(file, "cHRM", places);
}

void writeResolutionAndTexts(AtomicFile& file, const Metadata& metadata) {
    const auto perMetre = [](double dots) {
        return bigEndian(quint32(std::clamp(std::round(dots / 0.0254), 1.0, 2e9)));
    };
    if (const auto& dots = metadata.dotsPerInch)
        writeChunk(file, "pHYs", perMetre(dots->width()) + perMetre(dots->height()) + '\1');
    for (const auto& [key, text] : metadata.texts) {
        const bool isLatin1 = QString::fromLatin1(text.toLatin1()) == text;
        writeChunk(file, isLatin1 ? "tEXt" : "iTXt",
                   key.toLatin1() + (isLatin1 ? '\0' + text.toLatin1() : QByteArray(5, 0) + text.toUtf8()));
    }
    // As ImageMagick and ExifTool keep it: a name, a length, and then hex.
    if (const QByteArray resources = photoshopResourcesOf(metadata.iptc); !resources.isEmpty())
        writeChunk(file, "tEXt",
                   QByteArray("Raw profile type iptc") + '\0' + "\nIPTC profile\n" +
                       QByteArray::number(resources.size()).rightJustified(8) + '\n' + resources.toHex() +
                       '\n');
}

/// With a count of an animation's chunks so far, they are those of a later frame.
void writePixels(const EncodeJob& job, quint32* sequence = nullptr) {
    struct Band {
        std::vector<std::uint8_t> filtered;
        QByteArray deflated;
    };
    std::vector<Band> work(threadCount());
    const Bands bands(job.image);
    std::uint32_t adler = 1;
    parallelInOrder(
        bands.count(),
        [&](int band, int worker) {
            job.checkStop();
            BandFilter(job).run(bands.top(band), bands.bottom(band), work[worker].filtered);
            work[worker].deflated = deflate(work[worker].filtered, band + 1 == bands.count());
        },
        [&](int band, int worker) {
            auto& [filtered, deflated] = work[worker];
            adler = isal_adler32(adler, filtered.data(), filtered.size());
            if (band == 0)
                deflated.prepend("\x78\x5e");
            if (band + 1 == bands.count())
                deflated += bigEndian(adler);
            writeChunk(job.file, sequence ? "fdAT" : "IDAT",
                       sequence ? bigEndian((*sequence)++) + deflated : deflated);
        });
}

void writeFrames(const EncodeJob& job) {
    // A first picture without a time is the still that stands for the animation.
    const bool hasStill = !job.metadata.milliseconds;
    writeChunk(job.file, "acTL", bigEndian(job.pageCount - hasStill) + bigEndian(job.metadata.plays));
    quint32 sequence = 0;
    job.forEachPage([&](const EncodeJob& page, int index) {
        const double milliseconds = page.metadata.milliseconds.value_or(100);
        const quint32 ticks = milliseconds < 65535 ? 1000 : 1;
        if (index > 0 || !hasStill)
            writeChunk(job.file, "fcTL",
                       bigEndian(sequence++) + bigEndian(page.image.width()) +
                           bigEndian(page.image.height()) + QByteArray(8, 0) +
                           bigEndian(quint32(std::lround(milliseconds * ticks / 1000)) << 16 | ticks) +
                           QByteArray(2, 0));
        writePixels(page, index > 0 ? &sequence : nullptr);
    });
}

void writeIndexed(const EncodeJob& job) {
    QByteArray colors, alphas;
    const texel::Image& indices = job.metadata.indices;
    std::size_t used = 0;
    for (int y = 0; y < indices.height(); ++y)
        used = std::max<std::size_t>(used, *std::max_element(indices.row<std::uint8_t>(y),
                                                             indices.row<std::uint8_t>(y) + indices.width()) +
                                               1);
    auto palette = job.metadata.palette;
    palette.resize(std::max(palette.size(), used), {0, 0, 0, 255});
    for (const auto& entry : palette) {
        colors += copyOf(entry.data(), 3);
        alphas += char(entry[3]);
    }
    writeChunk(job.file, "PLTE", colors);
    if (alphas.count('\xff') != alphas.size())
        writeChunk(job.file, "tRNS", alphas);
    writePixels({indices, job.metadata, job.options, job.file, {0}, job.remarks});
}

} // namespace

void writePng(const EncodeJob& job) {
    const auto& format = job.image.format();
    const auto& [profile, exif, xmp] = std::tie(job.metadata.iccProfile, job.metadata.exif, job.metadata.xmp);
    const bool isIndexed = job.metadata.indices && job.pageCount == 1;
    job.file.append(signature.toByteArray());
    writeChunk(job.file, "IHDR",
               bigEndian(job.image.width()) + bigEndian(job.image.height()) +
                   char(8 * bytesPerSample(format.depth)) +
                   char(isIndexed ? 3 : (format.hasAlpha ? 4 : 0) + (job.isGrey() ? 0 : 2)) +
                   QByteArray(3, 0));
    if (!profile.isEmpty()) {
        std::vector<std::uint8_t> bytes(profile.begin(), profile.end());
        writeChunk(job.file, "iCCP", "ICC profile" + QByteArray(2, 0) + deflate(bytes, true, IGZIP_ZLIB));
    }
    writeGamma(job.file, format.space);
    writeResolutionAndTexts(job.file, job.metadata);
    if (!exif.isEmpty())
        writeChunk(job.file, "eXIf", exif);
    if (!xmp.isEmpty())
        writeChunk(job.file, "iTXt", "XML:com.adobe.xmp" + QByteArray(5, 0) + xmp);
    if (isIndexed)
        writeIndexed(job);
    else if (job.pageCount > 1)
        writeFrames(job);
    else
        writePixels(job);
    writeChunk(job.file, "IEND", {});
}

} // namespace texelview::io
