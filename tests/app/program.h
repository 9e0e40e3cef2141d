#pragma once

#include "app/files.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

/// The built program, run in a folder of test files.
struct Run {
    Run(const Files& files, const QStringList& arguments, const QByteArray& input = {},
        const std::function<void()>& inChild = {}, const QString& executable = program()) {
        QProcess process;
        process.setChildProcessModifier(inChild);
        process.setWorkingDirectory(files.path());
        process.start(executable, arguments);
        process.write(input);
        process.closeWriteChannel();
        status = process.waitForFinished(120000) && process.exitStatus() == QProcess::NormalExit
                     ? process.exitCode()
                     : -1;
        output = process.readAllStandardOutput();
        errors = process.readAllStandardError();
    }
    /// Words are split at spaces.
    Run(const Files& files, const char* line) : Run(files, QProcess::splitCommand(QString::fromUtf8(line))) {}

    /// A line for bash, in which `tv` is the program.
    static Run inShell(const Files& files, const QString& line) {
        return {files, {"-c", R"(tv() { "$0" "$@"; }; )" + line, program()}, {}, {}, "bash"};
    }

    /// A sanitizer's shadow memory does not fit under a cap, so there it runs without one.
    static Run underMemoryCap(const Files& files, const QString& arguments) {
#ifdef __SANITIZE_ADDRESS__
        return inShell(files, "tv " + arguments);
#else
        return inShell(files, "ulimit -v 2000000; tv " + arguments);
#endif
    }

    static QString program() {
        return QCoreApplication::applicationDirPath() + "/texelview";
    }
    QJsonObject json() const {
        return QJsonDocument::fromJson(output.toUtf8()).object();
    }
    /// "0" when it went well and said nothing on stderr.
    QString outcome() const {
        return (QString::number(status) + ' ' + errors).trimmed();
    }
    bool refused(const QString& cause) const {
        return status == 2 && errors.count('\n') == 1 && errors.contains(cause);
    }

    int status;
    QString output;
    QString errors;
};
