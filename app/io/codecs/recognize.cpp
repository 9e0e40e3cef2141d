#include "io/codecs/recognize.h"

#include "io/codecs/module/module_formats.h"
#include "io/codecs/tiff/tiff_pages.h"

#include <QtEndian>

#include <algorithm>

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

} // namespace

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
    if (const std::optional<Reader> other = moduleReaderFor(start))
        return *other;
    if (at(0, "\x93NUMPY"))
        return {"npy", "NumPy", openNpy};
    if (at(0, "SIMPLE  ="))
        return {"fits", "FITS", openFits};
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
    if (mayBeTarga(start))
        return targaReader();
    throw texel::Error("not an image in a format that Texelview reads");
}

Reader readerFor(const InputFile& source) {
    Reader reader = readerFor(source.bytes(0, std::min<std::int64_t>(source.size(), 256)).toStdString());
    return reader.format == "tiff"sv && holdsSensorData(source) ? rawReader() : reader;
}

QStringList usualExtensions() {
    return {"png", "apng", "jpg", "jpeg", "jpe", "jfif", "mpo",  "tif",  "tiff", "webp", "bmp", "gif", "pnm",
            "pbm", "pgm",  "ppm", "pam",  "pfm", "avif", "heic", "heif", "hif",  "jxl",  "exr", "hdr"};
}

QStringList readableExtensions() {
    return usualExtensions() + QStringList{"npy", "fits", "fit", "fts"} + moduleExtensions();
}

} // namespace texelview::io
