#include "model/batch/batch.h"

#include "base/messages.h"
#include "io/files/atomic_file.h"
#include "io/recipes/step_text.h"
#include "io/support/failure.h"
#include "model/batch/export.h"
#include "model/batch/fast_decoding.h"
#include "model/batch/originals.h"
#include "model/batch/step_changes.h"

#include <texel/error.h>
#include <texel/in_place.h>
#include <texel/memory.h>
#include <texel/parallel.h>

#include <QElapsedTimer>

#include <cmath>
#include <map>
#include <set>

namespace texelview {

using namespace texel;

namespace {

/// The input, and then either two images between steps or the result with its encoder.
std::size_t peakBytes(const io::FileInfo& info, std::span<const Step> steps, const Path& output,
                      Depth depth) {
    std::size_t largest = 0;
    Size size = info.size;
    for (const Step& step : steps)
        largest = std::max<std::size_t>(largest, (size = resultSize(size, {&step, 1})).pixels());
    const std::size_t writing =
        size.pixels() * (depth == info.depth ? info.pixelBytes() : bytesPerPixel(depth)) +
        io::encoderBytes(output, size);
    return info.size.pixels() * info.pixelBytes() +
           std::max(largest * 2 * info.channels * sizeof(float), writing);
}

/// A step's image that the batch replaces could not be read again.
void holdImagesThatAreOutputs(io::Recipe& recipe, const std::vector<Conversion>& conversions) {
    if (std::ranges::none_of(recipe.steps, [](const Step& step) { return bool(step.reloadableImage); }))
        return;
    std::set<std::string> outputs;
    for (const Conversion& conversion : conversions)
        outputs.insert(identityOf(conversion.output));
    for (Step& step : recipe.steps)
        if (step.reloadableImage && outputs.contains(identityOf(step.file)))
            step.image =
                std::make_shared<const Image>(std::exchange(step.reloadableImage, nullptr)->pixels());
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
            const auto pixels = double(info.size.pixels() + resultSize(info.size, steps).pixels());
            return {given.backend,
                    {count * (decoding + estimatedCoreSeconds(info.size, steps)) / usableCores(),
                     count * pixels * info.pixelBytes(), info.size.pixels(), count}};
        }
    } catch (const std::exception&) {
        // Reported in its turn.
    }
    return {given.backend, {.jobs = count}};
}

ProcessSettings settingsFor(const Conversion& conversion, ProcessSettings settings) {
    if (const auto own = settings.ownRecipes.find(conversion.input.absolute());
        own != settings.ownRecipes.end())
        settings.recipe = io::withImagesLike(own->second, settings.read);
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

/// Empty, with nothing written, if the GPU cannot decode it.
std::optional<io::WriteReport> exportByGpu(const Conversion& conversion, const io::UndecodedJpeg& jpeg,
                                           const ProcessSettings& settings, const CommandEngine& engine) {
    struct Undecodable {};
    try {
        return exportResult(jpeg.file, conversion.output, settings, [&](Image&&, const RunOptions& options) {
            Image result;
            io::namingFile(conversion.input, [&] {
                return engine.use({}, [&](const Engine& chosen) {
                    result = processOnGpu(chosen, jpeg, settings.recipe.steps, options);
                });
            });
            return result ? result : throw Undecodable();
        });
    } catch (const Undecodable&) {
        return {};
    }
}

io::WriteReport writeTurnedJpeg(io::ImageReader& reader, io::Turn turn, const Path& output,
                                const ProcessSettings& settings) {
    // The coefficients twice, at two bytes each, and the file.
    const io::FileInfo info = reader.info(settings.read);
    io::WriteReport report;
    withHostMemory(info.size.pixels() * info.channelNames.size() * 5, settings.read.stop, [&] {
        const io::EncodedImage encoded = reader.turnedJpeg(turn, settings.read, settings.write);
        io::writeFile(output, encoded.bytes, settings.write.overwrite);
        report = encoded.report;
    });
    return report;
}

void checkNoSecondImageIsLost(const Path& output, const ProcessSettings& settings) {
    for (const Step& step : settings.recipe.steps) {
        if (io::readsSecondImage(step) && isSameFile(step.file, output)) {
            io::ImageReader reader(output, settings.read.stop);
            checkNoPartIsLost(reader, output, {});
        }
    }
}

io::WriteReport convert(const Conversion& conversion, const ProcessSettings& given,
                        const CommandEngine& engine) {
    const Path& input = conversion.input;
    const Path& output = conversion.output;
    std::optional<io::ImageReader> reader(std::in_place, input, given.read.stop);
    const ProcessSettings settings = withReducedDecoding(given, *reader);
    const auto& steps = settings.recipe.steps;
    const io::FileInfo info = reader->info(settings.read);
    const Size size = io::namingFile(input, [&] { return resultSize(info.size, steps); });
    io::checkWritable(output, size, settings.write);
    const bool isSpectrum = effectsOf(info.size, steps).lastSpectrum.has_value();
    const Depth depth =
        outputDepth(output, isSpectrum ? Depth::F32 : info.depth, settings.depth, isSpectrum || info.isData);
    const auto withUnread = [&](io::WriteReport report) {
        report.remarks = io::whatIsLeftUnread(info, settings.read.frame) + report.remarks;
        return report;
    };

    const bool isInPlace = settings.write.replacesInput;
    if (isInPlace)
        checkNoPartIsLost(*reader, output, settings);
    else
        checkNoSecondImageIsLost(output, settings);
    if (const auto turn = losslessTurn(info, output.extension(), settings)) {
        engine.require();
        return withUnread(writeTurnedJpeg(*reader, *turn, output, settings));
    }
    if (isInPlace)
        checkNoChannelIsLost(info, output, settings);
    if (const auto jpeg = given.isFast && engine.usesGpu() ? reader->undecodedJpeg(given.read) : std::nullopt)
        if (const auto report = exportByGpu(conversion, *jpeg, given, engine))
            return withUnread(*report);
    io::WriteReport report;
    withHostMemory(peakBytes(info, steps, output, depth), settings.read.stop, [&] {
        // Some decoders hold as much memory as the image. One is opened again if this runs again.
        io::ImageFile file = reader ? std::exchange(reader, std::nullopt)->read(settings.read)
                                    : io::readImage(input, settings.read);
        engine.require();
        const QStringList unread = io::whatIsLeftUnread(file.info, settings.read.frame);
        QString detour;
        std::optional<InPlaceRun> onCpu;
        ProcessSettings own = settings;
        own.write.finishRows = [&](int count) { return onCpu ? onCpu->finishRows(count) : size.height; };
        report = exportResult(std::move(file), output, own, [&](Image&& image, const RunOptions& options) {
            Image result;
            detour = io::namingFile(input, [&] {
                return engine.use({info.size, size}, [&](const Engine& chosen) {
                    // The CPU may have to take over from a GPU, so only it may use the source up.
                    if (chosen.isCuda()) {
                        result = chosen.process(image, steps, options);
                    } else {
                        onCpu = InPlaceRun(chosen, std::move(image), steps, options);
                        result = onCpu->image();
                    }
                });
            });
            return result;
        });
        report.remarks = unread + report.remarks + QStringList{detour};
    });
    return report;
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

QString standInFormat(const Path& input) {
    const QString extension = input.extension();
    return extension.startsWith("hei") ? "jpg" : extension == "gif" ? "png" : "tif";
}

std::vector<Conversion> conversionsInto(const Path& folder, const Paths& inputs, const QString& given,
                                        bool replacesUnwritable) {
    std::vector<Conversion> conversions;
    std::map<Path, Path> inputOf;
    for (const Path& input : inputs) {
        const QString extension =
            given.isEmpty() && replacesUnwritable && !io::outputFormatFor(input.extension())
                ? standInFormat(input)
                : given;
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
    settings.read.stop = settings.write.stop = stop;
    BatchOutcome outcome{.remarks = io::remarksOnImages(settings.recipe, settings.read)};
    settings.recipe = io::withImagesLike(settings.recipe, settings.read);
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
        const auto& [input, output] = conversions[i];
        if (stop.stop_requested())
            return;
        const std::int64_t bytesBefore = stampOf(input).bytes;
        bool wasWritten = false;
        QString failure;
        io::WriteReport report;
        try {
            wasWritten = settings.writeUnlessSkipped(output, [&] {
                report = convert(conversions[i], settingsFor(conversions[i], settings), engine);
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
