#include "base/messages.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/pair_measurer.h"
#include "cli/terminal.h"
#include "io/files/atomic_file.h"
#include "io/files/folder.h"

namespace texelview::cli {
namespace {

std::vector<PairResult> pairFolders(const std::array<Path, 2>& folders, QStringList& remarks) {
    const std::array trees{io::treeOf(folders[0]), io::treeOf(folders[1])};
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
Path mapPathOf(const Arguments& arguments, const PairResult& pair, bool areFolders) {
    return areFolders && !arguments.map.isEmpty() ? arguments.map / pair.name.followedBy(".png")
                                                  : arguments.map;
}

void measureFolders(const Arguments& arguments, PairMeasurer& measurer, std::vector<PairResult>& pairs) {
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
    std::vector<PairResult> pairs =
        areFolders ? pairFolders({a, b}, remarks) : std::vector(1, PairResult{b.name(), a, b});
    Paths inputs = arguments.inputs + (saved ? saved->files() : Paths());
    Paths maps;
    for (const PairResult& pair : pairs) {
        inputs << pair.pathA << pair.pathB;
        maps << (pair.error.isEmpty() ? mapPathOf(arguments, pair, areFolders) : Path());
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
    if (areFolders)
        measureFolders(arguments, measurer, pairs);
    else
        measurer.measure(pairs[0], arguments.map);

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
        areFolders ? printFolders(pairs, arguments.metrics, remarks, arguments.json)
                   : printPair(pairs[0], arguments.json);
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
