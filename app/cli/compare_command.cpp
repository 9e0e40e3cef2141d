#include "cli/commands.h"
#include "cli/report.h"
#include "cli/terminal.h"
#include "io/atomic_file.h"
#include "io/folder.h"
#include "io/messages.h"
#include "io/step_text.h"
#include "model/saved_comparison.h"

#include <QDir>
#include <QThread>

namespace texelview::cli {

using namespace texel;

namespace {

std::vector<PairResult> pairFolders(const QDir& folderA, const QDir& folderB) {
    std::vector<PairResult> pairs;
    for (const auto& [a, b] :
         io::pairByName(io::imagesIn(folderA.path(), true), io::imagesIn(folderB.path(), true))) {
        if (a.isEmpty())
            pairs.push_back(
                {.name = b, .pathB = folderB.filePath(b), .error = folderA.filePath(b) + " is missing"});
        else if (b.isEmpty())
            pairs.push_back(
                {.name = a, .pathA = folderA.filePath(a), .error = folderB.filePath(a) + " is missing"});
        else
            pairs.push_back({a, folderA.filePath(a), folderB.filePath(b)});
    }
    if (pairs.empty())
        io::refuse(QString("%1 and %2 hold no images").arg(folderA.path(), folderB.path()));
    return pairs;
}

class Comparison {
public:
    Comparison(const Arguments& arguments, const std::vector<PairResult>& pairs)
        : arguments_(arguments), settings_(arguments.settings), engine_(engineFor(pairs)) {}

    CommandEngine& engine() { return engine_; }

    /// Whether to write it; throws, before any work is done, if it could not be.
    bool wants(const QString& output) const {
        if (output.isEmpty() || (settings_.skipExisting && QFileInfo::exists(output)))
            return false;
        io::checkFileWritable(output, settings_.write.overwrite);
        return true;
    }

    void measure(PairResult& pair, const QString& mapPath) {
        const auto request = [&](const QString& path) {
            return ImageRequest{path, {}, settings_.read.frame, settings_.read.layer};
        };
        measure(pair, {request(pair.pathA), request(pair.pathB)}, {}, mapPath);
    }

    void measure(PairResult& pair, std::array<ImageRequest, 2> sides, std::optional<Rect> region,
                 const QString& mapPath) {
        const bool wantsMap = wants(mapPath);
        if (wantsMap && (io::isSameFile(mapPath, pair.pathA) || io::isSameFile(mapPath, pair.pathB)))
            io::refuse(mapPath + ": the map would replace an image that is compared");
        const auto sizeOf = [&](ImageRequest& side) {
            for (Step& step : side.recipe.steps)
                if (step.enabled)
                    io::loadStepFile(step);
            const io::FileInfo info = io::readInfo(side.path, {side.frame, side.layer});
            pair.notes << partNote(info, {side.frame, side.layer});
            return resultSize(info.size, side.recipe.steps);
        };
        const Size sizeA = sizeOf(sides[0]);
        if (const Size sizeB = sizeOf(sides[1]); sizeA != sizeB)
            io::refuse(QString("the sizes differ: %1 is %2 and %3 is %4")
                           .arg(pair.pathA, io::text(sizeA), pair.pathB, io::text(sizeB)));

        const auto read = [&](int i) {
            return io::readImage(sides[i].path, {sides[i].frame, sides[i].layer}).image;
        };
        auto second = std::async(std::launch::async, read, 1);
        const std::array images{read(0), second.get()};
        if (region)
            pair.notes << regionNote(*region);
        pair.notes << engine_.use({images[0].size(), images[1].size(), sizeA}, [&](const Engine& engine) {
            const auto result = [&](int i) {
                return engine.run(engine.upload(images[i]), sides[i].recipe.steps,
                                  {sides[i].recipe.light, {}, region});
            };
            measure(engine, result(0), result(1), pair, wantsMap ? mapPath : "");
        });
    }

    MapKind mapKind() const { return arguments_.mapKind.value_or(MapKind::Absolute); }
    double mapGain() const { return arguments_.mapGain.value_or(1); }

private:
    CommandEngine engineFor(const std::vector<PairResult>& pairs) const {
        constexpr double secondsPerPixelAndCore = 8e-8;
        double pixels = 0;
        try {
            if (Engine::cudaMayWork())
                pixels =
                    double(io::readInfo(pairs[0].pathA, settings_.read).size.pixels()) * double(pairs.size());
        } catch (const std::exception&) { // Reported in its turn.
        }
        return {settings_.backend, pixels * secondsPerPixelAndCore / QThread::idealThreadCount(), pixels * 8};
    }

    void measure(const Engine& engine, const Surface& a, const Surface& b, PairResult& pair,
                 const QString& mapPath) {
        const MeasureOptions options{.pixelsPerDegree = arguments_.pixelsPerDegree};
        const Measures measures = measureAll(engine, a, b, options);
        const bool wantsPictures = !arguments_.report.isEmpty() && (measures.errors.differingPixels > 0 ||
                                                                    !QFileInfo(arguments_.inputs[0]).isDir());
        if (wantsPictures || !mapPath.isEmpty()) {
            const Surface map = errorMap(engine, a, b, mapKind(), mapGain(), options);
            if (wantsPictures)
                pair.pictures = {reportPicture(engine, a), reportPicture(engine, b),
                                 reportPicture(engine, map)};
            if (!mapPath.isEmpty())
                io::writeImage(
                    mapPath,
                    engine.download(engine.run(map, {}, {.depth = io::storableDepth(mapPath, Depth::U8)})),
                    {}, settings_.write);
        }
        pair.measures = measures;
        pair.brokenThresholds = brokenThresholds(measures, arguments_.thresholds);
    }

    const Arguments& arguments_;
    const ProcessSettings& settings_;
    CommandEngine engine_;
};

void measureFolders(Comparison& comparison, std::vector<PairResult>& pairs, const QString& mapFolder) {
    comparison.engine().require();
    int done = 0;
    for (PairResult& pair : pairs) {
        try {
            const QString map = mapFolder.isEmpty() ? "" : QDir(mapFolder).filePath(pair.name + ".png");
            if (!map.isEmpty())
                io::makeFolder(QFileInfo(map).path());
            if (pair.error.isEmpty())
                comparison.measure(pair, map);
        } catch (const std::exception&) {
            pair.error = io::messageOf(std::current_exception());
        }
        showProgress({++done, int(pairs.size())});
    }
    sortWorstFirst(pairs);
}

} // namespace

int runCompare(const Arguments& arguments) {
    const bool replays = arguments.inputs.size() == 1 && isComparisonFile(arguments.inputs[0]);
    if (arguments.inputs.size() != 2 && !replays)
        io::refuse("compare: takes two images, two folders or one saved comparison");
    const SavedComparison saved = replays ? readComparison(arguments.inputs[0]) : SavedComparison{};
    const QString a = replays ? saved.side(0).path : arguments.inputs[0];
    const QString b = replays ? saved.side(1).path : arguments.inputs[1];
    const bool areFolders = QFileInfo(a).isDir() || QFileInfo(b).isDir();
    for (const QString& input : {a, b})
        if (areFolders && !QFileInfo(input).isDir())
            io::refuse(input + ": is not a folder, as the other input is");

    std::vector<PairResult> pairs =
        areFolders ? pairFolders(a, b) : std::vector(1, PairResult{QFileInfo(b).fileName(), a, b});
    Comparison comparison(arguments, pairs);
    const bool wantsReport = comparison.wants(arguments.report);
    const bool wantsCsv = comparison.wants(arguments.csv);
    if (areFolders)
        measureFolders(comparison, pairs, arguments.map);
    else if (replays)
        comparison.measure(pairs[0], {saved.side(0), saved.side(1)}, saved.view.region, arguments.map);
    else
        comparison.measure(pairs[0], arguments.map);

    const bool overwrite = arguments.settings.write.overwrite;
    if (wantsReport)
        io::writeFile(arguments.report, toHtml(pairs, a, b, comparison.mapKind(), comparison.mapGain()),
                      overwrite);
    if (wantsCsv)
        io::writeFile(arguments.csv, toCsv(pairs), overwrite);
    if (areFolders)
        printFolders(pairs, arguments.json);
    else
        printPair(pairs[0], arguments.json);

    if (const auto failed =
            std::ranges::count_if(pairs, [](const PairResult& pair) { return !pair.measures; });
        failed > 0)
        io::refuse(failed == 1
                       ? pairs[0].error
                       : QString("%1 (and %2 more)").arg(pairs[0].error, QString::number(failed - 1)));
    return pairs[0].brokenThresholds.isEmpty() ? exitDone : exitThresholdBroken;
}

} // namespace texelview::cli
