#include "core/batch/export.h"

#include "base/messages.h"
#include "core/effects/step_changes.h"
#include "io/color/output_color.h"

#include "core/effects/true_metadata.h"
#include "io/support/recast.h"
#include "io/support/samples.h"

namespace texelview {

using namespace texel;

namespace {

bool isFloat(Depth depth) {
    return traitsOf(depth).isFloat;
}

/// What the steps and the output's type do to the values of a file that ends as a picture.
QStringList lossesOfColor(const Frame& file, Depth output, bool wasAsked, const StepEffects& effects) {
    const Format& format = file.info.pixelFormat;
    QStringList remarks;
    if (file.nonFinitePixels > 0 && !((effects.keepsValues || effects.givesNonFinite) && isFloat(output)))
        remarks << Text::tr("Its NaNs and infinities were not kept (pixels: %1).")
                       .arg(io::countNonFinite(file.pixels()));
    if (isFloat(output))
        return remarks;
    const auto isOutside = [](double value) { return value < 0 || value > 1; };
    if (const std::int64_t clipped =
            isFloat(format.depth) && effects.keepsValues ? io::countPixelsWith(file.pixels(), isOutside) : 0)
        remarks << Text::tr("Its values outside 0 to 1 were clipped (pixels: %1).").arg(clipped);
    else if (!wasAsked && traitsOf(output).bytes < traitsOf(format.depth).bytes)
        remarks << Text::tr("Its values were rounded to %1.").arg(io::nameOf(output));
    return remarks;
}

/// A file on its way to an output.
struct Preparation {
    Frame& file;
    const Path& output;
    const ProcessSettings& settings;
    const Processor& process;
    const std::vector<Step>& steps = settings.recipe.steps;
    const Rect place = file.info.windows.data;
    const StepEffects effects = effectsOf(place.size(), steps);
    const Format source = file.info.pixelFormat;
    /// Of the result, where no depth is asked for.
    const Format own = resultFormat(place.size(), source, steps);
    const bool selects = effects.keepsValues || (source.isData() && onlySelects(place.size(), source, steps));
    /// Halves are read as floats, and go back to halves if they are still the same.
    const bool wasHalf = file.info.sampleDepth == Depth::F16 && !file.info.isConverted && effects.keepsValues;
    const Depth depth = outputDepth(output, wasHalf ? Depth::F16 : own.depth, settings.depth, own.isData());
    QStringList remarks;
    bool keepsNumbers = true;

    Image run(Depth working, bool asRgba = false) {
        Image result = process(
            file,
            {.light = settings.recipe.light, .depth = working, .stop = settings.read.stop, .asRgba = asRgba});
        if (settings.write.finishRows && (asRgba || working != depth || (own.isData() && settings.range)))
            settings.write.finishRows(result.height());
        return result;
    }

    /// The engine rounds it to integers. All other changes of type are left for afterwards, as its own go
    /// through floats and lose NaN.
    Image picture() {
        remarks << lossesOfColor(file, depth, settings.depth.has_value(), effects);
        keepsNumbers = depth == source.depth || depth == file.info.sampleDepth;
        // Integers cannot hold light under an alpha of 0, so it meets the background first.
        const bool hasBareLight = source.premultiplied && !isFloat(depth) && io::hasBareLight(file.pixels());
        if (hasBareLight && !io::holdsAlpha(output)) {
            remarks << Text::tr("Its light was added to the background.");
            return Engine::cpu().process(
                io::Flattener(run(Depth::F32, true), settings.write.background).whole(), {},
                {.depth = depth});
        }
        if (hasBareLight)
            remarks << Text::tr(
                "Light under an alpha of 0 is lost, as the output's colour is not premultiplied.");
        Image result = run(!isFloat(depth) ? depth : isFloat(source.depth) ? source.depth : Depth::F32);
        if (result.format().depth == depth)
            return result;
        if (const std::int64_t clipped =
                depth == Depth::F16 ? io::countPixelsWith(result, io::exceedsHalves) : 0)
            remarks << Text::tr("Its values beyond 65504 were clipped (pixels: %1).").arg(clipped);
        const auto [image, isExact] = io::recast(result, depth);
        if (!isExact && !settings.depth && result.format().depth == source.depth)
            remarks << Text::tr("Its values were rounded to %1.").arg(io::nameOf(depth));
        return image;
    }

    /// Integers that may not fit their type are computed as floats, so that those can be counted.
    Image data(const SharedCensus& shared) {
        const bool mustBeExact =
            !selects && !isFloat(own.depth) && !isFloat(depth) && traitsOf(depth).bytes >= 4;
        if (mustBeExact)
            checkIsExactInFloats(file.pixels());
        if (!selects && depth == Depth::F64 && source.depth == depth)
            remarks << Text::tr("Steps work in float32, which keeps about seven digits of its values.");
        const bool fits = !isFloat(depth) && !own.noData && traitsOf(own.depth).bytes <= 2 &&
                          neverOvershoots(place.size(), source, steps);
        const Image computed = run(selects || fits || isFloat(own.depth) ? own.depth : Depth::F32);
        if (mustBeExact)
            checkIsExactInFloats(computed);
        const StoredData stored =
            storedAs(computed, own, {output, depth, settings.depth.has_value(), settings.range, shared});
        remarks << stored.remarks;
        keepsNumbers = !stored.isScaled;
        return stored.image;
    }

    /// For a PNG from a PNG whose palette still gives the result; otherwise empty.
    Image indices() const {
        const bool isAskedOtherwise =
            depth != Depth::U8 || settings.write.keepsChannels == false || settings.range;
        if (file.metadata.palette.empty() || !selects || isAskedOtherwise || output.extension() != "png" ||
            file.info.frameCount > 1 || file.path.isEmpty() || file.source->revision() != file.revision)
            return {};
        const Frame stored = file.source->read({.stop = settings.read.stop, .takenAs = io::TakenAs::Data});
        return Engine::cpu().process(stored.onHost, steps, {.stop = settings.read.stop});
    }
};

} // namespace

PreparedResult prepareResult(Frame file, const Path& output, const ProcessSettings& settings,
                             const Processor& process, const SharedCensus& shared) {
    Preparation work{file, output, settings, process};
    file.metadata.indices = work.indices();
    Image result = work.own.isData() ? work.data(shared) : work.picture();
    file.metadata.changes.hasOtherColorSpace |= result.format().space != work.source.space;
    work.remarks << keepWhatIsTrue(file.metadata, work.place, work.steps, result.format(), work.keepsNumbers);
    return {std::move(result), std::move(file.metadata), work.remarks};
}

io::WriteOptions writeOptionsOf(const ProcessSettings& settings) {
    io::WriteOptions options = settings.write;
    options.tagsSrgb |= convertsColor(settings.recipe.steps);
    return options;
}

io::WriteReport writeResult(const PreparedResult& result, const Path& output,
                            const ProcessSettings& settings) {
    io::WriteReport report;
    withHostMemory(io::encoderBytes(output, result.image.size()), settings.read.stop, [&] {
        report = io::writeImage(output, result.image, result.metadata, writeOptionsOf(settings));
    });
    return {result.remarks + report.remarks, report.withheld};
}

QStringList remarksOf(const io::WriteReport& report) {
    QStringList remarks = report.remarks;
    if (!report.withheld.isEmpty())
        remarks << Text::tr("Metadata that was left out: %1.").arg(report.withheld.join("; "));
    return remarks;
}

Processor processorOn(const Engine& engine, const std::vector<Step>& steps) {
    return [=](const Frame& source, const RunOptions& options) {
        try {
            return engine.download(engine.run(source.on(engine), steps, options));
        } catch (const DeviceError&) {
            return Engine::cpu().process(source.pixels(), steps, options);
        }
    };
}

bool needsIntegers(const io::FileInfo& input, const Path& output, const ProcessSettings& settings) {
    return !isFloat(input.pixelFormat.depth) &&
           !isFloat(settings.depth.value_or(io::storableDepth(output, Depth::F32, true)));
}

} // namespace texelview
