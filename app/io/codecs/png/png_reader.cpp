// Ours, as it is about twice as fast as libpng and libspng: see the benchmark's decode rows.
#include "io/codecs/animation.h"
#include "io/codecs/png/png_filters.h"

#include "io/codecs/png/png_notes.h"
#include "io/support/parallel.h"
#include "io/support/samples.h"

namespace texelview::io {
namespace {

using namespace png;

/// The pixels that one pass of an interlaced image holds.
struct Pass {
    int x = 0, y = 0, stepX = 1, stepY = 1;
};
constexpr Pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                          {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

/// Turns filtered rows, given from the top down, into plain ones.
class Unfilter {
public:
    Unfilter(std::size_t bytes, int pixelBytes)
        : bytes_(bytes), pixelBytes_(pixelBytes), row_(bytes + rowMargin), above_(bytes + rowMargin) {}

    const std::uint8_t* next(const std::uint8_t* stored) {
        row_.swap(above_);
        const auto *in = stored + 1, *above = above_.data();
        switch (stored[0]) {
        case None: std::copy_n(in, bytes_, row_.data()); break;
        case Sub: undoFilter<Sub>(in, above, bytes_, pixelBytes_, row_.data()); break;
        case Up: std::transform(in, in + bytes_, above, row_.data(), std::plus<std::uint8_t>()); break;
        case Average: undoFilter<Average>(in, above, bytes_, pixelBytes_, row_.data()); break;
        case Paeth: undoFilter<Paeth>(in, above, bytes_, pixelBytes_, row_.data()); break;
        default: throw Damaged("a row has an unknown filter");
        }
        return row_.data();
    }

private:
    std::size_t bytes_;
    int pixelBytes_;
    std::vector<std::uint8_t> row_, above_;
};

class PngDecoder : public ImageDecoder {
public:
    PngDecoder(const InputFile& source, const ReadOptions& options) : source_(source) {
        if (source.bytes(0, signature.size()) != signature)
            throw Damaged("its signature is wrong");
        readChunks();
        if (frames_.empty() || data_[0].empty())
            throw complete_ ? Damaged("it holds no pixels") : Damaged::cutShort();
        if (indexed_ && paletteSize_ == 0)
            throw Damaged("its palette is missing");
        header_.frameCount = int(frames_.size());
        declaresAlpha_ = header_.hasAlpha;
        notes_.describe(header_);
        header_.isIndexed = indexed_;
        header_.metadata.plays = plays_;
        if (indexed_)
            header_.metadata.palette.assign(palette_.begin(), palette_.begin() + paletteSize_);
        if (indexed_ && options.asData())
            takeIndices(palette_, frames_.size() > 1);
        choose(frameIndex(options, header_.frameCount));
    }

    bool seek(int frame) override {
        player_.keepPlaces();
        choose(frame);
        return true;
    }

    void checkLength() const override {
        constexpr int bestDeflateRatio = 1032;
        source_.require(0, std::int64_t(layout_.rowBytes(header_.size.width)) * header_.size.height /
                               bestDeflateRatio);
        if (!complete_)
            throw Damaged::cutShort();
    }

    void decode(DecodeTarget& canvas) override {
        // The still image is no part of what the player remembers.
        AnimationPlayer once;
        (first_ == 0 && hasStill_ ? once : player_)
            .play(canvas.image, shown_, [&](int index, texel::Image& pixels) {
                Inflater inflater(source_, data_[first_ + index]);
                const double passes = interlaced_ ? std::size(adam7) : 1;
                for (int pass = 0; pass < passes; ++pass)
                    decodePass(inflater, interlaced_ ? adam7[pass] : Pass{}, pixels, [&](double done) {
                        canvas.advance((index + (pass + done) / passes) / double(shown_.size()));
                    });
                inflater.finish();
            });
        checkLength();
    }

private:
    void choose(int frame) {
        // An animation may have a still image in front, which is not its first frame.
        first_ = frame > 0 && hasStill_ ? 1 : 0;
        shown_ = std::span(frames_).first(frame + 1).subspan(first_);
        header_.hasAlpha = declaresAlpha_ || mayShowCanvas(header_.size, shown_);
        header_.metadata.milliseconds = frames_[frame].milliseconds;
    }

    void readChunks() {
        for (std::int64_t offset = signature.size(); !complete_ && offset + 12 <= source_.size();) {
            const QByteArray start = source_.bytes(offset, 8), type = start.mid(4);
            const Chunk chunk{offset + 8, qFromBigEndian<quint32>(start.constData())};
            if (offset == signature.size() && type == "CgBI")
                throw unsupported("Apple's CgBI variant of PNG");
            if ((offset == signature.size()) != (type == "IHDR"))
                throw Damaged("its header is out of place");
            offset = chunk.offset + chunk.size + 4;
            if (type == "IDAT") {
                if (frames_.empty()) {
                    hasStill_ = true;
                    addFrame({texel::Rect::of(header_.size), false});
                }
                data_[0].push_back(chunk);
            } else if (type == "fdAT" && frames_.size() > 1 && chunk.size >= 4) {
                data_.back().push_back({chunk.offset, chunk.size, 4});
            } else if (offset <= source_.size()) {
                readOtherChunk(type, chunk);
            }
        }
    }

    void readOtherChunk(const QByteArray& type, const Chunk& chunk) {
        const std::optional<QByteArray> sound = readChunk(source_, chunk);
        // The pixels do not depend on a chunk whose name starts in lower case, but for these.
        if (!sound && (!(type[0] & 0x20) || type == "tRNS" || type == "acTL" || type == "fcTL"))
            throw Damaged("a checksum is wrong");
        if (!sound) {
            if (const QString remark = Text::tr("Its %1 chunk fails its checksum, and was not read.")
                                           .arg(QString::fromLatin1(type.toPercentEncoding()));
                header_.remarks.size() < 8)
                header_.remarks << remark;
            return;
        }
        const QByteArray& data = *sound;
        const auto* bytes = bytesOf(data);
        if (type == "IHDR") {
            readImageHeader(data);
        } else if (type == "PLTE") {
            paletteSize_ = int(std::min<qsizetype>(data.size() / 3, 256));
            for (int i = 0; i < paletteSize_; ++i)
                std::copy_n(bytes + 3 * i, 3, palette_[i].begin());
        } else if (type == "tRNS") {
            readTransparency(data);
        } else if (type == "acTL") {
            animated_ = true;
            plays_ = data.size() == 8 ? int(std::min(qFromBigEndian<quint32>(bytes + 4), 65535U)) : 0;
        } else if (type == "fcTL" && animated_) {
            readFrameControl(data);
        } else if (type == "IEND") {
            complete_ = true;
        } else if (!(type[0] & 0x20)) {
            throw Damaged("it has an unknown essential chunk");
        } else {
            notes_.read(type, chunk, data);
        }
    }

    void readImageHeader(const QByteArray& data) {
        if (data.size() != 13)
            throw Damaged("its header has the wrong length");
        const auto* bytes = bytesOf(data);
        header_.size = texel::checkedSize(qFromBigEndian<quint32>(bytes), qFromBigEndian<quint32>(bytes + 4));
        const int bits = bytes[8], type = bytes[9];
        const bool shallow = bits == 1 || bits == 2 || bits == 4;
        const bool valid =
            type == 3 ? shallow || bits == 8
                      : type <= 6 && type % 2 == 0 && (bits == 8 || bits == 16 || (shallow && type == 0));
        if (!valid || bytes[10] != 0 || bytes[11] != 0 || bytes[12] > 1)
            throw Damaged("its header names a kind of image that does not exist");
        indexed_ = type == 3;
        interlaced_ = bytes[12] == 1;
        layout_ = {.colors = (type & 2) && !indexed_ ? 3 : 1,
                   .alpha = (type & 4) != 0,
                   .bits = bits,
                   .bigEndian = true};
        layout_.channels = layout_.colors + layout_.alpha;
        header_.depth = layout_.depth();
        header_.storedWhite = indexed_ ? 0 : storedWhiteOf(bits, header_.depth);
        header_.hasAlpha = layout_.alpha;
        header_.model = type & 2 ? ColorModel::Rgb : ColorModel::Gray;
    }

    void readTransparency(const QByteArray& data) {
        if (indexed_) {
            for (int i = 0; i < std::min<qsizetype>(data.size(), 256); ++i)
                palette_[i][3] = data[i];
            header_.hasAlpha = true;
        } else if (!layout_.alpha && data.size() == 2 * layout_.colors) {
            const int maximum = (1 << layout_.bits) - 1, scale = layout_.bits < 8 ? 255 / maximum : 1;
            for (int c = 0; c < 3; ++c)
                transparentColor_.push_back(
                    (qFromBigEndian<quint16>(data.constData() + 2 * (c % layout_.colors)) & maximum) * scale);
            header_.hasAlpha = true;
        }
    }

    void readFrameControl(const QByteArray& data) {
        const auto number = [&](int at) {
            return std::int64_t{qFromBigEndian<quint32>(data.constData() + at)};
        };
        if (data.size() != 26 || number(4) == 0 || number(8) == 0 ||
            number(12) + number(4) > header_.size.width || number(16) + number(8) > header_.size.height ||
            bytesOf(data)[24] > 2)
            throw Damaged("a frame's header is invalid");
        const int ticks = qFromBigEndian<quint16>(data.constData() + 22);
        addFrame({{int(number(12)), int(number(16)), int(number(4)), int(number(8))},
                  data[25] != 0,
                  Disposal(data[24]),
                  1000.0 * qFromBigEndian<quint16>(data.constData() + 20) / (ticks == 0 ? 100 : ticks)});
    }

    void addFrame(const AnimationFrame& frame) {
        frames_.push_back(frame);
        data_.emplace_back();
    }

    void toRgba(const std::uint8_t* row, int width, void* rgba) {
        if (indexed_)
            return unpackIndexedRow(palette_, layout_.bits, row, width, rgba);
        unpackRow(layout_, row, width, rgba, scratch_);
        if (transparentColor_.empty())
            return;
        withSampleType(header_.depth, [&]<typename Sample>(Sample) {
            auto* pixel = static_cast<Sample*>(rgba);
            for (int x = 0; x < width; ++x, pixel += 4)
                if (std::equal(pixel, pixel + 3, transparentColor_.begin()))
                    pixel[3] = 0;
        });
    }

    void decodePass(Inflater& inflater, const Pass& pass, texel::Image& image,
                    const std::function<void(double)>& advance) {
        const int width = (image.width() - pass.x + pass.stepX - 1) / pass.stepX;
        const int height = (image.height() - pass.y + pass.stepY - 1) / pass.stepY;
        if (width == 0 || height == 0)
            return;
        const std::size_t stride = layout_.rowBytes(width) + 1,
                          pixelBytes = texel::bytesPerPixel(header_.depth);
        Unfilter unfilter(stride - 1, int(layout_.rowBytes(1)));
        std::vector<std::byte> spaced(pass.stepX > 1 ? width * pixelBytes : 0);
        const auto place = [&](const std::uint8_t* stored, int y) {
            std::byte* out = image.row(pass.y + y * pass.stepY);
            toRgba(unfilter.next(stored), width, spaced.empty() ? out : spaced.data());
            for (int x = 0; !spaced.empty() && x < width; ++x)
                std::copy_n(&spaced[x * pixelBytes], pixelBytes,
                            out + (pass.x + x * pass.stepX) * pixelBytes);
        };

        // One batch of rows is inflated while the one before it is unfiltered.
        const int batch = std::min(height, int((std::size_t{2} << 20) / stride) + 1);
        std::vector<std::uint8_t> ready(batch * stride + rowMargin), coming(ready.size());
        const auto inflate = [&](std::vector<std::uint8_t>& rows, int top) {
            return int(inflater.read(rows.data(), std::min(batch, height - top) * stride) / stride);
        };
        for (int top = 0, rows = inflate(ready, 0); top < height; ready.swap(coming)) {
            if (rows == 0) {
                inflater.finish();
                throw Damaged::cutShort();
            }
            int rowsComing = 0;
            parallelFor(top + rows < height ? 2 : 1, [&](int task, int) {
                if (task == 1)
                    rowsComing = inflate(coming, top + rows);
                for (int y = 0; task == 0 && y < rows; ++y)
                    place(&ready[y * stride], top + y);
            });
            top += std::exchange(rows, rowsComing);
            advance(double(top) / height);
        }
    }

    const InputFile& source_;
    PngNotes notes_{source_};
    SampleLayout layout_;
    Palette palette_ = blackPalette();
    std::vector<int> transparentColor_;
    bool indexed_ = false, interlaced_ = false;
    int paletteSize_ = 0, plays_ = 0;
    bool animated_ = false, hasStill_ = false, complete_ = false;
    std::vector<AnimationFrame> frames_;
    /// Those that make up the chosen one, which start at `first_`.
    std::span<const AnimationFrame> shown_;
    AnimationPlayer player_;
    bool declaresAlpha_ = false;
    std::vector<std::vector<Chunk>> data_;
    int first_ = 0;
    std::vector<std::uint8_t> scratch_;
};

} // namespace

std::unique_ptr<ImageDecoder> openPng(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<PngDecoder>(source, options);
}

} // namespace texelview::io
