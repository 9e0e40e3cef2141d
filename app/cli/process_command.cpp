#include "base/messages.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "core/batch/export.h"
#include "core/stacks/projection.h"
#include "io/files/atomic_file.h"
#include "io/folder.h"

#include <QDir>
#include <QFile>
#include <QTextStream>
#include <QUuid>
#include <texel/parallel.h>

namespace texelview::cli {
namespace {

/// One name a line; or, as `find -print0` writes them, one for each NUL.
Paths namesOnStdin() {
    QFile input;
    QByteArray all = input.open(stdin, QIODevice::ReadOnly) ? input.readAll() : QByteArray();
    // A byte-order mark says that it is text. Without one, the names are bytes.
    if (QStringConverter::encodingForData(all))
        all = QTextStream(all).readAll().toUtf8();
    const bool hasLines = !all.contains('\0');
    Paths names;
    for (const QByteArray& entry : hasLines ? all.replace('\r', '\n').split('\n') : all.split('\0')) {
        const Path literal = entry.toStdString();
        // Spaces around a name count only if a file has them.
        if (const Path name = hasLines && !literal.exists() ? entry.trimmed().toStdString() : literal;
            !name.isEmpty())
            names << name;
    }
    return names;
}

/// A folder that is named like a file is seldom what was meant.
void checkFolderName(const Path& output) {
    static const QStringList videos =
        io::videoExtensions() + QStringList{"mpg", "mpeg", "wmv", "flv", "ogv", "mxf", "3gp"};
    static const QStringList others{"pdf", "apng", "npz", "zip"};
    const QString suffix = output.extension();
    if (output.isFolder())
        return;
    if (videos.contains(suffix))
        refuse(output.shown() + ": video is not written; for a folder of images, end the name with /");
    if ((io::readableExtensions() + others).contains(suffix))
        refuse(output.shown() +
               ": the outputs go into a folder, a file each; for a folder of this name, end it with /");
}

/// Where every output has one format.
void checkFormatTakesOptions(const Arguments& arguments, const QString& extension) {
    const io::OutputFormat* format = io::outputFormatFor(extension);
    if (format && !format->canBeLossy && arguments.settings.write.quality.value_or(100) < 100)
        refuse(QString("--quality: %1 is always lossless").arg(format->title));
    if (format && arguments.background && io::holdsAlpha("image." + extension))
        refuse(
            QString("--background: %1 keeps transparency, so nothing is laid behind it").arg(format->title));
}

QString shortSpelling(const QString& extension) {
    return extension == "jpeg" ? "jpg" : extension == "tiff" ? "tif" : extension;
}

struct Batch {
    std::vector<Conversion> conversions;
    /// Empty when the output is one file.
    Path folder;
};

Batch batchOf(const Arguments& arguments, QStringList& remarks) {
    const Paths named = arguments.inputs + (arguments.inputsFromStdin ? namesOnStdin() : Paths{});
    if (named.isEmpty())
        refuse("process: no input was given");
    if (arguments.output.isEmpty())
        refuse("process: -o OUT is missing");

    const Path& output = arguments.output;
    const QString suffix = output.extension();
    const bool formatIsNotTheName =
        !arguments.format.isEmpty() && !(io::usualExtensions() + io::writableExtensions()).contains(suffix);
    // A DICOM series is one stack, unless each of its files is to have an output.
    const bool isToOneFile = named.size() == 1 && !output.isFolder() && !output.bytes().ends_with('/') &&
                             io::outputFormatFor(suffix);
    const auto isStack = [&](const Path& path) {
        return (isToOneFile || projects(arguments.settings.recipe)) && io::isSeriesFolder(path);
    };
    const bool areStacks = std::ranges::all_of(named, isStack);
    const auto givesFrames = [&](const Path& input) {
        return !arguments.settings.choosesFrame && !projects(arguments.settings.recipe) &&
               io::isVideo(input, arguments.settings.read);
    };
    const bool needsFolder = givesFrames(named[0]) && !(isToOneFile && io::partsHeld(suffix, {}).frames);
    if (needsFolder && isToOneFile)
        refuse(output.shown() +
               ": a video gives a file for each frame; name a folder, or choose one with --frame");
    const bool toFolder = arguments.allParts || needsFolder || named.size() > 1 ||
                          arguments.inputsFromStdin || (named[0].isFolder() && !(areStacks && isToOneFile)) ||
                          output.isFolder() || output.bytes().ends_with('/') || formatIsNotTheName;
    if (!toFolder && io::videoExtensions().contains(suffix))
        checkFolderName(output);
    checkFormatTakesOptions(arguments, toFolder ? arguments.format : suffix);
    if (toFolder) {
        checkFolderName(output);
        Paths inputs =
            areStacks ? named : io::expandFolders(named, arguments.settings.allTypes, &remarks, output);
        for (Path& input : inputs)
            input = input.withoutLastSlash();
        Batch batch{conversionsInto(output, inputs, arguments.format, arguments.allParts || areStacks),
                    output};
        texel::parallelFor(int(batch.conversions.size()), [&](int i, int) {
            if (arguments.allParts || givesFrames(batch.conversions[i].input))
                batch.conversions[i] = splitIntoParts(batch.conversions[i], arguments.settings);
        });
        return batch;
    }
    if (!arguments.format.isEmpty() && shortSpelling(suffix) != shortSpelling(arguments.format))
        refuse(QString("--format: %1 contradicts the name %2").arg(arguments.format, output.shown()));
    return {{{named[0], output}}};
}

bool writesAmongItsInputs(const std::vector<Conversion>& conversions) {
    return std::ranges::any_of(conversions, [](const Conversion& each) {
        return isSameFile(each.input, each.output) || isSameFile(each.input.folder(), each.output.folder());
    });
}

/// Lists the inputs that are left in a file, and says how to use it.
QString howToGoOn(const std::vector<Conversion>& left) {
    const bool namesFitLines = std::ranges::none_of(left, [](const Conversion& each) {
        return each.input.bytes().find_first_of("\r\n") != std::string::npos;
    });
    QByteArray names;
    for (const Conversion& each : left)
        names += QByteArray::fromStdString(each.input.bytes()) + (namesFitLines ? '\n' : '\0');
    const Path list =
        QDir::tempPath() + "/texelview-left-" + QUuid::createUuid().toString(QUuid::Id128).left(8) + ".txt";
    try {
        io::writeFile(list, names, false);
        return QString("to go on with the other %1, give - < %2 in place of the inputs")
            .arg(left.size())
            .arg(list.shown());
    } catch (const std::exception&) {
        for (const Conversion& each : left)
            print(printable(each.input.shown()) + ": not done\n");
        return "to go on, give only the inputs that are listed as not done";
    }
}

} // namespace

int runProcess(const Arguments& arguments) {
    const bool onlySavesRecipe =
        !arguments.saveRecipe.isEmpty() && arguments.output.isEmpty() && arguments.inputs.isEmpty();
    QStringList remarks;
    const auto [conversions, folder] = onlySavesRecipe ? Batch{} : batchOf(arguments, remarks);
    checkOutputs(arguments, {}, {}, conversions);
    if (!folder.isEmpty())
        io::makeFolder(folder);
    const BatchOutcome outcome = runBatch(conversions, arguments.settings, stopOnInterrupt(), showProgress);
    for (const QString& failure : outcome.failures)
        complain(failure);
    for (const QString& remark : remarks + outcome.remarks)
        print(printable(remark) + '\n');
    for (const QString& remark : remarksOf({.withheld = outcome.withheld}))
        print(remark + (arguments.settings.write.metadata ? "\n" : " --keep-metadata keeps it.\n"));
    if (outcome.notDone.empty()) {
        saveRecipe(arguments);
        return exitDone;
    }

    // Whether an output exists tells whether it is done only if none was there before.
    const bool outputsTell =
        !writesAmongItsInputs(conversions) &&
        std::ranges::none_of(outcome.notDone, [](const Conversion& each) { return each.output.exists(); });
    const QString done =
        QString("%1 of %2 files").arg(outcome.written + outcome.skipped).arg(conversions.size());
    if (std::ssize(outcome.notDone) > outcome.failures.size())
        refuse("interrupted after " + done + "; " +
               (outputsTell ? "--skip-existing resumes" : howToGoOn(outcome.notDone)));
    if (outcome.written > 0 && arguments.settings.write.overwrite && writesAmongItsInputs(conversions))
        print(done + " are done, and the same command would process them again; " +
              howToGoOn(outcome.notDone) + '\n');
    return exitError;
}

} // namespace texelview::cli
