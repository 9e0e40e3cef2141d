#include "io/codecs/tiff/tiff_pages.h"
#include "io/codecs/tiff/tiff_samples.h"
#include "io/codecs/tiff/tiff_tags.h"
#include "io/color/lab.h"
#include "io/metadata/exif.h"
#include "io/support/parallel.h"
#include "io/support/recast.h"

#include <isa-l/igzip_lib.h>

#include <climits>
#include <cstdlib>
#include <cstring>

namespace texelview::io {
namespace {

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
    Worker(const InputFile& source, toff_t page) : tiff(source, page) {}

    TiffHandle tiff;
    /// From calloc, which touches no page that the file's data does not reach.
    Owned<std::uint8_t, std::free> stored;
    std::vector<std::uint8_t> widened, interleaved;
};

class TiffDecoder : public ImageDecoder {
public:
    TiffDecoder(const InputFile& source, const ReadOptions& options)
        : source_(source), tiff_(source), pages_(findPages(*tiff_, options.salvage)),
          salvages_(options.salvage) {
        TiffDecoder::select(options);
    }

    /// Of one directory, whatever its kind.
    TiffDecoder(const InputFile& source, toff_t directory)
        : source_(source), pages_{{{directory}}}, salvages_(false) {
        TiffDecoder::select({.takenAs = TakenAs::Data});
    }

    bool select(const ReadOptions& options) override {
        if (options.salvage != salvages_)
            return false;
        header_ = {};
        planes_ = 1;
        alphaSample_ = 0;
        const TiffPage& page = choosePage(options);
        page_ = page.offset;
        stackPlanes_ = page.planes;
        header_.unreadParts = pages_.unreadParts;
        tiff_.emplace(source_, page_);
        extrasAreUnnamed_ = tiff_->guessedExtraSamples();
        prepare(*tiff_);
        header_.size = texel::checkedSize(tiff_->field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                          tiff_->field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
        const auto compression = tiff_->field<std::uint16_t>(TIFFTAG_COMPRESSION);
        if (!TIFFIsCODECConfigured(compression))
            throw unsupported("TIFF compression " + std::to_string(compression));
        uncompressed_ = compression == COMPRESSION_NONE;
        isDeflated_ = compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE;
        samples_ = TiffSamples(*tiff_, extrasAreUnnamed_, options, header_);
        layout_ = samples_.layout;
        readBlockLayout(*tiff_);
        readTags(*tiff_, pages_.description, header_);
        if (header_.metadata.calibration)
            header_.metadata.calibration->colors = pages_.channelColors;
        if (stackPlanes_ > 1 && !isVolume_ && (!uncompressed_ || samples_.needsLibtiffColor))
            throw unsupported("a compressed stack behind one TIFF directory");
        takeMask(page.mask);
        if (!TIFFIsBigTIFF(tiff_->get()))
            header_.metadata.exif = exifOfTiff(source_, std::int64_t(page_));
        else if (std::uint64_t offset = 0; TIFFGetField(tiff_->get(), TIFFTAG_EXIFIFD, &offset))
            header_.remarks << Text::tr("The Exif data of a BigTIFF file is not read.");
        return true;
    }

    void checkLength() const override {
        if (pages_.areCutShort)
            throw Damaged::cutShort();
        if (!uncompressed_ || samples_.needsLibtiffColor)
            return;
        const double bytes =
            double(layout_.rowBytes(header_.size.width)) * header_.size.height * stackPlanes_;
        if (bytes > double(source_.size()) && !(stackPlanes_ == 1 && isSparse()))
            throw Damaged::cutShort();
    }

    void decode(DecodeTarget& canvas) override {
        decodeSamples(canvas);
        if (mask_ != 0)
            applyMask(canvas);
    }

private:
    const TiffPage& choosePage(const ReadOptions& options) {
        if (firstFrames_.empty()) {
            firstFrames_ = {0};
            for (const TiffPage& page : pages_.all)
                firstFrames_.push_back(
                    int(std::min<std::int64_t>(std::int64_t{firstFrames_.back()} + page.planes, INT_MAX)));
        }
        header_.frameCount = firstFrames_.back();
        const int frame = frameIndex(options, header_.frameCount);
        const auto first = std::ranges::upper_bound(firstFrames_, frame) - 1;
        stackPlane_ = frame - *first;
        return pages_.all[first - firstFrames_.begin()];
    }

    /// A picture takes it as alpha, and data as what is missing.
    void takeMask(toff_t mask) {
        mask_ = 0;
        if (mask == 0)
            return;
        const bool isNumbers = header_.isData || header_.holdsNumbers;
        const texel::SampleTraits& traits = texel::traitsOf(header_.depth);
        const bool canTakeIt =
            isNumbers ? header_.noData || (traits.bytes > 1 && traits.bytes < 8) || traits.isFloat
                      : !header_.channels && header_.model != ColorModel::Cmyk;
        if (!canTakeIt || TiffDecoder(source_, mask).header().size != header_.size) {
            header_.remarks << Text::tr("Its mask is not read.");
            header_.unreadParts << Text::tr("its mask");
            return;
        }
        mask_ = mask;
        header_.tile = {};
        if (!isNumbers)
            header_.hasAlpha = true;
        else if (!header_.noData && !traits.isFloat)
            header_.noData = texel::isSignedInteger(header_.depth) ? -traits.white - 1 : traits.white;
    }

    void applyMask(DecodeTarget& canvas) const {
        TiffDecoder decoder(source_, mask_);
        const ReadOptions options{.stop = canvas.stop()};
        DecodeTarget mask(options);
        mask.area = texel::Rect::of(header_.size);
        mask.image = texel::Image(header_.size, {.depth = decoder.header().depth,
                                                 .channels = decoder.header().channels.value_or(4)});
        decoder.decode(mask);
        const texel::Image hidden = absentPixel(canvas.image.format().channels);
        const std::size_t pixel = hidden.rowBytes();
        // Colour stays under its alpha of 0.
        const std::size_t first =
            header_.hasAlpha && !header_.premultiplied ? pixel - bytesPerSample(header_.depth) : 0;
        for (int y = 0; y < header_.size.height; ++y)
            for (int x = 0; x < header_.size.width; ++x)
                if (mask.image.number(x, y, 0) == 0)
                    std::memcpy(canvas.image.row(y) + x * pixel + first, hidden.row(0) + first,
                                pixel - first);
    }

    texel::Image absentPixel(int channels) const {
        const bool isNan = mask_ != 0 && texel::traitsOf(header_.depth).isFloat;
        texel::Image pixel({1, 1}, {.depth = texel::Depth::F64, .channels = channels});
        std::fill_n(pixel.row<double>(0), channels,
                    header_.hasAlpha ? 0 : header_.noData.value_or(isNan ? NAN : 0));
        return recast(pixel, header_.depth).image;
    }

    /// GDAL leaves out the blocks that hold nothing.
    bool isSparse() const {
        TIFF* tiff = tiff_->get();
        for (std::uint32_t i = 0, count = tiled_ ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
             i < count && i < source_.size(); ++i)
            if (isAbsent(tiff, i))
                return true;
        return false;
    }

    static bool isAbsent(TIFF* tiff, std::uint32_t block) {
        int failure = 0;
        return TIFFGetStrileByteCountWithErr(tiff, block, &failure) == 0 && failure == 0 &&
               TIFFGetStrileOffsetWithErr(tiff, block, &failure) == 0 && failure == 0;
    }

    void fillAbsent(std::uint8_t* stored, std::size_t bytes) const {
        std::memset(stored, 0, bytes);
        const int size = bytesPerSample(header_.depth);
        if (!header_.noData || layout_.bits != 8 * size)
            return;
        const texel::Image sample = absentPixel(1);
        for (std::size_t at = 0; at + size <= bytes; at += size)
            std::memcpy(stored + at, sample.row(0), size);
    }

    /// One plane of a strip or a tile.
    void readBlock(Worker& worker, std::uint32_t index, std::uint8_t* to, tmsize_t bytes,
                   bool isSalvaging) const {
        TIFF* tiff = worker.tiff.get();
        bool isRead = false;
        if (stackPlanes_ > 1 && !isVolume_) {
            const std::int64_t planeBytes =
                std::int64_t(planeRowBytes_) * header_.size.height *
                (isPlanar_ ? worker.tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) : 1);
            QByteArray raw = source_.bytes(
                std::int64_t(TIFFGetStrileOffset(tiff, index)) + stackPlane_ * planeBytes, bytes);
            isRead = TIFFReadFromUserBuffer(tiff, index, raw.data(), bytes, to, bytes);
        } else if (const tmsize_t before =
                       isVolume_ ? stackPlane_ % worker.tiff.field<std::uint32_t>(TIFFTAG_TILEDEPTH) * bytes
                                 : 0;
                   before > 0) {
            const Owned<std::uint8_t, std::free> planes(
                static_cast<std::uint8_t*>(allocated(std::calloc(before + bytes, 1))));
            isRead = TIFFReadEncodedTile(tiff, index, planes.get(), before + bytes) == before + bytes;
            std::memcpy(to, planes.get() + before, bytes);
        } else {
            isRead = (tiled_ ? TIFFReadEncodedTile(tiff, index, to, bytes)
                             : TIFFReadEncodedStrip(tiff, index, to, bytes)) == bytes;
        }
        worker.tiff.check(isRead && (isSalvaging || !worker.tiff.hasError()));
    }

    void decodeSamples(DecodeTarget& canvas) {
        if (samples_.needsLibtiffColor)
            return decodeThroughLibtiff(canvas);
        if (header_.model == ColorModel::Cmyk && header_.hasAlpha)
            canvas.cmykAlpha.resize(canvas.image.bytes() / 4);
        const texel::Rect area = canvas.area;
        if (area.size() != header_.size)
            checkAllBlocksAreThere();
        chooseLaterBands(canvas);
        const int across = (area.width + block_.width - 1) / block_.width;
        const int count = across * ((area.height + block_.height - 1) / block_.height);
        std::vector<std::unique_ptr<Worker>> workers(threadCount());
        parallelFor(count, [&](int index, int thread) {
            auto& worker = workers[thread];
            if (!worker) {
                worker = std::make_unique<Worker>(source_, page_);
                prepare(worker->tiff);
                worker->stored.reset(
                    static_cast<std::uint8_t*>(allocated(std::calloc(planes_, blockBytes()))));
            }
            const texel::Rect block{area.x + index % across * block_.width,
                                    area.y + index / across * block_.height, block_.width, block_.height};
            decodeBlock(*worker, texel::intersection(block, area), canvas);
            canvas.advance(double(index + 1) / count);
        });
        later_.clear();
        if (!canvas.salvaging)
            checkLength();
    }

    void checkAllBlocksAreThere() const {
        TIFF* tiff = tiff_->get();
        for (std::uint32_t i = 0, count = tiled_ ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
             i < count; ++i)
            source_.require(std::int64_t(TIFFGetStrileOffset(tiff, i)),
                            std::int64_t(TIFFGetStrileByteCount(tiff, i)));
    }

    /// Bands that lie side by side can only be decoded together.
    void chooseLaterBands(DecodeTarget& canvas) {
        later_.clear();
        for (const QString& name : header_.layers.mid(header_.layers.indexOf(header_.layer) + 1)) {
            if (isPlanar_ || mask_ != 0)
                return;
            Header header;
            const TiffSamples samples(*tiff_, extrasAreUnnamed_,
                                      {.layer = name, .takenAs = canvas.options().takenAs}, header);
            const texel::Image image = canvas.addLaterLayer(name, header.depth, int(samples.bands.size()));
            if (!image)
                return;
            later_.emplace_back(samples, image);
        }
    }

    void prepare(TiffHandle& tiff) const {
        if (isJpegYCbCr(tiff))
            TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        tiff.forgetErrors();
    }

    void readBlockLayout(const TiffHandle& tiff) {
        tiled_ = TIFFIsTiled(tiff.get());
        isVolume_ = tiled_ && tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1;
        if (tiled_ && stackPlanes_ > 1 && !isVolume_)
            throw unsupported("a tiled stack behind one TIFF directory");
        isPlanar_ = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE &&
                    !samples_.needsLibtiffColor;
        // Only the planes that are wanted are read, and they are numbered in that order.
        if (isPlanar_)
            layout_.channels = planes_ = int(samples_.bands.size());
        if (layout_.alpha)
            alphaSample_ = isPlanar_ ? planes_ - 1 : samples_.bands.back();
        const auto rows =
            std::min<std::uint32_t>(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), header_.size.height);
        block_ = tiled_ ? texel::checkedSize(tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                             tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH))
                        : texel::checkedSize(header_.size.width, rows);
        planeRowBytes_ = (std::size_t(block_.width) * (layout_.channels / planes_) * layout_.bits + 7) / 8;
        if (!samples_.needsLibtiffColor)
            tiff.check(planeRowBytes_ ==
                       (tiled_ ? TIFFTileRowSize64(tiff.get()) : TIFFScanlineSize64(tiff.get())));
        // One strip for the whole image would double the memory.
        byScanline_ = !tiled_ && stackPlanes_ == 1 && planes_ == 1 &&
                      planeRowBytes_ * block_.height > std::size_t{16} << 20;
        if (!byScanline_ && !samples_.needsLibtiffColor)
            header_.tile = block_;
    }

    std::size_t blockBytes() const { return planeRowBytes_ * (byScanline_ ? 1 : block_.height); }

    void decodeBlock(Worker& worker, const texel::Rect& area, DecodeTarget& canvas) {
        TIFF* tiff = worker.tiff.get();
        const auto bytes = tmsize_t(planeRowBytes_ * (tiled_ ? block_.height : area.height));
        for (int plane = 0; plane < planes_; ++plane) {
            const int band = isPlanar_ ? samples_.bands[plane] : 0;
            const auto index = tiled_ ? TIFFComputeTile(tiff, area.x, area.y, stackPlane_, band)
                                      : TIFFComputeStrip(tiff, area.y, band);
            auto* to = worker.stored.get() + plane * blockBytes();
            if (!byScanline_ && isAbsent(tiff, index)) {
                fillAbsent(to, bytes);
                continue;
            }
            if (isDeflated_ && !canvas.salvaging)
                checkDeflateStream(source_, std::int64_t(TIFFGetStrileOffset(tiff, index)),
                                   std::int64_t(TIFFGetStrileByteCount(tiff, index)),
                                   worker.tiff.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB);
            if (byScanline_)
                break;
            readBlock(worker, index, to, bytes, canvas.salvaging);
        }
        for (int y = area.y; y < area.bottom(); ++y) {
            if (byScanline_) {
                worker.tiff.check(
                    TIFFReadScanline(tiff, worker.stored.get(), y, isPlanar_ ? samples_.bands[0] : 0) > 0 &&
                    !worker.tiff.hasError());
                canvas.finishedRows(y);
            }
            const auto* stored = worker.stored.get() + (byScanline_ ? 0 : (y - area.y) * planeRowBytes_);
            const texel::Point at{area.x - canvas.area.x, y - canvas.area.y};
            for (auto& [samples, image] : later_)
                for (int c = 0; c < std::ssize(samples.bands); ++c)
                    samples.copyBand(stored, samples.bands[c], layout_.channels, area.width, image, at, c);
            for (int c = 0; samples_.isDirect && c < std::ssize(samples_.bands); ++c)
                samples_.copyBand(stored + (isPlanar_ ? c * blockBytes() : 0),
                                  isPlanar_ ? 0 : samples_.bands[c], layout_.channels / planes_, area.width,
                                  canvas.image, at, c);
            if (!samples_.isDirect)
                withSampleType(header_.depth, [&]<typename Sample>(Sample) {
                    placeRow(gatherRow<Sample>(worker, stored, area.width), at, area.width, canvas);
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
        if (samples_.isLab)
            labToSrgb(out, width);
        for (std::size_t x = 0; alphaSample_ > layout_.colors && layout_.colors < 4 && x < std::size_t(width);
             ++x)
            out[x * 4 + 3] = samples[x * layout_.channels + alphaSample_];
        for (int x = 0; !samples_.palette.empty() && x < width; ++x)
            std::ranges::copy(samples_.palette[std::size_t(out[x * 4])], out + x * 4);
        if (canvas.cmykAlpha.empty())
            return;
        auto* alpha = reinterpret_cast<Sample*>(canvas.cmykAlpha.data()) +
                      std::size_t(at.y) * canvas.image.width() + at.x;
        for (int x = 0; x < width; ++x)
            alpha[x] = samples[std::size_t(x) * layout_.channels + alphaSample_];
    }

    /// YCbCr and LogLuv, at 8 bits.
    void decodeThroughLibtiff(DecodeTarget& canvas) const {
        TiffHandle tiff(source_, page_);
        prepare(tiff);
        // Asking for the file's own orientation leaves the rows as they are stored.
        const int done = TIFFReadRGBAImageOriented(tiff.get(), header_.size.width, header_.size.height,
                                                   canvas.image.row<std::uint32_t>(0), header_.orientation,
                                                   !canvas.salvaging);
        tiff.check(done && (canvas.salvaging || !tiff.hasError()));
    }

    const InputFile& source_;
    std::optional<TiffHandle> tiff_;
    const TiffPages pages_;
    const bool salvages_;
    /// The groups of bands that are being decoded along with the one asked for.
    std::vector<std::pair<TiffSamples, texel::Image>> later_;
    /// Of each page, and then the count of all.
    std::vector<int> firstFrames_;
    toff_t page_ = 0, mask_ = 0;
    /// The frame's place among those behind its directory, which are the depth of tiles in a volume.
    int stackPlane_ = 0, stackPlanes_ = 1;
    bool isVolume_ = false;
    SampleLayout layout_;
    TiffSamples samples_;
    /// A strip or a tile.
    texel::Size block_;
    int planes_ = 1;
    int alphaSample_ = 0;
    std::size_t planeRowBytes_ = 0;
    bool tiled_ = false, byScanline_ = false, uncompressed_ = false, isDeflated_ = false;
    bool isPlanar_ = false, extrasAreUnnamed_ = false;
};

} // namespace

std::unique_ptr<ImageDecoder> openTiff(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<TiffDecoder>(source, options);
}

} // namespace texelview::io
