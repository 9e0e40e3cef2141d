// Whether cost follows the work: files of many parts, at one size and at ten times it.
#include "bench/programs.h"
#include "io/layered_exr.h"
#include "io/many_parts.h"

namespace bench {

using namespace texelview::io::test;

namespace {

/// `write` makes a file of so many parts at that path, and changes the last part by the offset.
void addCompareAll(const QString& parts, const QString& extension, const std::vector<int>& counts,
                   const std::function<void(const QString& path, int count, int offset)>& write) {
    const auto nameOf = [&](int count) { return QString("parts/%1 %2").arg(count).arg(parts).toStdString(); };
    for (const int count : counts) {
        add(nameOf(count), 3, [=] {
            const QStringList pair{scratch("a." + extension), scratch("b." + extension)};
            write(pair[0], count, 0);
            write(pair[1], count, 1);
            return command("texelview", QStringList{"compare", "--all", "--backend", "cpu"} + pair);
        });
        add({"ten times the " + parts.toStdString() + ", from " + std::to_string(count), nameOf(10 * count),
             nameOf(count)});
    }
}

void writeLayers(const QString& path, int count, int offset) {
    QStringList channels;
    for (int layer = 1; layer <= count; ++layer)
        for (const char* color : {"R", "G", "B"})
            channels << QString("layer%1.%2").arg(layer).arg(color);
    const auto sample = [&](const QString& channel, int x, int y) {
        return float(sampleOfPart(int(qHash(channel) % 80), channel == channels.last() ? offset : 0, x, y)) /
               255;
    };
    writeLayeredExr(path, channels, sample, 256, 256);
}

QString tiledFile(int side) {
    const QString path = scratch(QString("tiled%1.tif").arg(side));
    return QFile::exists(path) ? path : writeTiffOf(path, {.side = side, .bands = 3, .tile = 256});
}

} // namespace

void addPartsBenchmarks() {
    addCompareAll("TIFF pages", "tif", {100, 1000, 10000}, [](const QString& path, int count, int offset) {
        writeTiffOf(path, {.pages = count}, offset);
    });
    addCompareAll("bands", "tif", {24, 240, 2400}, [](const QString& path, int count, int offset) {
        writeTiffOf(path, {.side = 256, .bands = count}, offset);
    });
    addCompareAll("OpenEXR layers", "exr", {20, 60, 200, 600}, writeLayers);
    if (QFile::exists(QFileInfo(program("texelview")).path() + "/../lib/texelview/texelview-oiio"))
        addCompareAll("DICOM frames", "dcm", {5, 50}, [](const QString& path, int count, int offset) {
            if (QFile file(path); file.open(QIODevice::WriteOnly))
                file.write(dicomFile(count, offset));
        });
    // The second is the largest that an image may be.
    for (const int side : {16384, 32768}) {
        const std::string name = "parts/tiled " + std::to_string(side);
        add(name + "/info", 3, [=] { return command("texelview", {"info", tiledFile(side)}); });
        add(name + "/crop", 3, [=] {
            return command("texelview", {"process", tiledFile(side), "-o", scratch("out/a.png"), "--crop",
                                         "256x256+9000+9000"});
        });
    }
}

} // namespace bench
