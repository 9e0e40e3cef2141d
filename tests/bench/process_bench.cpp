// Whole processes, from file to file, against libvips.
#include "bench/programs.h"
#include "io/image_file.h"
#include "support/test_images.h"

#include <texel/error.h>
#include <texel/memory.h>

#include <QDir>

#include <texel/parallel.h>

namespace bench {

using namespace texel;
namespace io = texelview::io;

namespace {

QString inputFile(const QString& extension, Size size = size8k) {
    QString path = scratch(QString("in%1.%2").arg(size.width).arg(extension));
    if (!QFile::exists(path))
        io::writeImage(path, image(size, Depth::U8, extension != "jpg"));
    return path;
}

/// Our own JPEGs have restart markers, at which several threads can decode. libvips writes none.
QString jpegWithoutRestarts() {
    QString path = scratch("plain.jpg");
    if (!QFile::exists(path))
        command("vips", {"copy", inputFile("jpg"), path + "[Q=90]"}, false)();
    return path;
}

QString folderOfJpegs(int count) {
    QString folder = scratch(QString("batch%1").arg(count));
    if (QDir().mkdir(folder))
        for (int i = 0; i < count; ++i)
            QFile::link(inputFile("jpg", {4000, 3000}), QString("%1/%2.jpg").arg(folder).arg(i));
    return folder;
}

QString folderOfLinks(const QString& extension, int count) {
    QString folder = scratch(extension + QString::number(count));
    if (QDir().mkdir(folder))
        for (int i = 0; i < count; ++i)
            QFile::link(inputFile(extension, size1080p),
                        QString("%1/%2.%3").arg(folder).arg(i).arg(extension));
    return folder;
}

/// On each back end, and with the ratio that `auto` must keep.
void addOnEachBackend(const std::string& name, int repetitions,
                      const std::function<QStringList()>& arguments) {
    for (const char* backend : {"cpu", "cuda", "auto"})
        if (Engine::cudaMayWork() || backend == std::string("cpu"))
            add(name + '/' + backend, repetitions,
                [=] { return command("texelview", arguments() << "--backend" << backend, false); });
    for (const char* backend : {"cpu", "cuda"})
        add({name + ": time with auto over that with " + backend, name + "/auto", name + '/' + backend, 1.1});
}

void addFloor(const std::string& name, int count, const std::function<std::function<void(int)>()>& prepare) {
    add(name + "/floor", 2, [=]() -> Trial {
        return [=, work = prepare()] {
            return wallMilliseconds([&] { parallelFor(count, [&](int i, int) { work(i); }); });
        };
    });
    add({name + ": time on CUDA over the floor", name + "/cuda", name + "/floor"});
}

/// What users wait for, beside only reading and writing the same files on all cores.
void addJobs() {
    addOnEachBackend("job/compare 300 pairs", 2, [] {
        return QStringList{"compare", folderOfLinks("png", 300), folderOfLinks("jpg", 300)};
    });
    addFloor("job/compare 300 pairs", 600, [] {
        return [files = QStringList{inputFile("png", size1080p), inputFile("jpg", size1080p)}](int i) {
            io::readImage(files[i % 2]);
        };
    });
    const auto shrink = [] {
        return QStringList{"process", folderOfJpegs(1000), "-o", scratch("out"), "--resize",
                           "1600x",   "--sharpen",         "1"};
    };
    addOnEachBackend("job/1000 JPEGs", 2, shrink);
    addOnEachBackend("job/1000 JPEGs, fast", 2, [=] { return shrink() << "--fast"; });
    addFloor("job/1000 JPEGs", 1000, [] {
        QDir().mkdir(scratch("out"));
        return
            [input = inputFile("jpg", {4000, 3000}), small = image({1600, 1200}, Depth::U8, false)](int i) {
                io::readImage(input);
                io::writeImage(scratch(QString("out/%1.jpg").arg(i)), small, {}, {.overwrite = true});
            };
    });
    addOnEachBackend("job/8K screenshot", 3, [] {
        return QStringList{inputFile("jpg"), "--screenshot", scratch("out/shot.png")};
    });
    addOnEachBackend("job/compare an 8K pair", 3, [] {
        return QStringList{"compare", inputFile("png"), inputFile("jpg")};
    });
    addOnEachBackend("job/compare a tiny pair", 3, [] {
        return QStringList{"compare", inputFile("png", {16, 16}), inputFile("jpg", {16, 16})};
    });
}

/// Against libvips's own commands.
void addAgainstVips(const std::string& what, const std::function<QStringList()>& ours, const QString& peer,
                    const std::function<QStringList()>& theirs, double target) {
    add("process/ours/" + what, 9, [=] {
        return command("texelview", QStringList{"process", "--backend", "cpu"} + ours());
    });
    if (!program(peer).isEmpty())
        add("process/vips/" + what, 9, [=] { return command(peer, theirs()); });
    add({what + ": speed over " + peer.toStdString() + "'s", "process/vips/" + what, "process/ours/" + what,
         0, target});
}

void addPair(const QString& extension, const QString& step, const QString& value) {
    const std::string what = (extension + ' ' + step + ' ' + value).toStdString();
    const QString output = scratch("out/result." + extension);
    add("process/ours/" + what, 3, [=] {
        return command("texelview", {"process", inputFile(extension), "-o", output, "--backend", "cpu",
                                     "--" + step, value});
    });
    if (program("texelview-vips-peer").isEmpty())
        return;
    add("process/vips/" + what, 3, [=] {
        return command("texelview-vips-peer",
                       {inputFile(extension), output + (extension == "jpg" ? "[Q=90]" : ""), step, value});
    });
    add({what + ": speed over libvips's", "process/vips/" + what, "process/ours/" + what, 0, 1.5});
}

} // namespace

void addProcessBenchmarks() {
    for (const char* extension : {"jpg", "png", "tif"}) {
        addPair(extension, "scale", "0.25");
        addPair(extension, "blur", "2");
    }
    addPair("jpg", "rotate", "30");
    // vipsthumbnail decodes a JPEG at a reduced size, and filters encoded values.
    const auto addThumbnail = [](const std::string& what, QString (*input)(), const QStringList& flags) {
        addAgainstVips(
            what,
            [=] {
                return QStringList{input(), "-o", scratch("out/small.jpg"), "--resize", "400x"} + flags;
            },
            "vipsthumbnail",
            [=] {
                return QStringList{input(), "-s", "400x", "-o", scratch("out/small.jpg[Q=90]")};
            },
            1);
    };
    const auto ownJpeg = [] { return inputFile("jpg"); };
    addThumbnail("thumbnail", ownJpeg, {});
    addThumbnail("thumbnail--fast", ownJpeg, {"--fast"});
    if (!program("vips").isEmpty())
        addThumbnail("thumbnail, no restart markers", jpegWithoutRestarts, {});
    addAgainstVips(
        "encoded blur 5",
        [] {
            return QStringList{inputFile("tif"), "-o", scratch("out/soft.tif"), "--light", "encoded",
                               "--blur",         "5"};
        },
        "vips",
        [] {
            return QStringList{"gaussblur", inputFile("tif"), scratch("out/soft.tif"), "5"};
        },
        1.8);
    addJobs();

    for (const char* backend : {"auto", "cpu"})
        add(std::string("process/small job/") + backend, 11, [=] {
            return command("texelview", {"process", inputFile("jpg", size1080p), "-o",
                                         scratch("out/small.jpg"), "--blur", "3", "--backend", backend});
        });
    add({"a small job: time with auto over that with cpu", "process/small job/auto",
         "process/small job/cpu"});

    const auto batch = [](int count, const char* backend) {
        return command("texelview", {"process", folderOfJpegs(count), "-o", scratch("out"), "--resize",
                                     "1600x", "--sharpen", "1", "--backend", backend});
    };
    add("batch/ours/200 files", 3, [=] { return batch(200, "auto"); });

    if (program("vipsthumbnail").isEmpty())
        return;
    // One process a core, each with a share of the files, is how libvips uses all cores best.
    add("batch/vips/200 files", 3, [] {
        const int cores = usableCores();
        return command(
            "sh",
            {"-c",
             R"(ls -d "$1"/* | VIPS_CONCURRENCY=1 xargs -d '\n' -P $3 -n $4 "$5" -s 1600x -o "$2/%s.jpg[Q=90]")",
             "sh", folderOfJpegs(200), scratch("out"), QString::number(cores),
             QString::number((200 + cores - 1) / cores), program("vipsthumbnail")});
    });
    add({"200 JPEGs: speed over vipsthumbnail's, which does not sharpen", "batch/vips/200 files",
         "batch/ours/200 files", 0, 1.5});
}

} // namespace bench
