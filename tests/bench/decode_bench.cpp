// Our PNG reader against the two libraries that could take its place, and a step through a long animation.
#include "bench/suite.h"
#include "io/image_file.h"
#include "io/support/owned.h"

#include <texel/error.h>

#include <QFile>
#include <QTemporaryDir>

#include <gif_lib.h>
#include <png.h>
#include <spng.h>

#include <cstring>

namespace bench {

using namespace texel;
namespace io = texelview::io;

namespace {

std::string scratch(const char* name) {
    static const QTemporaryDir folder;
    return folder.filePath(name).toStdString();
}

void require(bool holds, const char* what) {
    if (!holds)
        throw Error(std::string(what) + " failed");
}

/// By libpng with its usual settings, as most files are.
std::string pngFile(bool hasAlpha) {
    std::string path = scratch(hasAlpha ? "rgba.png" : "rgb.png");
    const Image& source = image(size4k, Depth::U8, hasAlpha);
    std::vector<std::byte> packed;
    for (const std::byte* p = source.row(0); p != source.row(source.height()); p += 4)
        packed.insert(packed.end(), p, p + 3 + hasAlpha);
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = size4k.width,
                  .height = size4k.height,
                  .format = hasAlpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB};
    require(QFile::exists(path.c_str()) ||
                png_image_write_to_file(&png, path.c_str(), 0, packed.data(), 0, nullptr),
            "libpng");
    return path;
}

Image readWithLibpng(const std::string& path) {
    Image pixels(size4k, {});
    png_image png{.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&png, path.c_str()), "libpng");
    png.format = PNG_FORMAT_RGBA;
    require(png_image_finish_read(&png, nullptr, pixels.row(0), 0, nullptr), "libpng");
    return pixels;
}

Image readWithSpng(const std::string& path) {
    Image pixels(size4k, {});
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    const io::Owned<spng_ctx, spng_ctx_free> context(spng_ctx_new(0));
    require(spng_set_png_file(context.get(), file.get()) == 0 &&
                spng_decode_image(context.get(), pixels.row(0), pixels.bytes(), SPNG_FMT_RGBA8, 0) == 0,
            "libspng");
    return pixels;
}

Image readWithOurs(const std::string& path) {
    return io::readImage(path).image;
}

void addPngBenchmarks(bool hasAlpha) {
    const std::string kind = hasAlpha ? "RGBA" : "RGB";
    const std::string prefix = "decode/PNG " + kind + '/';
    for (const auto& [name, read] :
         {std::pair{+"ours", &readWithOurs}, {"libpng", readWithLibpng}, {"libspng", readWithSpng}}) {
        add(prefix + name, 9, [hasAlpha, reader = read]() -> Trial {
            const std::string path = pngFile(hasAlpha);
            const Image pixels = reader(path);
            require(std::memcmp(pixels.row(0), image(size4k, Depth::U8, hasAlpha).row(0), pixels.bytes()) ==
                        0,
                    "the comparison");
            return [=] { return wallMilliseconds([&] { reader(path); }); };
        });
        if (read != readWithOurs)
            add({"PNG " + kind + ": speed over " + name, prefix + name, prefix + "ours", 0, 1.3});
    }
}

/// 1000 frames of 640x480, each with holes through which those before it show.
std::string longGif() {
    std::string path = scratch("long.gif");
    if (QFile::exists(path.c_str()))
        return path;
    const io::Owned<ColorMapObject, GifFreeMapObject> colors(GifMakeMapObject(16, nullptr));
    GifFileType* gif = EGifOpenFileName(path.c_str(), false, nullptr);
    require(gif && EGifPutScreenDesc(gif, 640, 480, 4, 0, colors.get()), "giflib");
    std::vector<GifPixelType> indices(std::size_t{640} * 480);
    for (int frame = 0; frame < 1000; ++frame) {
        for (int i = 0; i < std::ssize(indices); ++i)
            indices[i] = ((i % 640 + frame) / 9 + i / 640 / 7) % 16;
        constexpr GifByteType firstColorIsClear[]{1, 0, 0, 0};
        require(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, 4, firstColorIsClear) &&
                    EGifPutImageDesc(gif, 0, 0, 640, 480, false, nullptr) &&
                    EGifPutLine(gif, indices.data(), int(indices.size())),
                "giflib");
    }
    EGifCloseFile(gif, nullptr);
    return path;
}

Trial steppingThroughGif(int direction) {
    const auto reader = std::make_shared<io::ImageReader>(longGif());
    reader->info();
    reader->read({900});
    return [=, frame = std::make_shared<int>(900)] {
        return wallMilliseconds([&] {
                   for (int i = 0; i < 32; ++i)
                       reader->read({* frame += direction});
               }) /
               32;
    };
}

} // namespace

void addDecodeBenchmarks() {
    addPngBenchmarks(false);
    addPngBenchmarks(true);
    for (const int frame : {1, 900})
        add("decode/GIF/opening frame " + std::to_string(frame), 3, [frame]() -> Trial {
            return
                [frame, path = longGif()] { return wallMilliseconds([&] { io::readImage(path, {frame}); }); };
        });
    add("decode/GIF/a step on from frame 900", 3, [] { return steppingThroughGif(1); });
    add("decode/GIF/a step back from frame 900", 3, [] { return steppingThroughGif(-1); });
}

} // namespace bench
