#include "io/codecs/decoder.h"
#include "io/codecs/tiff/tiff_pages.h"
#include "io/color/lab.h"
#include "io/metadata/exif.h"
#include "io/support/parallel.h"
#include "io/support/samples.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace texelview::io {
namespace {

QByteArray blobField(const TiffHandle& tiff, ttag_t tag) {
    std::uint32_t size = 0;
    void* data = nullptr;
    return TIFFGetField(tiff.get(), tag, &size, &data) ? copyOf(data, size) : QByteArray();
}

/// libtiff stops inflating once it has enough bytes, and so may never reach the checksum.
void checkDeflateStream(const InputFile& source, std::int64_t offset, std::int64_t size, bool isReversed) {
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->crc_flag = ISAL_ZLIB;
    QByteArray input;
    std::vector<std::uint8_t> output(1 << 16);
    for (const std::int64_t end = offset + size; state->block_state != ISAL_BLOCK_FINISH;) {
        if (state->avail_in == 0 && (state->avail_out > 0 || input.isEmpty())) {
            if (offset >= end)
                throw Damaged("its compressed data is corrupt");
            input = source.bytes(offset, std::min<std::int64_t>(end - offset, 1 << 18));
            offset += input.size();
            state->next_in = reinterpret_cast<std::uint8_t*>(input.data());
            state->avail_in = std::uint32_t(input.size());
            if (isReversed)
                TIFFReverseBits(state->next_in, input.size());
        }
        state->next_out = output.data();
        state->avail_out = std::uint32_t(output.size());
        if (isal_inflate(state.get()) != ISAL_DECOMP_OK)
            throw Damaged("its compressed data is corrupt");
    }
}

/// What one thread needs to decode strips or tiles.
struct Worker {
    explicit Worker(const InputFile& source) : tiff(source) {}

    TiffHandle tiff;
    /// From calloc, which touches no page that the file's data does not reach.
    Owned<std::uint8_t, std::free> stored;
    std::vector<std::uint8_t> widened, interleaved;
};

class TiffDecoder : public ImageDecoder {
public:
    TiffDecoder(const InputFile& source, const ReadOptions& options) : source_(source) {
        TiffHandle tiff(source);
        const TiffPages pages = findPages(tiff, options.salvage);
        header_.frameCount = int(pages.offsets.size());
        page_ = pages.offsets[frameIndex(options, header_.frameCount)];
        isCutShort_ = pages.areCutShort;
        tiff.check(TIFFSetSubDirectory(tiff.get(), page_));
        const bool extrasAreUnnamed = tiff.guessedExtraSamples();
        selectPage(tiff);
        header_.size = texel::checkedSize(tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                          tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
        const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
        if (!TIFFIsCODECConfigured(compression))
            throw unsupported("TIFF compression " + std::to_string(compression));
        uncompressed_ = compression == COMPRESSION_NONE;
        isDeflated_ = compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE;
        readSampleLayout(tiff, extrasAreUnnamed);
        readBlockLayout(tiff);
        header_.orientation = std::clamp<int>(tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1, 8);
        header_.iccProfile = blobField(tiff, TIFFTAG_ICCPROFILE);
        header_.xmp = blobField(tiff, TIFFTAG_XMLPACKET);
        if (!TIFFIsBigTIFF(tiff.get()))
            header_.exif = exifOfTiff(source, std::int64_t(page_));
    }

    void checkLength() const override {
        if (isCutShort_)
            throw Damaged::cutShort();
        if (uncompressed_ && !needsLibtiffColor_)
            source_.require(0, std::int64_t(layout_.rowBytes(header_.size.width)) * header_.size.height);
    }

    void decode(DecodeTarget& canvas) override {
        if (needsLibtiffColor_)
            return decodeThroughLibtiff(canvas);
        if (header_.model == ColorModel::Cmyk && header_.hasAlpha)
            canvas.cmykAlpha.resize(canvas.image.bytes() / 4);
        const int across = (header_.size.width + block_.width - 1) / block_.width;
        const int count = across * ((header_.size.height + block_.height - 1) / block_.height);
        std::vector<std::unique_ptr<Worker>> workers(threadCount());
        parallelFor(count, [&](int index, int thread) {
            auto& worker = workers[thread];
            if (!worker) {
                worker = std::make_unique<Worker>(source_);
                selectPage(worker->tiff);
                worker->stored.reset(
                    static_cast<std::uint8_t*>(allocated(std::calloc(planes_, blockBytes()))));
            }
            const texel::Rect block{index % across * block_.width, index / across * block_.height,
                                    block_.width, block_.height};
            decodeBlock(*worker, texel::intersection(block, texel::Rect::of(header_.size)), canvas);
            canvas.advance(double(index + 1) / count);
        });
        if (!canvas.salvaging)
            checkLength();
    }

private:
    void selectPage(TiffHandle& tiff) const {
        if (TIFFCurrentDirOffset(tiff.get()) != page_ || !TIFFLastDirectory(tiff.get()))
            tiff.check(TIFFSetSubDirectory(tiff.get(), page_));
        if (isJpegYCbCr(tiff))
            TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        tiff.forgetErrors();
    }

    static bool isJpegYCbCr(const TiffHandle& tiff) {
        return tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
               tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
               tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
    }

    void readSampleLayout(const TiffHandle& tiff, bool extrasAreUnnamed) {
        layout_.channels = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        layout_.bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
        const auto usual = std::uint16_t(layout_.channels >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
        const int photometric = isJpegYCbCr(tiff) ? PHOTOMETRIC_RGB : tiff.field(TIFFTAG_PHOTOMETRIC, usual);
        switch (photometric) {
        case PHOTOMETRIC_MINISWHITE:
        case PHOTOMETRIC_MINISBLACK: header_.model = ColorModel::Gray; [[fallthrough]];
        case PHOTOMETRIC_PALETTE: layout_.colors = 1; break;
        case PHOTOMETRIC_CIELAB: isLab_ = true; [[fallthrough]];
        case PHOTOMETRIC_RGB: layout_.colors = 3; break;
        case PHOTOMETRIC_SEPARATED:
            header_.model = ColorModel::Cmyk;
            layout_.colors = 4;
            break;
        default:
            if (std::array<char, 1024> reason{}; !TIFFRGBAImageOK(tiff.get(), reason.data()))
                throw unsupported("this form of TIFF colour model " + std::to_string(photometric));
            needsLibtiffColor_ = true;
            return;
        }
        layout_.inverted = photometric == PHOTOMETRIC_MINISWHITE;
        const int format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits = layout_.bits;
        layout_.type = format == SAMPLEFORMAT_IEEEFP ? SampleType::Float
                       : format == SAMPLEFORMAT_INT  ? SampleType::Signed
                                                     : SampleType::Unsigned;
        const bool known = layout_.type == SampleType::Float
                               ? (bits == 16 || bits == 32 || bits == 64) && layout_.colors < 4
                               : format <= SAMPLEFORMAT_VOID && bits >= 1 && bits <= 32;
        if (!known || layout_.channels < layout_.colors)
            throw unsupported("TIFF with " + std::to_string(layout_.channels) + " samples of " +
                              std::to_string(bits) + " bits in format " + std::to_string(format));
        readAlpha(tiff, extrasAreUnnamed);
        // libvips calls its Lab signed, though L* is not.
        if (isLab_ && layout_.type == SampleType::Signed)
            layout_.type = SampleType::Unsigned;
        header_.depth = layout_.depth();
        header_.isOneFloat = layout_.type == SampleType::Float && layout_.channels == 1 && !layout_.inverted;
        if (photometric == PHOTOMETRIC_PALETTE)
            readPalette(tiff);
    }

    void readAlpha(const TiffHandle& tiff, bool extrasAreUnnamed) {
        std::uint16_t count = 0;
        const std::uint16_t* kinds = nullptr;
        TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
        const int extras = layout_.channels - layout_.colors;
        const int named = std::min<int>(count, extras);
        const auto* kind =
            std::find_if(kinds, kinds + named, [](int each) { return each != EXTRASAMPLE_UNSPECIFIED; });
        const bool isNamed = kind != kinds + named;
        // Many programs write alpha without a word about it. Samples called unspecified are bands of data.
        layout_.alpha = header_.hasAlpha = isNamed || (extras == 1 && (extrasAreUnnamed || count == 0));
        header_.premultiplied = isNamed && *kind == EXTRASAMPLE_ASSOCALPHA;
        alphaSample_ = layout_.colors + (isNamed ? int(kind - kinds) : 0);
    }

    void readPalette(const TiffHandle& tiff) {
        std::array<const std::uint16_t*, 3> map{};
        if (layout_.bits > 16 || layout_.type != SampleType::Unsigned ||
            !TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]))
            throw Damaged("its palette is missing");
        const int size = 1 << layout_.bits;
        // Old programs wrote 8-bit values into the 16-bit map.
        const bool shallow = std::ranges::all_of(
            map, [&](auto* values) { return *std::max_element(values, values + size) < 256; });
        // Writers widen 8-bit colours by 256 or by 257; the high byte undoes both.
        const int shift = layout_.bits > 8 || shallow ? 0 : 8, scale = layout_.bits > 8 && shallow ? 257 : 1;
        // Indices reach the palette widened like any sample.
        const int widest = layout_.bits > 8 ? 65535 : 255;
        palette_.resize(widest + 1);
        for (int widened = 0; widened <= widest; ++widened)
            for (int c = 0; c < 3; ++c)
                palette_[widened][c] =
                    (map[c][(std::int64_t{widened} * (size - 1) + widest / 2) / widest] >> shift) * scale;
    }

    void readBlockLayout(const TiffHandle& tiff) {
        tiled_ = TIFFIsTiled(tiff.get());
        planes_ = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE
                      ? (layout_.alpha ? alphaSample_ + 1 : layout_.colors)
                      : 1;
        if (tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE)
            layout_.channels = planes_;
        const auto rows =
            std::min<std::uint32_t>(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), header_.size.height);
        block_ = tiled_ ? texel::checkedSize(tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                             tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH))
                        : texel::checkedSize(header_.size.width, rows);
        planeRowBytes_ = (std::size_t(block_.width) * (layout_.channels / planes_) * layout_.bits + 7) / 8;
        if (!needsLibtiffColor_)
            tiff.check(planeRowBytes_ ==
                       (tiled_ ? TIFFTileRowSize64(tiff.get()) : TIFFScanlineSize64(tiff.get())));
        // One strip for the whole image would double the memory.
        byScanline_ = !tiled_ && planes_ == 1 && planeRowBytes_ * block_.height > std::size_t{16} << 20;
    }

    std::size_t blockBytes() const { return planeRowBytes_ * (byScanline_ ? 1 : block_.height); }

    void decodeBlock(Worker& worker, const texel::Rect& area, DecodeTarget& canvas) const {
        TIFF* tiff = worker.tiff.get();
        const auto bytes = tmsize_t(planeRowBytes_ * (tiled_ ? block_.height : area.height));
        for (int plane = 0; plane < planes_; ++plane) {
            const auto index = tiled_ ? TIFFComputeTile(tiff, area.x, area.y, 0, plane)
                                      : TIFFComputeStrip(tiff, area.y, plane);
            if (isDeflated_ && !canvas.salvaging)
                checkDeflateStream(source_, std::int64_t(TIFFGetStrileOffset(tiff, index)),
                                   std::int64_t(TIFFGetStrileByteCount(tiff, index)),
                                   worker.tiff.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB);
            if (byScanline_)
                break;
            auto* to = worker.stored.get() + plane * blockBytes();
            const auto got = tiled_ ? TIFFReadEncodedTile(tiff, index, to, bytes)
                                    : TIFFReadEncodedStrip(tiff, index, to, bytes);
            worker.tiff.check(got == bytes && (canvas.salvaging || !worker.tiff.hasError()));
        }
        for (int y = area.y; y < area.bottom(); ++y) {
            if (byScanline_) {
                worker.tiff.check(TIFFReadScanline(tiff, worker.stored.get(), y, 0) > 0 &&
                                  !worker.tiff.hasError());
                canvas.finishedRows(y);
            }
            const auto* stored = worker.stored.get() + (byScanline_ ? 0 : (y - area.y) * planeRowBytes_);
            withSampleType(header_.depth, [&]<typename Sample>(Sample) {
                placeRow(gatherRow<Sample>(worker, stored, area.width), {area.x, y}, area.width, canvas);
            });
        }
    }

    template <typename Sample>
    const Sample* gatherRow(Worker& worker, const std::uint8_t* stored, std::size_t width) const {
        if (planes_ == 1)
            return static_cast<const Sample*>(
                widenSamples(layout_, stored, width * layout_.channels, worker.widened));
        worker.interleaved.resize(width * planes_ * sizeof(Sample));
        auto* out = reinterpret_cast<Sample*>(worker.interleaved.data());
        for (int plane = 0; plane < planes_; ++plane) {
            const auto* in = static_cast<const Sample*>(
                widenSamples(layout_, stored + plane * blockBytes(), width, worker.widened));
            for (std::size_t x = 0; x < width; ++x)
                out[x * planes_ + plane] = in[x];
        }
        return out;
    }

    template <typename Sample>
    void placeRow(const Sample* samples, texel::Point at, int width, DecodeTarget& canvas) const {
        auto* out = canvas.image.row<Sample>(at.y) + at.x * canvas.image.format().channels;
        placeSamples(layout_, samples, width, canvas.image, at);
        if (isLab_)
            labToSrgb(out, width);
        for (std::size_t x = 0; alphaSample_ > layout_.colors && layout_.colors < 4 && x < std::size_t(width);
             ++x)
            out[x * 4 + 3] = samples[x * layout_.channels + alphaSample_];
        for (int x = 0; !palette_.empty() && x < width; ++x)
            std::ranges::copy(palette_[std::size_t(out[x * 4])], out + x * 4);
        if (canvas.cmykAlpha.empty())
            return;
        auto* alpha = reinterpret_cast<Sample*>(canvas.cmykAlpha.data()) +
                      std::size_t(at.y) * header_.size.width + at.x;
        for (int x = 0; x < width; ++x)
            alpha[x] = samples[std::size_t(x) * layout_.channels + alphaSample_];
    }

    /// YCbCr and LogLuv, at 8 bits.
    void decodeThroughLibtiff(DecodeTarget& canvas) const {
        TiffHandle tiff(source_);
        selectPage(tiff);
        // Asking for the file's own orientation leaves the rows as they are stored.
        const int done = TIFFReadRGBAImageOriented(tiff.get(), header_.size.width, header_.size.height,
                                                   canvas.image.row<std::uint32_t>(0), header_.orientation,
                                                   !canvas.salvaging);
        tiff.check(done && (canvas.salvaging || !tiff.hasError()));
    }

    const InputFile& source_;
    toff_t page_ = 0;
    SampleLayout layout_;
    std::vector<std::array<std::uint16_t, 3>> palette_;
    /// A strip or a tile.
    texel::Size block_;
    int planes_ = 1;
    int alphaSample_ = 0;
    std::size_t planeRowBytes_ = 0;
    bool tiled_ = false, byScanline_ = false, uncompressed_ = false, isDeflated_ = false, isCutShort_ = false;
    bool needsLibtiffColor_ = false, isLab_ = false;
};

} // namespace

std::unique_ptr<ImageDecoder> openTiff(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<TiffDecoder>(source, options);
}

} // namespace texelview::io
