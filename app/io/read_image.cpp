#include "io/codecs/decoder.h"
#include "io/color/conversion.h"
#include "io/metadata/exif.h"
#include "io/support/parallel.h"
#include "io/support/samples.h"

#include <QtEndian>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

namespace texelview::io {
namespace {

using namespace std::string_view_literals;

/// Whether the file starts with a box that lists one of the brands.
bool hasBrand(std::string_view start, std::initializer_list<std::string_view> brands) {
    if (start.size() < 12 || start.substr(4, 4) != "ftyp")
        return false;
    const auto box = start.substr(0, qFromBigEndian<quint32>(start.data()));
    for (std::size_t at = 8; at < box.size(); at += 4)
        if (std::ranges::count(brands, box.substr(at, 4)) > 0)
            return true;
    return false;
}

struct Reader {
    const char* format;
    const char* title;
    OpenDecoder* open;
};

/// By a file's first 256 bytes.
Reader readerFor(std::string_view start) {
    if (start.empty())
        throw texel::Error("the file is empty");
    const auto at = [&](std::size_t offset, std::string_view text) {
        return offset <= start.size() && start.substr(offset).starts_with(text);
    };
    const auto isNetpbm = [&](std::string_view kinds) {
        return start.size() > 2 && start[0] == 'P' && kinds.find(start[1]) != kinds.npos &&
               " \t\r\n#"sv.find(start[2]) != kinds.npos;
    };
    if (at(0, "\x89PNG"))
        return {"png", "PNG", openPng};
    if (at(0, "\xff\xd8\xff"))
        return {"jpeg", "JPEG", openJpeg};
    if (at(0, "II*\0"sv) || at(0, "MM\0*"sv) || at(0, "II+\0"sv) || at(0, "MM\0+"sv))
        return {"tiff", "TIFF", openTiff};
    if (at(0, "RIFF") && at(8, "WEBP"))
        return {"webp", "WebP", openWebp};
    if (at(0, "BM") && at(15, "\0\0\0"sv))
        return {"bmp", "BMP", openBmp};
    if (at(0, "GIF87a") || at(0, "GIF89a"))
        return {"gif", "GIF", openGif};
    if (isNetpbm("1234567"))
        return {"pnm", "PNM", openPnm};
    if (isNetpbm("Ff"))
        return {"pfm", "PFM", openPnm};
    if (hasBrand(start, {"avif", "avis"}))
        return {"avif", "AVIF", openAvif};
    if (hasBrand(start, {"heic", "heix", "heim", "heis", "hevc", "hevx", "mif1"}))
        return {"heic", "HEIC", openHeic};
    if (at(0, "\xff\x0a") || at(0, "\0\0\0\x0cJXL "sv))
        return {"jxl", "JPEG XL", openJxl};
    if (at(0, "v/1\x01"))
        return {"exr", "OpenEXR", openExr};
    if (at(0, "#?RADIANCE") || at(0, "#?RGBE"))
        return {"hdr", "Radiance HDR", openRadiance};
    throw texel::Error("not an image in a format that Texelview reads");
}

/// So that an endless one does not fill the disk.
void checkPipe(std::string_view start, std::int64_t count) {
    readerFor(start);
    if (count > texel::maxPixels * 17)
        throw texel::Error("the pipe holds more than the largest image would");
}

std::string describe(const Reader& reader, const Damaged& damage) {
    return std::string("the ") + reader.title + " file is damaged: " + damage.what();
}

texel::Rect shownArea(const Header& header) {
    return header.crop.empty() ? texel::Rect::of(header.size) : header.crop;
}

texel::Size uprightSize(const Header& header) {
    const auto area = shownArea(header);
    return header.orientation >= 5 ? texel::Size{area.height, area.width} : area.size();
}

FileInfo infoOf(const Header& header, const InputColor& color, const Reader& reader) {
    return {uprightSize(header), color.format().depth, header.hasAlpha, reader.format,
            color.profileName(), header.frameCount,    header.layers,   color.format().channels};
}

texel::Image upright(const texel::Image& stored, const Header& header) {
    const auto area = shownArea(header);
    const int orientation = header.orientation;
    if (orientation == 1 && area.size() == stored.size())
        return stored;
    const bool fromRight = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool fromBottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    std::ptrdiff_t stepX = fromRight ? -1 : 1, stepY = fromBottom ? -stored.width() : stored.width();
    if (orientation >= 5)
        std::swap(stepX, stepY);
    texel::Image result(uprightSize(header), stored.format());
    // In tiles, so that walking down the stored columns stays in the cache.
    constexpr int tile = 32;
    const Bands bands(result, tile);
    const auto turn = [&]<typename Pixel>(Pixel) {
        const Pixel* origin = stored.row<Pixel>(fromBottom ? area.bottom() - 1 : area.y) +
                              (fromRight ? area.right() - 1 : area.x);
        parallelFor(bands.count(), [&](int band, int) {
            for (int left = 0; left < result.width(); left += tile) {
                const int right = std::min(left + tile, result.width());
                for (int y = bands.top(band); y < bands.bottom(band); ++y) {
                    auto* out = result.row<Pixel>(y);
                    for (int x = left; x < right; ++x)
                        out[x] = origin[y * stepY + x * stepX];
                }
            }
        });
    };
    const int bytes = stored.format().pixelBytes();
    bytes == 4   ? turn(std::array<std::byte, 4>{})
    : bytes == 8 ? turn(std::array<std::byte, 8>{})
                 : turn(std::array<std::byte, 16>{});
    return result;
}

std::int64_t countNonFinite(const texel::Image& image) {
    if (image.format().depth != texel::Depth::F32)
        return 0;
    const int channels = image.format().channels;
    std::atomic<std::int64_t> total = 0;
    const Bands bands(image);
    parallelFor(bands.count(), [&](int band, int) {
        std::int64_t count = 0;
        const auto* end = image.row<float>(bands.bottom(band));
        for (const auto* p = image.row<float>(bands.top(band)); p != end; p += channels)
            count += !std::all_of(p, p + channels, [](float value) { return std::isfinite(value); });
        total += count;
    });
    return total;
}

/// Decodes again over a blank image. Whole files, by far the most, are thus spared the blanking.
bool salvage(ImageDecoder& decoder, DecodeTarget& canvas) {
    constexpr std::int64_t cheapToBlank = 1 << 27;
    if (!canvas.holdsPixels() && canvas.image.size().pixels() > cheapToBlank)
        return false;
    withSampleType(decoder.header().depth, [&]<typename Sample>(Sample) {
        using Pixel = std::array<Sample, 4>;
        const Pixel blank{0, 0, 0, decoder.header().hasAlpha ? Sample(0) : opaque<Sample>};
        if (canvas.image.format().channels == 1)
            std::memset(canvas.image.row(0), 0, canvas.image.bytes());
        else
            std::fill_n(canvas.image.row<Pixel>(0), canvas.image.size().pixels(), blank);
    });
    canvas.salvaging = true;
    try {
        decoder.decode(canvas);
        return true;
    } catch (const Damaged&) {
        return canvas.holdsPixels();
    }
}

} // namespace

struct ImageReader::State {
    State(const Path& file, const std::stop_token& stop)
        : source(file, checkPipe, stop),
          reader(readerFor(source.bytes(0, std::min<std::int64_t>(source.size(), 256)).toStdString())) {}

    /// Runs `work` with the decoder at the frame, and with the errors that both kinds of reading share.
    template <typename Work>
    auto at(const ReadOptions& options, Work work) {
        // It is only kept if all goes well.
        std::unique_ptr<ImageDecoder> current = std::move(decoder);
        try {
            if (!current || !current->seek(frameIndex(options, current->header().frameCount)))
                current = reader.open(source, options);
            frameIndex(options, current->header().frameCount);
            if (!options.layer.isEmpty() && reader.format != "exr"sv)
                throw texel::Error("there is no layer \"" + options.layer.toStdString() +
                                   "\"; only OpenEXR files have layers");
            if (!options.salvage)
                current->checkLength();
            auto result = work(*current);
            source.checkUnchanged();
            decoder = std::move(current);
            return result;
        } catch (const Damaged& damage) {
            source.checkUnchanged();
            throw texel::Error(describe(reader, damage));
        }
    }

    ImageFile decode(ImageDecoder& from, const ReadOptions& options) const {
        const Header& header = from.header();
        const InputColor color(header);
        ImageFile file{.info = infoOf(header, color, reader)};
        DecodeTarget target(options);
        target.advance(0);
        target.image = texel::Image(header.size, {.depth = header.depth, .channels = file.info.channels});
        try {
            from.decode(target);
        } catch (const Damaged& damage) {
            if (!options.salvage || !salvage(from, target))
                throw;
            file.damage = QString::fromStdString(describe(reader, damage)).simplified();
        }
        file.image = upright(color.convert(target), header);
        target.image = {};
        file.image = std::move(file.image).frozen();
        file.nonFinitePixels = countNonFinite(file.image);
        file.metadata = {color.keptProfile(), header.exif, header.xmp, exifFields(header.exif)};
        describeUpright(file.metadata, file.info.size);
        target.advance(1);
        return file;
    }

    const InputFile source;
    const Reader reader;
    std::unique_ptr<ImageDecoder> decoder;
};

ImageReader::ImageReader(const Path& path, const std::stop_token& stop)
    : path_(path), state_(namingFile(path, [&] { return std::make_shared<State>(path, stop); })) {}

FileInfo ImageReader::info(const ReadOptions& options) {
    return namingFile(path_, [&] {
        return state_->at(options, [&](const ImageDecoder& decoder) {
            return infoOf(decoder.header(), InputColor(decoder.header()), state_->reader);
        });
    });
}

ImageFile ImageReader::read(const ReadOptions& options) {
    return namingFile(path_, [&] {
        return state_->at(options, [&](ImageDecoder& decoder) { return state_->decode(decoder, options); });
    });
}

FileInfo readInfo(const Path& path, const ReadOptions& options) {
    return ImageReader(path, options.stop).info(options);
}

ImageFile readImage(const Path& path, const ReadOptions& options) {
    return ImageReader(path, options.stop).read(options);
}

QStringList readableExtensions() {
    return {"png", "apng", "jpg", "jpeg", "jpe", "jfif", "tif",  "tiff", "webp", "bmp", "gif", "pnm",
            "pbm", "pgm",  "ppm", "pam",  "pfm", "avif", "heic", "heif", "hif",  "jxl", "exr", "hdr"};
}

} // namespace texelview::io
