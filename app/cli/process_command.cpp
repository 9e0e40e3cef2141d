#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/terminal.h"
#include "io/folder.h"
#include "io/messages.h"

#include <QFileInfo>
#include <QTextStream>

namespace texelview::cli {
namespace {

/// One name a line; or, as `find -print0` writes them, one for each NUL.
QStringList namesOnStdin() {
    const QString all = QTextStream(stdin).readAll();
    if (all.contains(QChar(0)))
        return all.split(QChar(0), Qt::SkipEmptyParts);
    return QString(all).replace("\r\n", "\n").split('\n', Qt::SkipEmptyParts);
}

QString shortSpelling(const QString& extension) {
    return extension == "jpeg" ? "jpg" : extension == "tiff" ? "tif" : extension;
}

std::vector<Conversion> conversionsOf(const Arguments& arguments) {
    const QStringList named = arguments.inputs + (arguments.inputsFromStdin ? namesOnStdin() : QStringList{});
    if (named.isEmpty())
        io::refuse("process: no input was given");
    if (arguments.output.isEmpty())
        io::refuse("process: -o OUT is missing");

    const QString& output = arguments.output;
    const QString suffix = QFileInfo(output).suffix().toLower();
    const bool formatIsNotTheName = !arguments.format.isEmpty() && !io::readableExtensions().contains(suffix);
    const bool toFolder = named.size() > 1 || arguments.inputsFromStdin || QFileInfo(named[0]).isDir() ||
                          QFileInfo(output).isDir() || output.endsWith('/') || formatIsNotTheName;
    if (!toFolder) {
        if (!arguments.format.isEmpty() && shortSpelling(suffix) != shortSpelling(arguments.format))
            io::refuse(QString("--format: %1 contradicts the name %2").arg(arguments.format, output));
        return {{named[0], output}};
    }
    auto conversions = conversionsInto(output, io::expandFolders(named), arguments.format);
    io::makeFolder(output);
    return conversions;
}

} // namespace

int runProcess(const Arguments& arguments) {
    if (!arguments.saveRecipe.isEmpty() && arguments.output.isEmpty() && arguments.inputs.isEmpty()) {
        saveRecipe(arguments);
        return exitDone;
    }
    const std::vector<Conversion> conversions = conversionsOf(arguments);
    const std::stop_token stop = stopOnInterrupt();
    const BatchOutcome outcome = runBatch(conversions, arguments.settings, stop, showProgress);
    for (const QString& failure : outcome.failures)
        complain(failure);
    for (const QString& remark : outcome.remarks)
        print(printable(remark) + '\n');
    if (outcome.written + outcome.skipped + outcome.failures.size() < std::ssize(conversions))
        io::refuse(QString("interrupted after %1 of %2 files; --skip-existing resumes")
                       .arg(outcome.written + outcome.skipped)
                       .arg(conversions.size()));
    if (!outcome.failures.isEmpty())
        return exitError;
    saveRecipe(arguments);
    return exitDone;
}

} // namespace texelview::cli
