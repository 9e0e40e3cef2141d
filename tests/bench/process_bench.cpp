// Whole processes, from file to file, against libvips.
#include "bench/suite.h"
#include "io/image_file.h"
#include "support/test_images.h"

#include <texel/error.h>
#include <texel/memory.h>

#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <filesystem>

namespace bench {

using namespace texel;
namespace io = texelview::io;

namespace {

QString scratch(const QString& name) {
    static const QTemporaryDir folder;
    return folder.filePath(name);
}

/// Beside the benchmark, or on the path; empty if it is neither.
QString program(const QString& name) {
    const QString beside = QString::fromStdString(
        std::filesystem::read_symlink("/proc/self/exe").replace_filename(name.toStdString()));
    return QFile::exists(beside) ? beside : QStandardPaths::findExecutable(name);
}

QString inputFile(const QString& extension, Size size = size8k) {
    QString path = scratch(QString("in%1.%2").arg(size.width).arg(extension));
    if (!QFile::exists(path))
        io::writeImage(path, image(size, Depth::U8, extension != "jpg"));
    return path;
}

QString folderOfJpegs(int count) {
    QString folder = scratch(QString("batch%1").arg(count));
    if (QDir().mkdir(folder))
        for (int i = 0; i < count; ++i)
            QFile::link(inputFile("jpg", {4000, 3000}), QString("%1/%2.jpg").arg(folder).arg(i));
    return folder;
}

/// Each run starts with an empty output folder. The first prints its peak memory, where GNU time is there to
/// tell.
Trial command(const QString& name, const QStringList& arguments) {
    const auto once = [](const QString& executable, const QStringList& words) {
        QDir(scratch("out")).removeRecursively();
        QDir().mkdir(scratch("out"));
        return wallMilliseconds([&] {
            if (QProcess::execute(executable, words) != 0)
                throw Error(executable.toStdString() + " failed");
        });
    };
    if (const QString time = program("time"); !time.isEmpty())
        once(time, QStringList{"-f", "  peak memory %M KB", program(name)} + arguments);
    return [=] { return once(program(name), arguments); };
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
    // What a user of libvips calls for a small copy. It decodes a JPEG at a reduced size, and filters encoded
    // values.
    if (!program("vipsthumbnail").isEmpty()) {
        add("process/vips/thumbnail", 3, [] {
            return command("vipsthumbnail",
                           {inputFile("jpg"), "-s", "1920x", "-o", scratch("out/result.jpg[Q=90]")});
        });
        add({"jpg scale 0.25: speed over vipsthumbnail's", "process/vips/thumbnail",
             "process/ours/jpg scale 0.25"});
    }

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
    add("batch/long/2000 files", 2, [=] { return batch(2000, "auto"); });
    add("batch/cpu/200 files", 3, [=] { return batch(200, "cpu"); });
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
