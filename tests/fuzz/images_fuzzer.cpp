// Feeds any bytes to the image formats and the metadata that we parse ourselves. They may refuse with an
// Error.
#include "io/image_file.h"
#include "io/metadata/exif.h"
#include "io/metadata/output_metadata.h"

#include <texel/error.h>

#include <sys/mman.h>
#include <unistd.h>

namespace {

/// No private directory or maker note may come through, however the block is bent.
void fuzzMetadata(const QByteArray& bytes) {
    using namespace texelview::io;
    const Metadata input{.iccProfile = bytes,
                         .exif = bytes,
                         .iptc = bytes.mid(bytes.indexOf('\x1c')),
                         .changes = {Geometry(bytes.size() % 4)}};
    metadataForOutput(input, {.metadata = KeptMetadata::All}, {1, 1});
    if (const Exif left = Exif::parse(metadataForOutput(input, {}, {1, 1}).metadata.exif);
        !left.gps.empty() || left.makerNote)
        std::abort();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const QByteArray bytes = QByteArray::fromRawData(data, qsizetype(size));
    if (bytes.startsWith("MM") || bytes.startsWith("II")) {
        fuzzMetadata(bytes);
        return 0;
    }
    if (!bytes.startsWith("\x89PNG") && !bytes.startsWith("BM") && !bytes.startsWith('P') &&
        !bytes.startsWith("#?") && !bytes.startsWith("\x93NUMPY") && !bytes.startsWith("SIMPLE"))
        return -1;
    static const int file = memfd_create("image", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != ssize_t(size))
        std::abort();
    const QString path = QString("/proc/self/fd/%1").arg(file);
    try {
        if (texelview::io::readInfo(path).size.pixels() < 1 << 20)
            texelview::io::readImage(path, {.salvage = size % 2 == 0});
    } catch (const texel::Error&) { // A refusal is a right answer.
    }
    return 0;
}
