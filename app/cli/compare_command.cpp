#include "base/messages.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "cli/results.h"
#include "cli/terminal.h"
#include "core/films/aligner.h"
#include "core/films/head_start.h"
#include "core/ranking/film_pairs.h"
#include "core/ranking/folder_pairs.h"
#include "core/ranking/measure_all.h"
#include "core/ranking/results_json.h"
#include "core/saved/saved_comparison.h"
#include "core/sources/file_source.h"
#include "core/sources/numbered_files.h"
#include "core/stacks/projection.h"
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

/// A folder of one DICOM series, or a file that could be its counterpart.
bool isWholeStack(const ImageRequest& side) {
    try {
        return side.path.isFolder()
                   ? io::isSeriesFolder(side.path)
                   : projects(side.recipe) || io::readInfo(side.path, side.part.reading()).frameCount > 1;
    } catch (const texel::Error&) {
        // Reported in its turn.
        return false;
    }
}

/// It can then be set against any of the video's frames.
bool isStillBesideVideo(const ImageRequest& side, const Paths& inputs) {
    const io::ReadOptions first = side.part.at(1, {}).reading();
    return !side.path.isFolder() &&
           std::ranges::any_of(inputs, [&](const Path& each) { return io::isVideo(each, first); }) &&
           io::readInfo(side.path, first).frameCount == 1;
}

/// The options hold for a saved comparison's A and B too.
std::vector<ImageRequest> sidesOf(const Arguments& arguments, const std::optional<SavedComparison>& saved) {
    const ProcessSettings& given = arguments.settings;
    std::vector sides = saved ? std::vector{saved->side(0), saved->side(1)} : arguments.requests();
    for (ImageRequest& side : sides) {
        if (given.read.takenAs != io::TakenAs::ByFile)
            side.part.takenAs = given.read.takenAs;
        if (!given.read.axes.isEmpty())
            side.part.axes = given.read.axes;
        arguments.addStepsTo(side.recipe);
        if (!saved && side.part.frame > 1 && isStillBesideVideo(side, arguments.inputs))
            side.part.frame = 1;
    }
    const bool areStacks = (saved || arguments.pairing == Pairing::Name) &&
                           std::ranges::any_of(sides, &ImageRequest::isFolderOfImages) &&
                           std::ranges::all_of(sides, isWholeStack);
    for (ImageRequest& side : sides) {
        // A saved comparison names a frame of the stack, and not of what is left of it.
        if (!saved)
            std::tie(side.folding, side.recipe) = splitAtProjection(side.recipe);
        if (side.path.isFolder() &&
            (areStacks ||
             meetsVideo(side.path, saved ? saved->files() : arguments.inputs, side.part.reading()))) {
            side.path = side.path.withoutLastSlash();
            side.source = projectedSource(side.open(), side.folding);
        }
    }
    return sides;
}

MeasureSettings settingsOf(const Arguments& arguments, const std::optional<SavedComparison>& saved) {
    Matching matching = arguments.matchingOver(saved ? saved->view.matching : Matching{});
    matching.framesShareRange = !arguments.settings.choosesFrame;
    return {arguments.settings,
            arguments.metrics,
            arguments.thresholds,
            arguments.pixelsPerDegree,
            arguments.mapKind.value_or(texel::MapKind::Absolute),
            arguments.mapGain.value_or(1),
            saved ? saved->view.region : std::nullopt,
            matching,
            saved ? canvasOf(referenceFirst(*saved)) : std::nullopt,
            leadingMetric(arguments.metrics, arguments.ranksBy)};
}

using MapPaths = std::map<const PairResult*, Path>;

/// Of several candidates, each has a numbered folder, as their own names may be alike.
MapPaths mapPathsOf(const Arguments& arguments, const std::vector<Candidate>& candidates) {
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
                paths[&pair] = folder / pair.name.followedBy(part.toStdString() + ".png");
        }
    }
    return paths;
}

/// Of two files' parts, the map is that of the worst.
void measureInto(const Path& map, PairMeasurer& measurer, std::vector<PairResult>& parts) {
    const auto worst =
        std::ranges::find_if(parts, [](const PairResult& each) { return each.error.isEmpty(); });
    try {
        if (worst != parts.end() && (worst->isPending() || !map.isEmpty()))
            measurer.measure(*worst, map);
    } catch (const std::exception&) {
        worst->measures.reset();
        worst->error = messageOf(std::current_exception());
    }
}

void measureMany(const MeasureSettings& settings, const CommandEngine& engine,
                 std::vector<Candidate>& candidates, const MapPaths& maps, const OpenSources& open) {
    const auto mapOf = [&](const PairResult& pair) {
        if (maps.empty())
            return Path();
        io::makeFolder(maps.at(&pair).folder());
        return maps.at(&pair);
    };
    measureAll(candidates, settings, engine, open, mapOf, showProgress);
}

int exitStatusOf(const std::vector<Candidate>& candidates) {
    QStringList errors;
    bool breaksThreshold = false;
    for (const Candidate& candidate : candidates) {
        for (const PairResult& pair : candidate.pairs) {
            errors << (pair.measures ? failuresOf(*pair.measures) : QStringList{pair.error});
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
    const HeadStart videos(arguments.inputs, arguments.settings.read);
    const auto saved = replays ? std::optional(readComparison(arguments.inputs[0])) : std::nullopt;
    const MeasureSettings settings = settingsOf(arguments, saved);
    const Path reference = saved ? saved->side(0).path : arguments.inputs[0];

    QStringList remarks;
    const std::vector<ImageRequest> sides = sidesOf(arguments, saved);
    const bool walksFolders = sides[0].isFolderOfImages();
    std::vector<Candidate> candidates = candidatesFor(sides, arguments.pairing, remarks);
    const bool areTwoFiles = saved || (sides.size() == 2 && !walksFolders && !sides[1].isFolderOfImages());
    // Aligning needs it before the pairs are known.
    std::optional<CommandEngine> started;
    const auto engine = [&]() -> const CommandEngine& {
        return started ? *started
                       : started.emplace(engineToMeasure(settings, candidates[0].pairs[0],
                                                         candidates.size() * candidates[0].pairs.size()));
    };
    std::optional<Aligner> aligner;
    PartChoices parts{!arguments.settings.choosesFrame, arguments.allParts};
    if (settings.matching.aligns)
        parts.align = [&](const PairResult& films) {
            return (aligner ? *aligner : aligner.emplace(engine()))
                .align(films.sides[0], films.sides[1], settings.matching.resizesB);
        };
    OpenSources open;
    // Most files in a folder have one part, and need not be opened twice to learn that, unless its map is
    // named after it.
    if (saved && !arguments.allParts)
        candidates[0].pairs[0].awaitsParts = false;
    else if (!walksFolders || arguments.allParts || !arguments.map.isEmpty())
        takeApart(candidates, parts, open);
    const bool isOnePair = areTwoFiles && candidates[0].pairs.size() == 1 && !arguments.allParts;
    const bool hasOneMap = isOnePair || (areTwoFiles && io::outputFormatFor(arguments.map.extension()));
    const MapPaths maps = hasOneMap ? MapPaths() : mapPathsOf(arguments, candidates);
    Paths inputs = arguments.inputs + (saved ? saved->files() : Paths());
    for (const Candidate& candidate : candidates)
        for (const PairResult& pair : candidate.pairs)
            if (&pair == candidate.pairs.data() || pair.name != (&pair)[-1].name)
                inputs << pair.sides[0].path << pair.sides[1].path;
    const auto mapFiles = maps | std::views::values;
    checkOutputs(arguments, inputs,
                 hasOneMap ? Paths{arguments.map} : Paths{mapFiles.begin(), mapFiles.end()});

    const auto unlessSkipped = [&](const Path& output, const std::function<void()>& work) {
        if (!output.isEmpty())
            settings.files.writeUnlessSkipped(output, work);
    };
    const bool overwrite = settings.files.write.overwrite;
    for (const Path& output : {arguments.report, arguments.csv, arguments.junit})
        unlessSkipped(output, [&] { io::checkFileWritable(output, overwrite); });

    if (!isOnePair) {
        measureMany(settings, engine(), candidates, maps, open);
        takeApart(candidates, parts, open);
        measureMany(settings, engine(), candidates, maps, open);
    }
    for (Candidate& candidate : candidates) {
        noteAlignment(candidate);
        sortWorstFirst(candidate.pairs, *settings.ranksBy);
    }
    PairMeasurer measurer(settings, engine(), open);
    if (hasOneMap)
        measureInto(arguments.map, measurer, candidates[0].pairs);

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
    save(arguments.csv, [&] { return toCsv(candidates, settings.metrics, remarks); });
    save(arguments.junit, [&] { return toJunit(candidates, remarks); });
    attempt([&] {
        if (isOnePair && !candidates[0].pairs[0].measures)
            return;
        if (arguments.json)
            print(areTwoFiles ? jsonOfParts(candidates[0], settings.metrics)
                              : jsonOf(candidates, settings.metrics, remarks, !walksFolders));
        else if (isOnePair)
            printPair(candidates[0].pairs[0]);
        else
            printMany(candidates, settings, remarks, arguments.allParts);
    });
    save(arguments.report, [&] { return toHtml({reference, candidates, settings, remarks, measurer}); });
    if (failure)
        std::rethrow_exception(failure);
    return exitStatusOf(candidates);
}

} // namespace texelview::cli
