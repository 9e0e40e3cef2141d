#include "base/messages.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/pair_measurer.h"
#include "cli/terminal.h"
#include "io/files/atomic_file.h"
#include "io/files/folder.h"

namespace texelview::cli {
namespace {

std::vector<PairResult> pairFolders(const std::array<Path, 2>& folders, bool allTypes, QStringList& remarks) {
    std::array trees{io::treeOf(folders[0]), io::treeOf(folders[1])};
    if (!allTypes && std::ranges::all_of(trees, [](const io::FolderTree& tree) {
            return tree.images.isEmpty() || io::hasUsualType(tree.images);
        }))
        for (const int side : {0, 1})
            remarks << io::keepUsualTypes(trees[side].images, folders[side]);
    std::vector<PairResult> pairs;
    for (const int side : {0, 1}) {
        for (const auto& [name, why] : trees[side].unreadable)
            pairs.push_back({name, folders[0] / name, folders[1] / name, {}, why});
        for (const Path& link : trees[side].linksNotFollowed)
            remarks << QString("The link %1 leads back, and was not followed.")
                           .arg((folders[side] / link).shown());
    }
    for (const auto& [a, b] : io::pairByName(trees[0].images, trees[1].images)) {
        if (!a.isEmpty() && !b.isEmpty()) {
            pairs.push_back({a, folders[0] / a, folders[1] / b});
            continue;
        }
        const int lacking = a.isEmpty() ? 0 : 1;
        const Path name = a.isEmpty() ? b : a;
        const bool isUnseen = std::ranges::any_of(trees[lacking].unreadable, [&](const auto& folder) {
            return name.bytes().starts_with(folder.first.bytes() + '/');
        });
        if (!isUnseen)
            pairs.push_back({name,
                             a.isEmpty() ? a : folders[0] / a,
                             b.isEmpty() ? b : folders[1] / b,
                             {},
                             (folders[lacking] / name).shown() + " is missing"});
    }
    if (pairs.empty())
        refuse(QString("%1 and %2 hold no images").arg(folders[0].shown(), folders[1].shown()));
    return pairs;
}

/// Empty without --map.
Path mapPathOf(const Arguments& arguments, const PairResult& pair, bool areMany) {
    if (!areMany || arguments.map.isEmpty())
        return arguments.map;
    // A layer's name may hold anything.
    const QByteArray part = pair.part && !pair.part->name.isEmpty()
                                ? '.' + QString(pair.part->name).remove(',').toUtf8().toPercentEncoding(" ")
                                : "";
    return arguments.map / pair.name.followedBy(part.toStdString() + ".png");
}

std::vector<PairResult> withAllParts(const std::vector<PairResult>& pairs, PairReader reader) {
    std::vector<PairResult> parts;
    for (const PairResult& pair : pairs) {
        try {
            std::ranges::move(pair.error.isEmpty() ? reader.partsOf(pair) : std::vector{pair},
                              std::back_inserter(parts));
        } catch (const std::exception&) {
            parts.emplace_back(pair).error = messageOf(std::current_exception());
        }
    }
    return parts;
}

void measureOne(const Arguments& arguments, PairMeasurer& measurer, PairResult& pair) {
    try {
        measurer.measure(pair, arguments.map);
    } catch (const std::exception&) {
        // A report still has both pictures to show.
        if (!pair.sizesDiffer || arguments.report.isEmpty())
            throw;
        pair.error = messageOf(std::current_exception());
    }
}

void measureMany(const Arguments& arguments, PairMeasurer& measurer, std::vector<PairResult>& pairs) {
    measurer.requireBackend();
    int done = 0;
    for (PairResult& pair : pairs) {
        try {
            const Path map = mapPathOf(arguments, pair, true);
            if (!map.isEmpty())
                io::makeFolder(map.folder());
            if (pair.error.isEmpty())
                measurer.measure(pair, map);
        } catch (const std::exception&) {
            pair.error = messageOf(std::current_exception());
        }
        showProgress({++done, int(pairs.size())});
    }
    sortWorstFirst(pairs);
}

} // namespace

int runCompare(const Arguments& arguments) {
    const ProcessSettings& settings = arguments.settings;
    const bool replays = arguments.inputs.size() == 1 && isComparisonFile(arguments.inputs[0]);
    if (arguments.inputs.size() != 2 && !replays)
        refuse("compare: takes two images, two folders or one saved comparison");
    const auto saved = replays ? std::optional(readComparison(arguments.inputs[0])) : std::nullopt;
    const Path a = saved ? saved->side(0).path : arguments.inputs[0];
    const Path b = saved ? saved->side(1).path : arguments.inputs[1];
    const bool areFolders = a.isFolder() || b.isFolder();
    for (const Path& input : {a, b})
        if (areFolders && !input.isFolder())
            refuse(input.shown() + ": is not a folder, as the other input is");

    QStringList remarks;
    std::vector<PairResult> pairs = areFolders ? pairFolders({a, b}, settings.allTypes, remarks)
                                               : std::vector(1, PairResult{b.name(), a, b});
    if (arguments.allParts)
        pairs = withAllParts(pairs, {settings.read, saved});
    const bool areMany = areFolders || arguments.allParts;
    Paths inputs = arguments.inputs + (saved ? saved->files() : Paths());
    Paths maps;
    for (const PairResult& pair : pairs) {
        inputs << pair.pathA << pair.pathB;
        maps << (pair.error.isEmpty() ? mapPathOf(arguments, pair, areMany) : Path());
    }
    checkOutputs(arguments, inputs, maps);
    const auto unlessSkipped = [&](const Path& output, const std::function<void()>& work) {
        if (!output.isEmpty())
            settings.writeUnlessSkipped(output, work);
    };
    const bool overwrite = settings.write.overwrite;
    for (const Path& output : {arguments.report, arguments.csv})
        unlessSkipped(output, [&] { io::checkFileWritable(output, overwrite); });

    PairMeasurer measurer(arguments, pairs, saved);
    areMany ? measureMany(arguments, measurer, pairs) : measureOne(arguments, measurer, pairs[0]);

    // The figures come first, and no output's failure takes another with it.
    std::exception_ptr failure;
    const auto attempt = [&](const std::function<void()>& work) {
        try {
            work();
        } catch (const std::exception&) {
            failure = failure ? failure : std::current_exception();
        }
    };
    const Report report{a,
                        b,
                        pairs,
                        arguments.metrics,
                        remarks,
                        measurer.mapKind(),
                        measurer.mapGain(),
                        [&](const PairResult& pair) { return measurer.picturesOf(pair); }};
    attempt([&] {
        unlessSkipped(arguments.csv,
                      [&] { io::writeFile(arguments.csv, toCsv(pairs, arguments.metrics), overwrite); });
    });
    attempt([&] {
        if (areMany)
            printFolders(pairs, arguments.metrics, remarks, arguments.json);
        else if (pairs[0].measures)
            printPair(pairs[0], arguments.json);
    });
    attempt([&] {
        unlessSkipped(arguments.report, [&] { io::writeFile(arguments.report, toHtml(report), overwrite); });
    });
    if (failure)
        std::rethrow_exception(failure);

    const auto failed = std::ranges::count_if(pairs, [](const PairResult& pair) { return !pair.measures; });
    if (failed > 0)
        refuse(failed == 1 ? pairs[0].error
                           : QString("%1 (and %2 more)").arg(pairs[0].error, QString::number(failed - 1)));
    return pairs[0].brokenThresholds.isEmpty() ? exitDone : exitThresholdBroken;
}

} // namespace texelview::cli
