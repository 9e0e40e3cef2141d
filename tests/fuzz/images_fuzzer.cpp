// Feeds any bytes to the image formats that we parse ourselves. They may refuse with an Error.
#include "io/image_file.h"

#include <texel/error.h>

#include <sys/mman.h>
#include <unistd.h>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const QByteArray bytes = QByteArray::fromRawData(data, qsizetype(size));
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
