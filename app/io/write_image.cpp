#include "io/codecs/encoder.h"
#include "io/color/conversion.h"
#include "io/metadata/exif.h"

#include <texel/engine.h>

#include <algorithm>

namespace texelview::io {
namespace {

using enum texel::Depth;

struct Writer {
    const char* extensions;
    const char* title;
    Encode* write;
    texel::Depth shallowest;
    texel::Depth deepest;
    /// Measured, at its most demanding setting.
    int workingBytesPerPixel = 0;
    int maxSide = texel::maxSide;
    std::int64_t maxPixels = texel::maxPixels;
};

constexpr Writer writers[] = {
    {"png", "PNG", writePng, U8, U16},
    {"jpg jpeg", "JPEG", writeJpeg, U8, U8, 0, 65500},
    {"tif tiff", "TIFF", writeTiff, U8, F32},
    {"webp", "WebP", writeWebp, U8, U8, 24, 16383},
    {"avif", "AVIF", writeAvif, U8, U16, 36, 32768, 16384 * 16384},
    {"jxl", "JPEG XL", writeJxl, U8, F32, 72},
    {"bmp", "BMP", writeBmp, U8, U8, 0, texel::maxSide, 1'000'000'000},
    {"pfm", "PFM", writePfm, F32, F32},
    {"exr", "OpenEXR", writeExr, F32, F32},
};

const Writer& writerFor(const Path& path) {
    const QString extension = path.extension();
    for (const auto& writer : writers)
        if (QString(writer.extensions).split(' ').contains(extension))
            return writer;
    const QString problem =
        extension.isEmpty() ? "the name has no extension" : "cannot write ." + extension + " files";
    throw texel::Error((problem + "; use one of " + writableExtensions().join(", ")).toStdString());
}

const Writer& checkedWriter(const Path& path, texel::Size size, const WriteOptions& options) {
    const Writer& writer = writerFor(path);
    texel::checkedSize(size.width, size.height);
    const auto tooLarge = [&](std::int64_t limit, const char* unit) {
        return texel::Error(std::string(writer.title) + " cannot hold an image of " + texel::toString(size) +
                            " (its limit is " + std::to_string(limit) + unit);
    };
    if (std::max(size.width, size.height) > writer.maxSide)
        throw tooLarge(writer.maxSide, " pixels a side)");
    if (size.pixels() > writer.maxPixels)
        throw tooLarge(writer.maxPixels, " pixels)");
    if (options.quality && (*options.quality < 1 || *options.quality > 100))
        throw texel::Error("the quality must be from 1 to 100");
    return writer;
}

/// They take RGBA or one channel of floats, with no gaps between rows.
texel::Image forEncoders(const texel::Image& image) {
    texel::Format format = image.format();
    if (format.isData() || format.floatsAreEncoded || image.memoryKind() != texel::MemoryKind::Host)
        throw texel::Error("only colour in host memory can be written, and floats only if they are linear");
    format.hasAlpha = format.mayBeTransparent();
    if (format.channels != 4 && (format.channels != 1 || format.depth != F32))
        return texel::Engine::cpu().process(image, {}, {.asRgba = true});
    return (image.stride() == image.rowBytes() ? image : image.clone()).withFormat(format);
}

} // namespace

texel::Depth storableDepth(const Path& path, texel::Depth wanted) {
    return namingFile(path, [&] {
        const Writer& writer = writerFor(path);
        const texel::Depth known = wanted <= F32 ? wanted : F32;
        return std::clamp(known, writer.shallowest, writer.deepest);
    });
}

std::size_t encoderBytes(const Path& path, texel::Size size) {
    return namingFile(path,
                      [&] { return std::size_t(size.pixels()) * writerFor(path).workingBytesPerPixel; });
}

void checkWritable(const Path& path, texel::Size size, const WriteOptions& options) {
    namingFile(path, [&] { checkedWriter(path, size, options); });
    checkFileWritable(path, options.overwrite);
}

void writeImage(const Path& path, const texel::Image& image, const Metadata& metadata,
                const WriteOptions& options) {
    namingFile(path, [&] {
        const Writer& writer = checkedWriter(path, image.size(), options);
        if (image.format().depth < writer.shallowest || image.format().depth > writer.deepest)
            throw texel::Error(std::string(writer.title) + " cannot hold pixels of this depth");
        Metadata embedded = options.strip ? Metadata{} : metadata;
        embedded.iccProfile = outputProfile(image.format(), metadata.iccProfile);
        describeUpright(embedded, image.size());
        const texel::Image ready = forEncoders(image);
        AtomicFile file(path, options.overwrite);
        const EncodeJob job{ready, embedded, options, file};
        writer.write(job);
        job.checkStop();
        file.commit();
    });
}

QStringList writableExtensions() {
    QStringList extensions;
    for (const auto& writer : writers)
        extensions += QString(writer.extensions).split(' ');
    return extensions;
}

} // namespace texelview::io
