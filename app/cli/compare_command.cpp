#include "base/messages.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "cli/results.h"
#include "cli/terminal.h"
#include "core/ranking/folder_pairs.h"
#include "core/saved/saved_comparison.h"
#include "io/files/atomic_file.h"
#include "io/folder.h"
#include "texel/parallel.h"

#include <ranges>

namespace texelview::cli {
namespace {

std::vector<ImageRequest> referenceFirst(const SavedComparison& saved) {
    std::vector<ImageRequest> images = saved.images;
    images.insert(images.begin(), saved.side(0));
    return images;
}

/// A and B; --data holds for them too.
std::vector<ImageRequest> sidesOf(const SavedComparison& saved, bool asData) {
    std::vector sides{saved.side(0), saved.side(1)};
    for (ImageRequest& side : sides)
        side.part.asData |= asData;
    return sides;
}

MeasureSettings settingsOf(const Arguments& arguments, const std::optional<SavedComparison>& saved) {
    return {arguments.settings,
            arguments.metrics,
            arguments.thresholds,
            arguments.pixelsPerDegree,
            arguments.mapKind.value_or(texel::MapKind::Absolute),
            arguments.mapGain.value_or(1),
            saved ? saved->view.region : std::nullopt,
            arguments.matchingOver(saved ? saved->view.matching : Matching{}),
            saved ? canvasOf(referenceFirst(*saved)) : std::nullopt};
}

using MapPaths = std::map<const PairResult*, Path>;

/// Of several candidates, each has a numbered folder, as their own names may be alike.
MapPaths mapPathsOf(const Arguments& arguments, const std::vector<Candidate>& candidates, bool areMany) {
    MapPaths paths;
    for (int i = 0; i < std::ssize(candidates) && !arguments.map.isEmpty(); ++i) {
        const Path folder = candidates.size() == 1 ? arguments.map : arguments.map / QString::number(i + 1);
        for (const PairResult& pair : candidates[i].pairs) {
            // A layer's name may hold anything.
            const QByteArray part =
                pair.partName.value_or("").isEmpty()
                    ? ""
                    : '.' + QString(*pair.partName).remove(',').toUtf8().toPercentEncoding(" ");
            if (pair.isPending())
                paths[&pair] = areMany ? folder / pair.name.followedBy(part.toStdString() + ".png") : folder;
        }
    }
    return paths;
}

void measureOne(const Arguments& arguments, PairMeasurer& measurer, PairResult& pair) {
    try {
        measurer.measure(pair, arguments.map);
    } catch (const std::exception&) {
        // A report still has both pictures to show, and a test case its error.
        if ((!pair.sizesDiffer || arguments.report.isEmpty()) && arguments.junit.isEmpty())
            throw;
        pair.error = messageOf(std::current_exception());
    }
}

void measureMany(const MeasureSettings& settings, const CommandEngine& engine,
                 std::vector<Candidate>& candidates, const MapPaths& maps, OpenSources open) {
    engine.require();
    std::map<std::pair<Path, int>, std::vector<PairResult*>> byReference;
    for (Candidate& candidate : candidates)
        for (PairResult& pair : candidate.pairs)
            byReference[{pair.sides[0].path, (pair.sides[0].part.frame - 1) / pair.framesPerRun}].push_back(
                &pair);
    std::vector<std::vector<PairResult*>> rows;
    std::ranges::move(byReference | std::views::values, std::back_inserter(rows));

    std::vector<PairMeasurer> team{{settings, engine, std::move(open)}};
    while (std::ssize(team) < texel::usableCores())
        team.emplace_back(settings, engine);
    std::mutex mutex;
    int done = 0;
    texel::parallelFor(int(rows.size()), [&](int row, int worker) {
        team[worker].measureRow(rows[row], [&](const PairResult& pair) {
            if (maps.empty())
                return Path();
            io::makeFolder(maps.at(&pair).folder());
            return maps.at(&pair);
        });
        const std::scoped_lock lock(mutex);
        showProgress({++done, int(rows.size())});
    });
    for (Candidate& candidate : candidates)
        sortWorstFirst(candidate.pairs);
}

int exitStatusOf(const std::vector<Candidate>& candidates) {
    QStringList errors;
    bool breaksThreshold = false;
    for (const Candidate& candidate : candidates) {
        for (const PairResult& pair : candidate.pairs) {
            if (!pair.measures)
                errors << pair.error;
            breaksThreshold |= !pair.brokenThresholds.isEmpty();
        }
    }
    if (!errors.isEmpty())
        refuse(errors.size() == 1
                   ? errors[0]
                   : QString("%1 (and %2 more)").arg(errors[0], QString::number(errors.size() - 1)));
    return breaksThreshold ? exitThresholdBroken : exitDone;
}

} // namespace

int runCompare(const Arguments& arguments) {
    const bool replays = arguments.inputs.size() == 1 && isComparisonFile(arguments.inputs[0]);
    if (arguments.inputs.size() < 2 && !replays)
        refuse("compare: takes two images or more, as many folders, or one saved comparison");
    const auto saved = replays ? std::optional(readComparison(arguments.inputs[0])) : std::nullopt;
    const MeasureSettings settings = settingsOf(arguments, saved);
    const Path reference = saved ? saved->side(0).path : arguments.inputs[0];

    QStringList remarks;
    OpenSources open;
    std::vector<Candidate> candidates =
        candidatesFor(saved ? sidesOf(*saved, arguments.settings.read.asData) : arguments.requests(),
                      {arguments.pairing, arguments.settings.allTypes, arguments.allParts}, open, remarks);
    const bool areMany = reference.isFolder() || arguments.allParts || candidates.size() > 1;
    const MapPaths maps = mapPathsOf(arguments, candidates, areMany);
    Paths inputs = arguments.inputs + (saved ? saved->files() : Paths());
    for (const Candidate& candidate : candidates)
        for (const PairResult& pair : candidate.pairs)
            inputs << pair.sides[0].path << pair.sides[1].path;
    const auto mapFiles = maps | std::views::values;
    checkOutputs(arguments, inputs, {mapFiles.begin(), mapFiles.end()});

    const auto unlessSkipped = [&](const Path& output, const std::function<void()>& work) {
        if (!output.isEmpty())
            settings.files.writeUnlessSkipped(output, work);
    };
    const bool overwrite = settings.files.write.overwrite;
    for (const Path& output : {arguments.report, arguments.csv, arguments.junit})
        unlessSkipped(output, [&] { io::checkFileWritable(output, overwrite); });

    PairResult& first = candidates[0].pairs[0];
    const CommandEngine engine =
        engineToMeasure(settings, first.sides[0], candidates.size() * candidates[0].pairs.size());
    PairMeasurer measurer(settings, engine);
    areMany ? measureMany(settings, engine, candidates, maps, std::move(open))
            : measureOne(arguments, measurer, first);

    // The figures come first, and no output's failure takes another with it.
    std::exception_ptr failure;
    const auto attempt = [&](const std::function<void()>& work) {
        try {
            work();
        } catch (const std::exception&) {
            failure = failure ? failure : std::current_exception();
        }
    };
    const auto save = [&](const Path& output, const std::function<QByteArray()>& contents) {
        attempt([&] { unlessSkipped(output, [&] { io::writeFile(output, contents(), overwrite); }); });
    };
    save(arguments.csv, [&] { return toCsv(candidates, settings.metrics); });
    save(arguments.junit, [&] { return toJunit(candidates); });
    attempt([&] {
        if (areMany)
            printMany(candidates, settings.metrics, remarks, arguments.json);
        else if (first.measures)
            printPair(first, arguments.json);
    });
    save(arguments.report, [&] { return toHtml({reference, candidates, settings, remarks, measurer}); });
    if (failure)
        std::rethrow_exception(failure);
    return exitStatusOf(candidates);
}

} // namespace texelview::cli
