#pragma once

#include "bench/suite.h"

#include <texel/error.h>

#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

// Timing whole programs.
namespace bench {

inline QString scratch(const QString& name) {
    static const QTemporaryDir folder;
    return folder.filePath(name);
}

/// Beside the benchmark, or on the path; empty if it is neither.
inline QString program(const QString& name) {
    const QString beside = QString::fromStdString(
        std::filesystem::read_symlink("/proc/self/exe").replace_filename(name.toStdString()));
    return QFile::exists(beside) ? beside : QStandardPaths::findExecutable(name);
}

/// Each run starts with an empty output folder. The first prints its peak memory, where GNU time is there to
/// tell.
inline Trial command(const QString& name, const QStringList& arguments, bool printsMemory = true) {
    const auto once = [](const QString& executable, const QStringList& words) {
        QDir(scratch("out")).removeRecursively();
        QDir().mkdir(scratch("out"));
        return wallMilliseconds([&] {
            QProcess process;
            process.setStandardOutputFile(QProcess::nullDevice());
            process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
            process.start(executable, words);
            if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit ||
                process.exitCode() != 0)
                throw texel::Error(executable.toStdString() + " failed");
        });
    };
    if (const QString time = program("time"); printsMemory && !time.isEmpty())
        once(time, QStringList{"-f", "  peak memory %M KB", program(name)} + arguments);
    return [=] { return once(program(name), arguments); };
}

} // namespace bench
