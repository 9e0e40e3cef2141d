#include "core/batch/batch.h"

#include "base/messages.h"
#include "core/batch/export.h"
#include "core/effects/step_changes.h"
#include "io/files/atomic_file.h"
#include "io/recipes/step_text.h"
#include "io/support/failure.h"

#include <texel/parallel.h>

#include <QElapsedTimer>

#include <cmath>
#include <set>

namespace texelview {

using namespace texel;

namespace {

/// A step's image that the batch replaces could not be read again.
void holdImagesThatAreOutputs(io::Recipe& recipe, const std::vector<Conversion>& conversions) {
    if (std::ranges::none_of(recipe.steps, [](const Step& step) { return bool(step.image); }))
        return;
    std::set<std::string> outputs;
    for (const Conversion& conversion : conversions)
        outputs.insert(identityOf(conversion.output));
    for (Step& step : recipe.steps)
        if (step.image && outputs.contains(identityOf(step.file())))
            step.image = std::make_shared<const SecondImage>(step.image->pixels());
}

/// Of a format that holds them whole.
QString extensionForFrames(const Path& video) {
    try {
        return io::losslessExtension(io::readInfo(video).pixelFormat);
    } catch (const Error&) {
        // Raw planes, which have no HDR; or it is reported in its turn.
        return "png";
    }
}

/// Judges the whole batch by its first file.
CommandEngine engineFor(const std::vector<Conversion>& conversions, const ProcessSettings& given) {
    const int count = int(conversions.size());
    try {
        if (given.backend.kind != BackendKind::Cpu && Engine::cudaMayWork()) {
            const io::FileInfo info = io::readInfo(conversions.at(0).input, given.read);
            const auto& steps = given.recipe.steps;
            // With --fast a GPU takes the decoding of a JPEG too, which costs about as much as a step.
            const double decoding =
                given.isFast && info.format == "jpeg" ? 5e-9 * double(info.size.pixels()) : 0;
            const double images = count * double(std::max<std::size_t>(conversions[0].parts.size(), 1));
            const auto pixels = double(info.size.pixels() + resultSize(info.size, steps).pixels());
            return {given.backend,
                    {images * (decoding + estimatedCoreSeconds(info.size, steps)) / usableCores(),
                     images * pixels * info.pixelFormat.pixelBytes(), info.size.pixels(), count}};
        }
    } catch (const std::exception&) {
        // Reported in its turn.
    }
    return {given.backend, {.jobs = count}};
}

ProcessSettings settingsFor(const Conversion& conversion, ProcessSettings settings,
                            const std::map<Path, io::Recipe>& ownRecipes) {
    if (const auto own = ownRecipes.find(conversion.input.absolute()); own != ownRecipes.end())
        settings.recipe = io::withImagesLike(own->second, io::Part::of(settings.read));
    io::WriteOptions& write = settings.write;
    write.replacesInput = isSameFile(conversion.input, conversion.output);
    if (write.replacesInput)
        write.keepsChannels = write.keepsChannels.value_or(true);
    // A file in another format is the same picture, and one that replaces its input is all that is left of
    // it.
    const bool onlyConverts = turnOf(settings.recipe.steps) && !write.maxBytes;
    if (!write.metadata && (onlyConverts || write.replacesInput))
        write.metadata = io::KeptMetadata::All;
    return settings;
}

} // namespace

bool ProcessSettings::writeUnlessSkipped(const Path& output, const std::function<void()>& work) const {
    if (skips(output))
        return false;
    try {
        work();
        return true;
    } catch (const io::AlreadyExists&) {
        if (!skipExisting)
            throw;
        return false;
    }
}

Depth outputDepth(const Path& path, Depth input, std::optional<Depth> wanted, bool isData) {
    // OpenEXR has halves only when asked.
    const Depth usual = input == Depth::F16 && path.extension() == "exr" ? Depth::F32 : input;
    const Depth depth = io::storableDepth(path, wanted.value_or(usual), isData);
    if (wanted && depth != *wanted)
        refuse(QString("%1: this format cannot hold --depth %2")
                   .arg(path.shown(), io::text(depthNames[int(*wanted)])));
    return depth;
}

QString durationText(double seconds) {
    const int whole = int(std::ceil(seconds));
    return QString("%1:%2").arg(whole / 60).arg(whole % 60, 2, 10, QChar('0'));
}

std::vector<Conversion> conversionsInto(const Path& folder, const Paths& inputs, const QString& given,
                                        bool replacesUnwritable) {
    std::vector<Conversion> conversions;
    std::map<Path, Path> inputOf;
    for (const Path& input : inputs) {
        QString extension = given;
        if (given.isEmpty() && io::videoExtensions().contains(input.extension()))
            extension = extensionForFrames(input);
        else if (given.isEmpty() && replacesUnwritable && !io::outputFormatFor(input.extension()))
            extension = io::standInExtension(input.extension());
        const Path output =
            folder / (extension.isEmpty() ? input.name()
                                          : input.name().withoutExtension().followedBy('.' + extension));
        if (const auto [earlier, isNew] = inputOf.emplace(output, input); !isNew)
            refuse(QString("%1 and %2 would both be written to %3")
                       .arg(earlier->second.shown(), input.shown(), output.shown()));
        conversions.push_back({input, output});
    }
    return conversions;
}

BatchOutcome runBatch(const std::vector<Conversion>& conversions, const ProcessSettings& given,
                      const std::stop_token& stop,
                      const std::function<void(const BatchProgress&)>& progress) {
    ProcessSettings settings = given;
    // Each file copies the settings, and must not copy every other file's steps with them.
    settings.ownRecipes.clear();
    settings.read.stop = settings.write.stop = stop;
    BatchOutcome outcome{.remarks = io::remarksOnImages(settings.recipe, io::Part::of(settings.read))};
    settings.recipe = io::withImagesLike(settings.recipe, io::Part::of(settings.read));
    holdImagesThatAreOutputs(settings.recipe, conversions);
    const CommandEngine engine = engineFor(conversions, settings);
    const int total = int(conversions.size());
    if (total > 1)
        engine.require();

    std::map<int, QString> failures;
    std::set<QString> withheld;
    std::vector<bool> isDone(total);
    std::mutex mutex;
    QElapsedTimer clock;
    clock.start();
    parallelFor(total, [&](int i, int) {
        const Path& input = conversions[i].input;
        const Path& output = conversions[i].output;
        if (stop.stop_requested())
            return;
        const std::int64_t bytesBefore = stampOf(input).bytes;
        bool wasWritten = false;
        QString failure;
        io::WriteReport report;
        try {
            wasWritten = settings.writeUnlessSkipped(output, [&] {
                report =
                    convert(conversions[i], settingsFor(conversions[i], settings, given.ownRecipes), engine);
            });
            if (!wasWritten && isSameFile(input, output))
                report.remarks << "It is its own output, which exists, so it was not processed.";
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception&) {
            failure = messageOf(std::current_exception());
        }
        const std::scoped_lock lock(mutex);
        if (const QString remark = report.remarks.join(' ').trimmed(); !remark.isEmpty())
            outcome.remarks << input.shown() + ": " + remark;
        withheld.insert(report.withheld.begin(), report.withheld.end());
        if (wasWritten) {
            outcome.bytesBefore += bytesBefore;
            outcome.bytesAfter += stampOf(output).bytes;
        }
        isDone[i] = failure.isEmpty();
        if (failure.isEmpty())
            ++(wasWritten ? outcome.written : outcome.skipped);
        else
            failures[i] = failure;
        BatchProgress state{outcome.written + outcome.skipped + int(failures.size()), total};
        if (outcome.written > 0)
            state.secondsLeft = double(clock.elapsed()) / 1000 / outcome.written * (total - state.done);
        if (progress)
            progress(state);
    });
    outcome.withheld = {withheld.begin(), withheld.end()};
    for (const auto& [index, failure] : failures)
        outcome.failures << failure;
    for (int i = 0; i < total; ++i)
        if (!isDone[i])
            outcome.notDone.push_back(conversions[i]);
    return outcome;
}

} // namespace texelview
