
#include "base/messages.h"
#include "core/batch/all_parts.h"
#include "core/batch/originals.h"
#include "core/batch/shortcuts.h"
#include "core/stacks/projection.h"
#include "io/files/atomic_file.h"
#include "io/support/failure.h"

#include <texel/in_place.h>

namespace texelview {

using namespace texel;

namespace {

/// The input, and then either two images between steps or the result with its encoder.
std::size_t peakBytes(const io::FileInfo& info, Size size, std::span<const Step> steps, const Path& output,
                      Depth depth) {
    std::size_t largest = 0;
    const std::size_t input = size.pixels() * info.pixelFormat.pixelBytes();
    for (const Step& step : steps)
        largest = std::max<std::size_t>(largest, (size = resultSize(size, {&step, 1})).pixels());
    const std::size_t writing =
        size.pixels() *
            (depth == info.pixelFormat.depth ? info.pixelFormat.pixelBytes() : bytesPerPixel(depth)) +
        io::encoderBytes(output, size);
    return input + std::max(largest * 2 * info.pixelFormat.channels * sizeof(float), writing);
}

/// Empty if the GPU cannot decode it.
std::optional<PreparedResult> prepareOnGpu(const Conversion& conversion, const io::UndecodedJpeg& jpeg,
                                           const ProcessSettings& settings, const CommandEngine& engine) {
    std::optional<PreparedResult> result;
    io::namingFile(conversion.input, [&] {
        return engine.use({}, [&](const Engine& chosen) {
            if (const std::optional<Frame> frame = decodedOn(chosen, jpeg))
                result = prepareResult(*frame, conversion.output, settings,
                                       processorOn(chosen, settings.recipe.steps));
        });
    });
    return result;
}

io::WriteReport writeTurnedJpeg(FileSource& source, io::Turn turn, const Path& output,
                                const ProcessSettings& settings) {
    // The coefficients twice, at two bytes each, and the file.
    const io::FileInfo info = source.describe(settings.read);
    io::EncodedImage encoded;
    withHostMemory(info.size.pixels() * info.channelNames.size() * 5, settings.read.stop, [&] {
        encoded = source.withReader(settings.read.stop, [&](io::ImageReader& reader) {
            return reader.turnedJpeg(turn, settings.read, settings.write);
        });
        io::writeFile(output, encoded.bytes, settings.write.overwrite);
    });
    return encoded.report;
}

void checkNoSecondImageIsLost(const Path& output, const ProcessSettings& settings) {
    for (const Step& step : settings.recipe.steps)
        if (readsSecondImage(step) && isSameFile(step.file(), output)) {
            const auto second = std::make_shared<FileSource>(output);
            checkNoPartIsLost(*second, output, {}, contentsFor(*second, {}, {}).leftOut);
        }
}

io::WriteReport writeProjection(const Conversion& conversion, ProcessSettings settings,
                                const CommandEngine& engine) {
    const Path& output = conversion.output;
    const auto stack = std::make_shared<FileSource>(conversion.input);
    const io::FileInfo whole =
        stack->describe(io::Part::of(settings.read).at(1, settings.read.layer).reading(settings.read.stop));
    if (settings.write.replacesInput)
        refuse(output.shown() +
               ": replacing it would lose the stack that is projected; write to another file");
    checkNoSecondImageIsLost(output, settings);
    const auto [folding, rest] = splitAtProjection(settings.recipe);
    settings.recipe = rest;
    const auto source =
        projectedSource(stack, folding, Engine::cpu(), needsIntegers(whole, output, settings));
    const io::FileInfo info =
        io::namingFile(conversion.input, [&] { return source->describe(settings.read); });
    engine.require();
    if (!conversion.parts.empty())
        return writeEachPart(*source, conversion, settings, engine);
    io::checkWritable(output, info.size, settings.write);
    io::WriteReport report;
    // A mean takes twelve bytes for each sample.
    withHostMemory(peakBytes(info, info.size, rest.steps, output, info.pixelFormat.depth) +
                       info.size.pixels() * info.pixelFormat.channels * 12,
                   settings.read.stop, [&] {
                       report = writeContents(*source, contentsFor(*source, output, settings), conversion,
                                              settings, engine);
                   });
    return report;
}

/// On the CPU the result may take the frame's place, and is computed as its rows are written.
io::WriteReport computeAndWrite(Frame frame, std::span<const Step> steps, const Conversion& conversion,
                                ProcessSettings settings, const CommandEngine& engine) {
    const QStringList unread = io::whatIsLeftUnread(frame.info, settings.read.frame);
    const Size input = frame.onHost.size();
    const Size size = resultSize(input, steps);
    QString detour;
    std::optional<InPlaceRun> onCpu;
    settings.write.finishRows = [&](int count) { return onCpu ? onCpu->finishRows(count) : size.height; };
    const auto process = [&](Frame& source, const RunOptions& options) {
        Image result;
        const auto run = [&](const Engine& chosen) {
            // The CPU may have to take over from a GPU, so only it may use the source up.
            result = chosen.isCuda()
                         ? chosen.process(source.onHost, steps, options)
                         : onCpu.emplace(chosen, std::exchange(source.onHost, {}), steps, options).image();
        };
        detour = engine.use({input, size}, run);
        source.onHost = {};
        return result;
    };
    const PreparedResult result = io::namingFile(conversion.input, [&] {
        return prepareResult(std::move(frame), conversion.output, settings, process);
    });
    io::WriteReport report = writeResult(result, conversion.output, settings);
    report.remarks = unread + report.remarks + QStringList{detour};
    return report;
}

/// Empty unless the file can be shrunk on the CPU while it is decoded.
std::optional<io::WriteReport> streamAndWrite(FileSource& source, const Conversion& conversion,
                                              const ProcessSettings& settings, const CommandEngine& engine) {
    if (engine.usesGpu())
        return {};
    const auto streamed = source.withReader(settings.read.stop, [&](io::ImageReader& reader) {
        return shrunkWhileDecoding(reader, conversion, settings);
    });
    if (!streamed)
        return {};
    io::WriteReport report = writeResult(streamed->result, conversion.output, settings);
    report.remarks = streamed->unread + report.remarks;
    return report;
}

} // namespace

io::WriteReport convert(const Conversion& conversion, const ProcessSettings& given,
                        const CommandEngine& engine) {
    if (projects(given.recipe))
        return writeProjection(conversion, given, engine);
    const Path& output = conversion.output;
    const auto source = std::make_shared<FileSource>(conversion.input);
    if (!conversion.parts.empty()) {
        engine.require();
        return writeEachPart(*source, conversion, given, engine);
    }
    const ProcessSettings settings = withReducedDecoding(given, *source);
    std::vector<Step> steps = settings.recipe.steps;
    const io::FileInfo info = source->describe(settings.read);
    io::checkWritable(output, io::namingFile(conversion.input, [&] { return resultSize(info.size, steps); }),
                      settings.write);
    const Format result =
        io::namingFile(conversion.input, [&] { return resultFormat(info.size, info.pixelFormat, steps); });
    const Depth depth = outputDepth(output, result.depth, settings.depth, result.isData());
    const auto withUnread = [&](io::WriteReport report) {
        report.remarks = io::whatIsLeftUnread(info, settings.read.frame) + report.remarks;
        return report;
    };

    const bool isInPlace = settings.write.replacesInput;
    const Contents contents = contentsFor(*source, output, settings);
    if (isInPlace)
        checkNoPartIsLost(*source, output, settings, contents.leftOut);
    checkNoSecondImageIsLost(output, settings);
    if (const auto turn = losslessTurn(info, output.extension(), settings)) {
        engine.require();
        return withUnread(writeTurnedJpeg(*source, *turn, output, settings));
    }
    for (const auto& [frame, layers] : isInPlace ? contents.frames : decltype(contents.frames)())
        checkNoChannelIsLost(
            source->describe(io::Part::of(settings.read).at(frame, layers[0]).reading(settings.read.stop)),
            output, settings);
    if (!contents.isOnePart()) {
        engine.require();
        io::WriteReport report;
        withHostMemory(peakBytes(info, info.size, steps, output, depth) * contents.frames[0].second.size(),
                       settings.read.stop,
                       [&] { report = writeContents(*source, contents, conversion, settings, engine); });
        return report;
    }
    const auto undecoded = [&](io::ImageReader& reader) { return reader.undecodedJpeg(given.read); };
    if (const auto jpeg =
            given.isFast && engine.usesGpu() ? source->withReader(given.read.stop, undecoded) : std::nullopt)
        if (const auto prepared = prepareOnGpu(conversion, *jpeg, given, engine))
            return withUnread(writeResult(*prepared, output, given));

    io::ReadOptions reading = settings.read;
    reading.region = takeFirstCrop(steps, info);
    io::WriteReport report;
    withHostMemory(peakBytes(info, reading.region ? reading.region->size() : info.size, steps, output, depth),
                   reading.stop, [&] {
                       if (const auto streamed = streamAndWrite(*source, conversion, settings, engine)) {
                           report = *streamed;
                           return;
                       }
                       Frame frame = source->read(reading);
                       // Its decoder may hold as much memory as the image.
                       source->close();
                       engine.require();
                       report = computeAndWrite(std::move(frame), steps, conversion, settings, engine);
                   });
    return report;
}

} // namespace texelview
